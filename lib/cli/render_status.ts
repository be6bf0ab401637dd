// What `status` prints for a person.
import { dirname, join } from "node:path";
import { LOG_FILES } from "../hook/log.ts";
import type { Request } from "../sync/types.ts";
import { isWorthShowing, NONE_FOUND, renderIssues, renderReasons, shorten } from "./remarks.ts";
import type { ClientReport, ProfileReport, Report } from "./report.ts";
import { type Cell, paragraphs, table, wrap } from "./text.ts";

const HEADING = ["CLIENT", "VERSION", "INSTALLED", "CURRENT", "FIRES", "EVIDENCE"];

export function renderStatus(report: Report, { named, machine: { home } }: Request): string {
  const clients = named.length > 0 ? report.clients : report.clients.filter(isWorthShowing);
  const rows = clients.flatMap((client) => rowsOf(client, home));
  return paragraphs([
    rows.length > 0 ? table(HEADING, rows) : "",
    wrap(settings(report, home)),
    ...renderReasons(clients, home),
    ...renderIssues(report, home),
    report.ok ? wrap(summary(report)) : "",
  ]);
}

function rowsOf(client: ClientReport, home: string): Cell[][] {
  const { id, version, verdict, installed, lastCalled, profiles } = client;
  const answers = ({ installed, current, fires }: ClientReport | ProfileReport): Cell[] =>
    [installed, current, fires].map((value) => value ? ["yes", "green"] : ["no", "red"]);
  const row: Cell[] = verdict === "wanted" || installed
    ? [...answers(client), lastCalled ? `last called ${ago(lastCalled)}` : "not called yet"]
    : [["no", "dim"], ["-", "dim"], ["-", "dim"], [verdict, "dim"]];
  const each = profiles.length > 1 ? profiles : [];
  return [
    [id, version ?? "unknown", ...row],
    ...each.map((state) => ["", "", ...answers(state), `in ${shorten(state.folder, home)}`]),
  ];
}

function ago(time: string): string {
  const minutes = Math.floor((Date.now() - Date.parse(time)) / 60_000);
  const hours = Math.floor(minutes / 60);
  if (minutes < 1) return "just now";
  if (hours < 1) return `${minutes} min ago`;
  return hours < 48 ? `${hours} h ago` : `${Math.floor(hours / 24)} days ago`;
}

function settings({ muted, log, shim }: Report, home: string): string {
  const lines = [];
  if (muted.length > 0) lines.push(`Muted: ${muted.join(", ")}.`);
  if (log) lines.push(`Log: ${shorten(join(dirname(shim.path), LOG_FILES[0]), home)}`);
  return lines.join("\n");
}

function summary({ clients }: Report): string {
  if (!clients.some(({ detected }) => detected)) return NONE_FOUND;
  return clients.some(({ fires }) => fires)
    ? "Nothing known stops an installed hook."
    : "No hook is installed.";
}

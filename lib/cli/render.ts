import { dirname, sep } from "node:path";
import { PROGRAM } from "../base/names.ts";
import { CLIENTS } from "../clients/declarations.ts";
import type { Arguments } from "./arguments.ts";
import type { ClientReport, FileChange, Problem, Report, State } from "./report.ts";
import { type Cell, type Colour, paint, table, wrap } from "./text.ts";

type Shorten = (text: string) => string;

/** A report for a person: a table, the changes of a dry run, remarks by their fix, the next step. */
export function renderReport(report: Report, args: Arguments, home: string): string {
  const short: Shorten = (text) => ` ${text}`.replaceAll(` ${home}${sep}`, ` ~${sep}`).slice(1);
  const clients = report.clients.filter((client) =>
    args.named.length > 0 || isWorthShowing(client, args)
  );
  const parts = [...clients, { id: "shim", reason: null, warnings: [], ...report.shim }];
  const shimChanges = report.shim.changes;
  const isStatus = args.command === "status";

  const rows = isStatus ? clients.flatMap((client) => statusRows(client, short)) : [
    ...clients.flatMap((client) =>
      fileRows(client.id, result(client, args), client.changes.map(({ path }) => path))
    ),
    ...shimChanges.length > 0
      ? fileRows("shim", outcome(shimChanges, args), [dirname(report.shim.path) + sep])
      : [],
  ];
  function fileRows(id: string, cell: Cell, paths: string[]): Cell[][] {
    const [first = "", ...more] = args.dryRun ? [] : paths.map(short);
    return [[id, cell, first], ...more.map((path) => ["", "", path])];
  }
  const heading = isStatus ? ["CLIENT", "VERSION", "INSTALLED", "CURRENT", "FIRES", "EVIDENCE"] : [
    "CLIENT",
    "RESULT",
    args.dryRun || parts.every(({ changes }) => changes.length === 0) ? "" : "FILES",
  ];

  const reasons = parts.flatMap(({ id, reason, problems }) =>
    reason && args.command !== "uninstall" && !problems.some(({ message }) => message === reason)
      ? [{ id, message: reason.split("\n")[0], fix: reason.split("\n")[1] ?? "" }]
      : []
  );
  const of = (kind: "problems" | "warnings") =>
    parts.flatMap((part) =>
      part[kind].map((problem) => {
        // Where `sync` simply has to write, the path adds nothing, and clients can share the line.
        const isRoutine = ["missing", "out-of-date"].includes(problem.code);
        return {
          ...problem,
          id: part.id,
          message: problem.message.slice(isRoutine ? problem.path!.length + 2 : 0),
        };
      })
    );
  const settings = [
    report.muted.length > 0 && `Muted: ${report.muted.join(", ")}.`,
    report.log && `Log: ${short(report.shim.path).replace(/[^\\/]+$/, "log.jsonl")}`,
  ];
  return [
    rows.length > 0 && table(heading, rows),
    args.dryRun && renderChanges(parts.flatMap(({ changes }) => changes), short),
    isStatus && wrap(settings.filter(Boolean).join("\n")),
    ...remarks(reasons, "dim", short),
    ...remarks(of("problems"), "red", short),
    ...remarks(of("warnings"), "yellow", short),
    wrap(nextStep(report, args)),
  ].filter(Boolean).join("\n\n");
}

/** Each fix once, under what it mends; each message once, after the clients that it is about. */
function remarks(
  all: (Pick<Problem, "message" | "fix" | "entry"> & { id: string })[],
  colour: Colour,
  short: Shorten,
): string[] {
  return Object.values(Object.groupBy(all, ({ fix, entry }) => `${fix}\n${entry}`)).map((group) => {
    const lines = Object.values(Object.groupBy(group!, ({ message }) => message)).map((same) => {
      const ids = `${[...new Set(same!.map(({ id }) => id))].join(", ")}:`;
      return wrap(`${ids} ${short(same![0].message)}`, 4).replace(ids, paint(ids, colour));
    });
    // An entry is there to be copied, so its lines stay whole.
    const [{ fix, entry }] = group!;
    return [...lines, fix && wrap(`  ${short(fix)}`, 2), entry].filter(Boolean).join("\n");
  });
}

/** A line for each file that is ours alone; for a shared one, our lines and where they go. */
function renderChanges(changes: FileChange[], short: Shorten): string {
  const colours: Record<string, Colour> = { "+": "green", "-": "red", " ": "dim" };
  const title = ({ action, path }: FileChange): string => `${action} ${short(path)}`;

  const shared = Object.groupBy(
    changes.filter(({ where }) => where),
    ({ where, diff }) => `${where}\n${diff}`,
  );
  return [
    [...new Set(changes.filter(({ where }) => !where).map(title))].join("\n"),
    ...Object.values(shared).map((same) => {
      const titles = new Set(
        same!.map((change) => paint(wrap(`${title(change)}, in ${change.where}`, 4), "bold")),
      );
      const lines = same![0].diff.map((line) =>
        paint(wrap(line, 8, /[^\s|]+\|*|\|+/g), colours[line[0]])
      );
      return [...titles, ...lines].join("\n");
    }),
  ].filter(Boolean).join("\n\n");
}

function isWorthShowing(client: ClientReport, { command }: Arguments): boolean {
  if (client.changes.length + client.problems.length + client.warnings.length > 0) return true;
  if (command === "uninstall" || !client.detected) return false;
  // Nobody asked for this one, and the program that was found is not it.
  const isOptional = CLIENTS.some(({ id, offByDefault }) => id === client.id && offByDefault);
  return !(isOptional && client.verdict === "other version");
}

function statusRows(client: ClientReport, short: Shorten): Cell[][] {
  const { id, version, verdict, installed, lastCalled, profiles } = client;
  const answers = ({ installed, current, fires }: State): Cell[] =>
    [installed, current, fires].map((value) => value ? ["yes", "green"] : ["no", "red"]);
  const row: Cell[] = verdict === "wanted" || installed
    ? [...answers(client), lastCalled ? `last called ${ago(lastCalled)}` : "not called yet"]
    : [["no", "dim"], ["-", "dim"], ["-", "dim"], [verdict, "dim"]];
  const each = profiles.length > 1 ? profiles : [];
  return [
    [id, version ?? "unknown", ...row],
    ...each.map((state) => ["", "", ...answers(state), `in ${short(state.folder)}`]),
  ];
}

function ago(time: string): string {
  const minutes = Math.floor((Date.now() - Date.parse(time)) / 60_000);
  if (minutes < 1) return "just now";
  if (minutes < 60) return `${minutes} min ago`;
  return minutes < 48 * 60
    ? `${Math.floor(minutes / 60)} h ago`
    : `${Math.floor(minutes / 1440)} days ago`;
}

function result({ verdict, changes, problems, installed }: ClientReport, args: Arguments): Cell {
  if (problems.length > 0) return ["failed", "red"];
  if (changes.length > 0) return outcome(changes, args);
  if (verdict === "wanted") return ["up to date", "green"];
  if (installed) return ["kept", "yellow"];
  return [args.command === "uninstall" ? "not installed" : verdict, "dim"];
}

function outcome(changes: FileChange[], { dryRun }: Arguments): Cell {
  const only = (action: string, sign: string): boolean =>
    changes.every((change) =>
      change.action === action || change.where && change.diff.every((line) => line[0] === sign)
    );
  const [verb, past] = only("create", "+")
    ? ["install", "installed"]
    : only("delete", "-")
    ? ["remove", "removed"]
    : ["update", "updated"];
  return dryRun ? [`would ${verb}`, "yellow"] : [past, "green"];
}

function nextStep({ ok, clients, shim }: Report, { command, dryRun }: Arguments): string {
  const changed = clients.filter(({ changes }) => changes.length > 0);
  const isIdle = changed.length + shim.changes.length === 0;

  if (dryRun && !isIdle) {
    return "Nothing was written. Run it without --dry-run to make these changes.";
  }
  if (!ok) return "";
  if (command === "uninstall") {
    if (clients.some(({ installed }) => installed)) {
      return "The hook stays where another client shares it.";
    }
    return isIdle ? "Nothing to remove." : "Removed. Restart any open client.";
  }
  if (isIdle && !clients.some(({ detected }) => detected)) {
    return `No agent client was found, on PATH or by its config folder. \`${PROGRAM} clients\` lists those served.`;
  }
  if (command === "status") {
    return clients.some(({ fires }) => fires)
      ? "Nothing known stops an installed hook."
      : "No hook is installed.";
  }
  if (changed.length === 0) return isIdle ? "Nothing to change." : "Done.";
  const names = changed.length > 2
    ? "any open client"
    : changed.map(({ name }) => name).join(" and ");
  return `Next: restart ${names}, then check with \`${PROGRAM} status\`.`;
}

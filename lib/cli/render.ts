import { sep } from "node:path";
import { PROGRAM } from "../artifacts/artifact.ts";
import { CLIENTS } from "../providers/clients.ts";
import type { Problem } from "../provision/plan.ts";
import type { ClientReport, FileChange, Report } from "../provision/report.ts";
import type { Arguments } from "./arguments.ts";
import { type Cell, type Colour, paint, table } from "./text.ts";

/** A report for a person: a table, then diffs and remarks by client, then the next step. */
export function renderReport(report: Report, args: Arguments, home: string): string {
  // Only where a path starts: a diff, or an entry to add by hand, keeps its full paths.
  const short = (text: string): string =>
    ` ${text}`.replaceAll(` ${home}${sep}`, ` ~${sep}`).slice(1);
  const clients = report.clients.filter((client) => args.named || isWorthShowing(client, args));
  const parts = [...clients, { id: "shim", reason: null, warnings: [], ...report.shim }];

  const rows = (id: string, cell: Cell, changes: FileChange[]): Cell[][] => {
    const [first = "", ...more] = changes.map(({ path }) => short(path));
    return [[id, cell, first], ...more.map((path) => ["", "", path])];
  };
  const overview = args.command === "status"
    ? table(["CLIENT", "VERSION", "INSTALLED", "CURRENT", "FIRES"], clients.map(statusRow))
    : table(["CLIENT", "RESULT", "FILES"], [
      ...clients.flatMap((client) => rows(client.id, result(client, args), client.changes)),
      ...report.shim.changes.flatMap((change) => rows("shim", outcome([change], args), [change])),
    ]);

  const diffs = args.dryRun ? parts.flatMap(({ changes }) => changes) : [];

  const remarks = parts.flatMap(({ id, reason, problems, warnings }) => {
    const remark = (colour: Colour) => ({ message, fix }: Problem): string =>
      `${paint(`${id}:`, colour)} ${short(message)}\n${short(fix).replace(/^/gm, "  ")}`;
    return [
      ...reason && args.command !== "uninstall"
        ? [`${paint(`${id}:`, "dim")} ${reason.replace("\n", "\n  ")}`]
        : [],
      ...problems.map(remark("red")),
      ...warnings.map(remark("yellow")),
    ];
  });

  const hasRows = clients.length + report.shim.changes.length > 0;
  return [
    hasRows && overview,
    ...diffs.map((change) => renderDiff(change, short(change.path))),
    remarks.join("\n"),
    nextStep(report, args),
  ]
    .filter(Boolean).join("\n\n");
}

function renderDiff({ action, diff }: FileChange, path: string): string {
  const colours: Record<string, Colour> = { "+": "green", "-": "red", " ": "dim" };
  const lines = diff.map((line) => paint(line, colours[line[0]]));
  return [paint(`${action} ${path}`, "bold"), ...lines].join("\n");
}

function isWorthShowing(client: ClientReport, { command }: Arguments): boolean {
  if (client.changes.length + client.problems.length > 0) return true;
  if (command === "uninstall" || !client.detected) return false;
  // Nobody asked for this one, and the program that was found is not it.
  const isOptional = CLIENTS.some(({ id, offByDefault }) => id === client.id && offByDefault);
  return !(isOptional && client.verdict === "other version");
}

function statusRow({ id, version, verdict, installed, current, fires }: ClientReport): Cell[] {
  const yesNo = (value: unknown): Cell => value ? ["yes", "green"] : ["no", "red"];
  const answers: Cell[] = verdict === "wanted" || installed
    ? [installed, current, fires].map(yesNo)
    : [["no", "dim"], ["-", "dim"], [verdict, "dim"]];
  return [id, version ?? "unknown", ...answers];
}

function result({ verdict, changes, problems, current }: ClientReport, args: Arguments): Cell {
  if (problems.length > 0 || !current && !args.dryRun) return ["failed", "red"];
  if (changes.length > 0) return outcome(changes, args);
  if (args.command === "uninstall") return ["not installed", "dim"];
  return verdict === "wanted" ? ["up to date", "green"] : [verdict, "dim"];
}

function outcome(changes: FileChange[], { dryRun }: Arguments): Cell {
  const signs = changes.flatMap(({ diff }) => diff.map((line) => line[0]));
  const only = (sign: string): boolean => signs.length > 0 && signs.every((each) => each === sign);
  const [verb, past] = only("+")
    ? ["install", "installed"]
    : only("-")
    ? ["remove", "removed"]
    : ["update", "updated"];
  return dryRun ? [`would ${verb}`, "yellow"] : [past, "green"];
}

function nextStep({ ok, clients, shim }: Report, { command, dryRun, named }: Arguments): string {
  const names = (list: ClientReport[]): string => list.map(({ name }) => name).join(" and ");
  const changed = clients.filter(({ changes }) => changes.length > 0);
  const isIdle = changed.length + shim.changes.length === 0;

  if (!ok) return `Next: take the steps above, then run \`${PROGRAM} ${command}\` again.`;
  if (dryRun && !isIdle) {
    return "Nothing was written. Run it without --dry-run to make these changes.";
  }
  if (command === "uninstall") {
    return isIdle ? "Nothing to remove." : "Removed. Restart any open client.";
  }
  if (isIdle && !clients.some(({ detected }) => detected)) {
    return `No ${named ? "such" : "agent"} client was found, on PATH or by its config folder. ` +
      `\`${PROGRAM} clients\` lists those served.`;
  }
  if (command === "status") {
    return clients.some(({ fires }) => fires)
      ? "Every installed hook will fire."
      : "No hook is installed.";
  }
  const waiting = clients.filter(({ warnings }) => warnings.length > 0);
  const steps = [
    ...waiting.length > 0 ? [`take the step above for ${names(waiting)}`] : [],
    ...changed.length > 0
      ? [`restart ${changed.length > 2 ? "any open client" : names(changed)}`]
      : [],
  ];
  if (steps.length === 0) return isIdle ? "Nothing to change." : "Done.";
  return `Next: ${steps.join(", ")}, then check with \`${PROGRAM} status\`.`;
}

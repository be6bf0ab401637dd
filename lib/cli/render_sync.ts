// What `sync` and `uninstall` print for a person.
import { PROGRAM } from "../base/names.ts";
import {
  hasNews,
  isWorthShowing,
  NONE_FOUND,
  renderIssues,
  renderReasons,
  shorten,
} from "./remarks.ts";
import type { ClientReport, FileChange, Report } from "./report.ts";
import { type Cell, type Colour, paint, paragraphs, table, wrap } from "./text.ts";

/** How the command was called. */
export interface Call {
  isUninstall: boolean;
  isDryRun: boolean;
  /** Whether `--client` was given. */
  hasNamed: boolean;
  home: string;
}

const DONE = { create: "created", update: "edited", delete: "deleted" };
const SIGN_COLOURS: Record<string, Colour> = { "+": "green", "-": "red", " ": "dim" };
/** A long pattern can be folded after each of its bars. */
const DIFF_WORD = /[^\s|]+\|*|\|+/g;

export function renderSync(report: Report, call: Call): string {
  const { isUninstall, isDryRun, hasNamed, home } = call;
  const clients = hasNamed
    ? report.clients
    : report.clients.filter(isUninstall ? hasNews : isWorthShowing);
  const changes = [...clients, report.shim].flatMap((part) => part.changes);
  return paragraphs([
    renderTable(clients, report.shim, call),
    ...isDryRun ? renderChanges(changes, home) : [],
    ...isUninstall ? [] : renderReasons(clients, home),
    ...renderIssues(report, home),
    wrap(nextStep(report, changes.length > 0, call)),
  ]);
}

/** A row for each client, with the files that were changed listed below it. */
function renderTable(clients: ClientReport[], shim: Report["shim"], call: Call): string {
  const rows = clients.map((client) => ({
    cells: [client.id, resultOf(client, call)],
    changes: client.changes,
  }));
  if (shim.changes.length > 0) {
    rows.push({ cells: ["shim", resultOfChanges(shim.changes, call)], changes: shim.changes });
  }
  if (rows.length === 0) return "";
  const [heading, ...lines] = table(["CLIENT", "RESULT"], rows.map(({ cells }) => cells)).split(
    "\n",
  );
  const fileLine = ({ action, path }: FileChange): string =>
    paint(`  ${DONE[action]} ${shorten(path, call.home)}`, "dim");
  const withFiles = lines.flatMap((line, index) => [line, ...rows[index].changes.map(fileLine)]);
  return [heading, ...call.isDryRun ? lines : withFiles].join("\n");
}

function resultOf({ verdict, changes, problems, installed }: ClientReport, call: Call): Cell {
  if (problems.length > 0) return ["failed", "red"];
  if (changes.length > 0) return resultOfChanges(changes, call);
  if (verdict === "wanted") return ["up to date", "green"];
  if (installed) return ["kept", "yellow"];
  return [call.isUninstall ? "not installed" : verdict, "dim"];
}

function resultOfChanges(changes: FileChange[], { isDryRun }: Call): Cell {
  const cell = (verb: string, past: string): Cell =>
    isDryRun ? [`would ${verb}`, "yellow"] : [past, "green"];
  const hasOnly = ({ where, diff }: FileChange, sign: string): boolean =>
    where !== null && diff.every((line) => line.startsWith(sign));
  if (changes.every((change) => change.action === "create" || hasOnly(change, "+"))) {
    return cell("install", "installed");
  }
  if (changes.every((change) => change.action === "delete" || hasOnly(change, "-"))) {
    return cell("uninstall", "uninstalled");
  }
  return cell("update", "updated");
}

/** A line for each file that is ours alone; for a shared one, our lines and where they go. */
function renderChanges(changes: FileChange[], home: string): string[] {
  const title = ({ action, path }: FileChange): string => `${action} ${shorten(path, home)}`;
  const own = new Set(changes.filter(({ where }) => !where).map(title));
  const shared = Map.groupBy(
    changes.filter(({ where }) => where),
    ({ where, diff }) => `${where}\n${diff}`,
  );
  const diffs = [...shared.values()].map((same) => {
    const titles = same.map((change) =>
      paint(wrap(`${title(change)}, in ${change.where}`, 4), "bold")
    );
    const lines = same[0].diff.map((line) =>
      paint(wrap(line, 8, DIFF_WORD), SIGN_COLOURS[line[0]])
    );
    return [...new Set(titles), ...lines].join("\n");
  });
  return [[...own].join("\n"), ...diffs];
}

function nextStep(
  { ok, clients }: Report,
  hasChanges: boolean,
  { isUninstall, isDryRun }: Call,
): string {
  if (isDryRun && hasChanges) {
    return "Nothing was written. Run it without --dry-run to make these changes.";
  }
  if (!ok) return "";
  return isUninstall ? afterUninstall(clients, hasChanges) : afterSync(clients, hasChanges);
}

function afterUninstall(clients: ClientReport[], hasChanges: boolean): string {
  if (clients.some(({ installed }) => installed)) {
    return "The hook stays where another client shares it.";
  }
  return hasChanges ? "Done. Restart any open client." : "Nothing to remove.";
}

function afterSync(clients: ClientReport[], hasChanges: boolean): string {
  if (!hasChanges) {
    return clients.some(({ detected }) => detected) ? "Nothing to change." : NONE_FOUND;
  }
  const names = clients.filter(({ changes }) => changes.length > 0).map(({ name }) => name);
  if (names.length === 0) return "Done.";
  const whom = names.length > 2 ? "any open client" : names.join(" and ");
  return `Next: restart ${whom}, then check with \`${PROGRAM} status\`.`;
}

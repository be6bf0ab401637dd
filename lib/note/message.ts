import { type Finding, MAX_FINDINGS, otherFields, scalar } from "./findings.ts";
import { byteLength, inert } from "./inert.ts";
import { isRecord } from "./json_values.ts";

const MAX_LINES = 10;
// With the fixed words of the first and the last line, these keep the note under 4,000 bytes.
const TOOL_BYTES = 160;
const LINES_BYTES = 3000;
const COUNTS_BYTES = 350;
const NAME_BYTES = 64;

const SEVERITIES = ["critical", "error", "high", "warning", "medium", "low", "info"];
/** Checks that `lint_ignore` cannot silence, beside any of severity `error`. */
const NEVER_IGNORED = [
  "missing_required_field",
  "invalid_field_value",
  "forbidden_field",
  "malformed_frontmatter",
  "stringified_list",
  "tool_param_field",
  "index_link_form",
  "index_incomplete",
  "list_items_dropped",
];

/** What to do about findings: the note's last line, and the heart of the instructions. */
export function wayOut(canIgnore: boolean): string {
  return "Fix those that apply. A write is done when its response has no findings. " +
    `If one is intended or needs a person, leave it and tell the user${
      canIgnore ? "; an intended one's check can go in the page's lint_ignore" : ""
    }. Never invent content.`;
}

/** The text that the model gets. Only Cartographer's own tools have `lint_ignore`. */
export function noteFor(tool: string, findings: Finding[], cartographer: boolean): string {
  const ranked = bySeverity(findings);
  const counts = countByCheck(ranked);
  // Each check gets one line before any gets two.
  const picked = new Set(
    [...counts.keys()].slice(0, MAX_LINES)
      .map((check) => ranked.findIndex((finding) => finding.check === check)),
  );
  for (let at = 0; at < ranked.length && picked.size < MAX_LINES; at++) picked.add(at);
  const shown = [...picked].sort((a, b) => a - b).map((at) => ranked[at]);
  for (const { check } of shown) counts.set(check, counts.get(check)! - 1);

  const total = findings.length;
  // Servers that dropped `severity` dropped `lint_ignore` too.
  const canIgnore = ({ check, severity }: Finding): boolean =>
    Boolean(check && severity) && severity.toLowerCase() !== "error" &&
    !NEVER_IGNORED.includes(check);
  return [
    `${inert(tool, TOOL_BYTES)}: ${
      total > MAX_FINDINGS ? `over ${MAX_FINDINGS}` : total
    } lint finding${total === 1 ? "" : "s"}. ` +
    "The write succeeded: do not repeat it as it was.",
    ...fitted(shown),
    ...total > shown.length ? [`${total - shown.length} more: ${tally(counts)}`] : [],
    wayOut(cartographer && shown.some(canIgnore)),
  ].join("\n");
}

export function countByCheck(findings: Finding[]): Map<string, number> {
  const counts = new Map<string, number>();
  findings.forEach(({ check }) => counts.set(check, (counts.get(check) ?? 0) + 1));
  return counts;
}

/** Most severe first, and otherwise as they came. An unknown severity ranks last. */
function bySeverity(findings: Finding[]): Finding[] {
  const groups: Finding[][] = [...SEVERITIES.map(() => []), []];
  const known = new Map<string, Finding[]>();
  findings.forEach((finding) => {
    const { severity } = finding;
    if (!known.has(severity)) {
      known.set(severity, groups.at(SEVERITIES.indexOf(severity.toLowerCase()))!);
    }
    known.get(severity)!.push(finding);
  });
  return ([] as Finding[]).concat(...groups);
}

/** The findings' lines. What a short one leaves of its share goes to the long ones. */
function fitted(findings: Finding[]): string[] {
  const whole = findings.map((finding) => line(finding, 3 * LINES_BYTES));
  const sizes = whole.map(byteLength);
  let [left, count] = [LINES_BYTES, findings.length];
  for (const size of sizes.toSorted((a, b) => a - b)) {
    if (size * count <= left) [left, count] = [left - size, count - 1];
  }
  const share = Math.floor(left / count);
  return whole.map((text, at) =>
    count === 0 || sizes[at] <= share ? text : line(findings[at], share)
  );
}

/** The fix is measured first, so that a long message cannot push it off the line. */
function line({ severity, check, path, message, fix }: Finding, bytes: number): string {
  const repair = inert(fixText(fix), Math.floor(bytes / 3));
  const end = repair && ` (fix: ${repair})`;
  const subject = [inert(check, NAME_BYTES), inert(path, Math.floor(bytes / 3))].filter(Boolean);
  const text = [subject.join(" "), inert(message, bytes)].filter(Boolean).join(": ");
  const start = `- ${severity && `[${inert(severity, 16)}] `}${text}`;
  return inert(start, bytes - byteLength(end)) + end;
}

/** Any kind of fix, as `kind field → to`. An empty `to` is shown, as it is a value to set. */
function fixText(fix: unknown): string {
  if (!isRecord(fix)) return scalar(fix);
  const to = [fix.to].flat().map((item) => typeof item === "object" ? "{…}" : String(item));
  return [
    scalar(fix.kind),
    scalar(fix.field),
    fix.to === undefined || fix.to === null ? "" : `→ ${to.join(", ") || '""'}`,
    ...otherFields(fix, ["kind", "field", "to"]),
  ].filter(Boolean).join(" ");
}

function tally(counts: Map<string, number>): string {
  const left = [...counts].filter(([, count]) => count > 0);
  let text = "";
  for (const [at, [check, count]] of left.entries()) {
    const next = `${text}${text && ", "}${inert(check, NAME_BYTES) || "unnamed"} (${count})`;
    if (byteLength(next) > COUNTS_BYTES) return `${text}, ${left.length - at} other checks`;
    text = next;
  }
  return text;
}

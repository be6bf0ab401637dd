// The note: the text that the model gets.
import type { Finding } from "./findings.ts";
import { byteLength, inert } from "./inert.ts";
import { lineFor } from "./line.ts";

const MAX_LINES = 10;
// With the fixed words of the first and the last line, these keep the note under 4,000 bytes.
const TOOL_BYTES = 160;
const LINES_BYTES = 3000;
const COUNTS_BYTES = 350;
const CHECK_BYTES = 64;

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
export const ADVICE = {
  fix: "Fix those that apply. A write is done when its response has no findings.",
  leave: "If one is intended or needs a person, leave it and tell the user.",
  never: "Never invent or remove content just to clear a finding.",
};
const IGNORE = "An intended one's check can go in the page's lint_ignore.";

/** A write that has findings. */
export interface Write {
  /** The tool as the client called it. */
  tool: string;
  /** Only Cartographer's own tools have `lint_ignore`. */
  isCartographers: boolean;
  findings: Finding[];
  /** Whether the response has more findings than were read. */
  isCut: boolean;
}

export function noteFor({ tool, isCartographers, findings, isCut }: Write): string {
  const ranked = findings.map((finding) => ({ finding, rank: rankOf(finding) }))
    .sort((a, b) => a.rank - b.rank).map(({ finding }) => finding);
  const picked = pick(ranked);
  const shown = ranked.filter((finding) => picked.has(finding));
  const rest = ranked.filter((finding) => !picked.has(finding));

  const count = `${isCut ? "at least " : ""}${counted(findings.length, "lint finding")}`;
  const lines = [
    `${inert(tool, TOOL_BYTES)}: ${count}. The write succeeded: do not repeat it as it was.`,
    ...linesFor(shown),
  ];
  if (rest.length > 0) lines.push(`${rest.length} more: ${tally(rest)}`);
  const ignore = isCartographers && shown.some(canBeIgnored) ? [IGNORE] : [];
  lines.push([ADVICE.fix, ADVICE.leave, ...ignore, ADVICE.never].join(" "));
  return lines.join("\n");
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

export function countByCheck(findings: Finding[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const { check } of findings) counts.set(check, (counts.get(check) ?? 0) + 1);
  return counts;
}

/** The most severe is 0. An unknown severity ranks last. */
function rankOf({ severity }: Finding): number {
  const index = SEVERITIES.indexOf(severity.toLowerCase());
  return index === -1 ? SEVERITIES.length : index;
}

/** The findings that get a line. Each check gets one before any gets two. */
function pick(ranked: Finding[]): Set<Finding> {
  const firstOfCheck = new Map<string, Finding>();
  for (const finding of ranked) {
    if (!firstOfCheck.has(finding.check)) firstOfCheck.set(finding.check, finding);
  }
  const picked = new Set<Finding>();
  for (const finding of [...firstOfCheck.values(), ...ranked]) {
    if (picked.size === MAX_LINES) break;
    picked.add(finding);
  }
  return picked;
}

/** The lines share their room equally, and what a short one leaves goes to the longer ones. */
function linesFor(findings: Finding[]): string[] {
  const lines = findings.map((finding) => lineFor(finding, LINES_BYTES));
  const shortestFirst = [...lines.keys()]
    .sort((a, b) => byteLength(lines[a]) - byteLength(lines[b]));
  let room = LINES_BYTES;
  for (const [done, index] of shortestFirst.entries()) {
    const share = Math.floor(room / (lines.length - done));
    if (byteLength(lines[index]) > share) lines[index] = lineFor(findings[index], share);
    room -= byteLength(lines[index]);
  }
  return lines;
}

/** Servers that dropped `severity` dropped `lint_ignore` too. */
function canBeIgnored({ check, severity }: Finding): boolean {
  if (!check || !severity) return false;
  return severity.toLowerCase() !== "error" && !NEVER_IGNORED.includes(check);
}

function tally(findings: Finding[]): string {
  const counts = countByCheck(findings);
  const parts: string[] = [];
  for (const [check, count] of counts) {
    const part = `${inert(check, CHECK_BYTES) || "unnamed"} (${count})`;
    if (byteLength([...parts, part].join(", ")) > COUNTS_BYTES) break;
    parts.push(part);
  }
  const others = counts.size - parts.length;
  if (others > 0) parts.push(counted(others, "other check"));
  return parts.join(", ");
}

import type { Finding } from "./findings.ts";

const MAX_LINES = 10;
// With the first and the last line, these keep the message under 4,000 bytes.
const LINES_BYTES = 3000;
const COUNTS_BYTES = 400;
const NAME_BYTES = 64;

const SEVERITIES = ["critical", "error", "high", "warning", "medium", "low", "info"];

/** The text that the model gets. `lint_ignore` is offered only for Cartographer's own tools. */
export function composeMessage(tool: string, findings: Finding[], cartographer: boolean): string {
  const ranked = bySeverity(findings);
  const counts = new Map<string, number>();
  const picked = new Set<number>();
  // Each check gets one line before any gets two.
  ranked.forEach(({ check }, at) => {
    const count = counts.get(check) ?? 0;
    counts.set(check, count + 1);
    if (count === 0 && picked.size < MAX_LINES) picked.add(at);
  });
  for (let at = 0; at < ranked.length && picked.size < MAX_LINES; at++) picked.add(at);
  const shown = [...picked].sort((a, b) => a - b).map((at) => ranked[at]);
  for (const { check } of shown) counts.set(check, counts.get(check)! - 1);

  const total = findings.length;
  const canIgnore = cartographer && findings.some(({ severity }) => severity);
  return [
    `${plain(tool, NAME_BYTES)}: ${total} lint finding${total === 1 ? "" : "s"}. ` +
    "The write succeeded: do not repeat it as it was.",
    ...shown.map((finding) => line(finding, Math.floor(LINES_BYTES / shown.length))),
    ...total > shown.length ? [`${total - shown.length} more: ${tally(counts)}`] : [],
    `Fix them${canIgnore ? ", or list an intended one's check in the page's lint_ignore" : ""}. ` +
    "A write is done when its response has no findings.",
  ].join("\n");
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

function line({ severity, check, path, message }: Finding, bytes: number): string {
  const subject = [plain(check, NAME_BYTES), plain(path, bytes / 2)].filter(Boolean).join(" ");
  const text = [subject, plain(message, bytes)].filter(Boolean).join(": ");
  return plain(`- ${severity && `[${plain(severity, 16)}] `}${text}`, bytes);
}

function tally(counts: Map<string, number>): string {
  const left = [...counts].filter(([, count]) => count > 0);
  let text = "";
  for (const [at, [check, count]] of left.entries()) {
    const next = `${text}${text && ", "}${plain(check, NAME_BYTES) || "unnamed"} (${count})`;
    if (encoder.encode(next).length > COUNTS_BYTES) {
      return `${text}, ${left.length - at} other checks`;
    }
    text = next;
  }
  return text;
}

const encoder = new TextEncoder();
// Controls, line breaks, half characters, and invisible or directional marks but for the joiners
// that words need. Spelt out, as `\p{Cf}` takes longer to compile than the rest takes to run.
const UNSAFE =
  // deno-lint-ignore no-control-regex
  /[\x00-\x1f\x7f-\x9f\u061c\u180e\u200b\u200e\u200f\u2028-\u202e\u2060-\u206f\ud800-\udfff\ufeff\ufff9-\ufffb\u{e0000}-\u{e007f}]+/gu;

/** Server text as part of one inert line, cut between characters to at most `bytes`. */
function plain(text: string, bytes: number): string {
  const clean = text.slice(0, 4 * bytes).replace(UNSAFE, " ").replace(/<(?=\s*\/)/g, "‹").trim();
  if (encoder.encodeInto(clean, new Uint8Array(bytes)).read === clean.length) return clean;
  return `${clean.slice(0, encoder.encodeInto(clean, new Uint8Array(bytes - 3)).read)}…`;
}

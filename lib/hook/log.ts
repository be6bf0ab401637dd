import type { Finding } from "../note/findings.ts";
import { countByCheck } from "../note/message.ts";
import { appendLine } from "../system/io.ts";
import type { Decision } from "./decide.ts";

/** The log, and its earlier half. */
export const LOG_FILES = ["log.jsonl", "log.1.jsonl"];
const MAX_LOG_BYTES = 500_000;
const MAX_CHECKS = 20;

/** Records a decision in `folder`. Only names go in, since anything else could be page text. */
export function log(folder: string, client: string | undefined, decision: Decision): void {
  const noted = "silent" in decision ? [] : decision.findings;
  const muted = decision.muted ?? [];
  const line = JSON.stringify({
    time: new Date().toISOString(),
    client,
    tool: decision.tool?.slice(0, 160),
    outcome: "silent" in decision ? decision.silent : "note",
    checks: countsOf([...noted, ...muted]),
    muted: muted.length,
  });
  const [file, older] = LOG_FILES.map((name) => `${folder}/${name}`);
  try {
    appendLine(file, line, MAX_LOG_BYTES, older);
  } catch {
    // A log that cannot be written changes nothing else.
  }
}

function countsOf(findings: Finding[]): Record<string, number> {
  const counts = new Map<string, number>();
  for (const [check, count] of countByCheck(findings)) {
    const name = /^[a-z]\w{0,63}$/i.test(check) && counts.size < MAX_CHECKS ? check : "(other)";
    counts.set(name, (counts.get(name) ?? 0) + count);
  }
  return Object.fromEntries(counts);
}

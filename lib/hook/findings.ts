import { isRecord, jsonValues } from "./json_values.ts";

/** One finding. A field that the server left out is empty. */
export interface Finding {
  check: string;
  path: string;
  message: string;
  severity: string;
}

/** Keys under which a client or the server puts a result. `repaired` and `similar` are not. */
const CARRIERS = new Set([
  "content",
  "structuredContent",
  "text",
  "results",
  "textResultForLlm",
  "text_result_for_llm",
  "returnDisplay",
]);
const MAX_DEPTH = 32;
/** How `supersede`, which answers in text, introduces its list. */
const LABEL = "findings:\n";

/**
 * The distinct findings in a tool's response, in the server's order. `follow` gives the full
 * result for a text that is a client's notice of a saved one.
 */
export function findingsIn(
  response: unknown,
  follow: (text: string) => string | undefined,
): Finding[] {
  const found: Finding[] = [];
  const isNew = newness();
  const budget = { misses: 10_000 };
  // A notice is one of the first texts, and only one is followed.
  let follows = 10;

  const collect = (entries: unknown): void => {
    if (!Array.isArray(entries)) return;
    entries.forEach((entry) => {
      const finding = toFinding(entry);
      if (finding && isNew(finding)) found.push(finding);
    });
  };

  const visitText = (whole: string, depth: number): void => {
    const saved = follows-- > 0 ? follow(whole) : undefined;
    if (saved !== undefined) follows = 0;
    const text = saved ?? whole;
    if (!text.includes("findings") || text.startsWith("write_gate")) return;
    for (const { value, start } of jsonValues(text, budget)) {
      if (text.endsWith(LABEL, start)) collect(value);
      else visit(value, depth + 1);
    }
  };

  const visit = (value: unknown, depth: number): void => {
    if (depth > MAX_DEPTH) return;
    if (typeof value === "string") {
      visitText(value, depth);
    } else if (Array.isArray(value)) {
      for (const item of value) visit(item, depth + 1);
    } else if (isRecord(value) && !(value.isError && "content" in value)) {
      const before = found.length;
      collect(value.findings);
      for (const key in value) if (CARRIERS.has(key)) visit(value[key], depth + 1);
      // A second copy of `returnDisplay`, which Gemini wraps in tags and Qwen cuts short.
      if (found.length === before) visit(value.llmContent, depth + 1);
    }
  };

  visit(response, 0);
  return found;
}

/** A test that is true the first time it sees a finding. Most are told apart by path alone. */
function newness(): (finding: Finding) => boolean {
  const firstOfPath = new Map<string, Finding>();
  const later = new Set<string>();
  return (finding) => {
    const { path, check, message } = finding;
    const first = firstOfPath.get(path);
    if (!first) return Boolean(firstOfPath.set(path, finding));
    if (first.check === check && first.message === message) return false;
    return later.size < later.add(`${path}\0${check}\0${message}`).size;
  };
}

function toFinding(entry: unknown): Finding | undefined {
  const fields = isRecord(entry) ? entry : { message: typeof entry === "string" ? entry : "" };
  const finding = {
    check: scalar(fields.check),
    path: scalar(fields.path),
    message: scalar(fields.message),
    severity: scalar(fields.severity),
  };
  if (finding.check && finding.path && finding.message) return finding;

  // Another server's entry: its own fields say what and where, and tell it from its neighbours.
  const others = Object.keys(fields)
    .filter((key) => !Object.hasOwn(finding, key) && scalar(fields[key]))
    .map((key) => `${key}=${fields[key]}`);
  if (others.length > 0) finding.message = `${finding.message} (${others.join(", ")})`.trim();
  return finding.check || finding.path || finding.message ? finding : undefined;
}

function scalar(value: unknown): string {
  return typeof value === "string" ? value : typeof value === "number" ? String(value) : "";
}

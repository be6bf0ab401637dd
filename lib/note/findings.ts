import { isRecord, jsonValues, newBudget } from "./json_values.ts";

/** One finding. A text that the server left out is empty. */
export interface Finding {
  check: string;
  path: string;
  message: string;
  severity: string;
  /** The repair that the server worked out, as it came. */
  fix?: unknown;
}

/** The distinct findings of a response in the server's order, and why there may be none. */
export interface Reading {
  findings: Finding[];
  otherwise: "clean" | "failed" | "unreadable";
}

/** Keys under which MCP or the server puts a result. `repaired` and `similar` are not. */
const CARRIERS = new Set(["content", "structuredContent", "text", "results"]);
/** One more than this is read, to show that there are more. No real list in a payload is as long. */
export const MAX_FINDINGS = 1_000_000;
const MAX_DEPTH = 32;
/** How `supersede`, which answers in text, introduces its list. */
const LABEL = "findings:\n";
const STARTS_LIST = /findings"?:\s*\[\s*[{"]/;

export function findingsIn(response: unknown): Reading {
  const reading: Reading = { findings: [], otherwise: "clean" };
  const isNew = newness();
  const budget = newBudget();

  const collect = (entries: unknown): void => {
    if (!Array.isArray(entries)) return;
    entries.some((entry) => {
      const finding = reading.findings.length <= MAX_FINDINGS && toFinding(entry);
      if (finding && isNew(finding)) reading.findings.push(finding);
      return finding === false;
    });
  };

  const visitText = (text: string, depth: number): void => {
    if (text.startsWith("write_gate")) reading.otherwise = "failed";
    else if (text.includes("findings")) {
      const { misses } = budget;
      for (const { value, start } of jsonValues(text, budget)) {
        if (text.endsWith(LABEL, start)) collect(value);
        else visit(value, depth + 1);
      }
      if (budget.misses > misses && STARTS_LIST.test(text)) reading.otherwise = "unreadable";
    }
  };

  const visit = (value: unknown, depth: number): void => {
    if (depth > MAX_DEPTH) return;
    if (typeof value === "string") {
      visitText(value, depth);
    } else if (Array.isArray(value)) {
      for (const item of value) visit(item, depth + 1);
    } else if (isRecord(value)) {
      // MCP's own mark of failure stands beside `content`.
      if (value.isError && (depth === 0 || value.content)) {
        return void (reading.otherwise = "failed");
      }
      collect(value.findings);
      for (const key in value) if (CARRIERS.has(key)) visit(value[key], depth + 1);
    }
  };

  visit(response, 0);
  return reading;
}

/** A test that is true the first time it sees a finding. Most are told apart by one text alone. */
function newness(): (finding: Finding) => boolean {
  const firsts = new Map<string, Finding>();
  const later = new Set<string>();
  return (finding) => {
    const { path, check, message } = finding;
    const first = firsts.get(path || message);
    if (!first) return Boolean(firsts.set(path || message, finding));
    if (first.check === check && first.message === message && first.path === path) return false;
    return later.size < later.add(`${path}\0${check}\0${message}`).size;
  };
}

function toFinding(entry: unknown): Finding | undefined {
  if (typeof entry === "string" && entry) {
    return { check: "", path: "", message: entry, severity: "", fix: undefined };
  }
  if (!isRecord(entry)) return;
  const finding = {
    check: scalar(entry.check),
    path: scalar(entry.path),
    message: scalar(entry.message),
    severity: scalar(entry.severity),
    fix: entry.fix,
  };
  if (finding.check && finding.path && finding.message) return finding;

  // Another server's entry: its own fields say what and where, and tell it from its neighbours.
  const others = otherFields(entry, Object.keys(finding));
  if (others.length > 0) finding.message = `${finding.message} (${others.join(", ")})`.trim();
  return finding.check || finding.path || finding.message ? finding : undefined;
}

/** The texts and numbers in `record` under keys that are not `known`, as `key=value`. */
export function otherFields(record: Record<string, unknown>, known: string[]): string[] {
  return Object.keys(record).filter((key) => !known.includes(key) && scalar(record[key]))
    .map((key) => `${key}=${record[key]}`);
}

export function scalar(value: unknown): string {
  return typeof value === "string" ? value : typeof value === "number" ? String(value) : "";
}

// The findings in a server's response, whatever its shape.
import { canonicalJson, isRecord } from "../base/record.ts";
import { JsonScanner } from "./json_values.ts";

/** One finding. A text that the server left out is empty. */
export interface Finding {
  check: string;
  path: string;
  message: string;
  severity: string;
  /** Its other fields as they came, such as `fix`. */
  others: Record<string, unknown>;
}

/** What a response says. */
export interface Reading {
  /** The distinct findings, in the server's order. */
  findings: Finding[];
  /** Whether there were too many to read them all. */
  isCut: boolean;
  /** Why there are none, if there are none. */
  otherwise: "clean" | "failed" | "unreadable";
}

/** A search through one response. */
interface Search extends Reading {
  scanner: JsonScanner;
}

/** Keys under which MCP or the server puts a result. `repaired` and `similar` are not. */
const CARRIERS = new Set(["content", "structuredContent", "text", "results"]);
const MAX_FINDINGS = 1_000_000;
const MAX_DEPTH = 32;
/** How `supersede`, which answers in text, introduces its list. */
const LABEL = "findings:\n";
const STARTS_LIST = /findings"?:\s*\[\s*[{"]/;

export function findingsIn(response: unknown): Reading {
  const scanner = new JsonScanner();
  const search: Search = { findings: [], isCut: false, otherwise: "clean", scanner };
  visit(response, 0, search);
  return { findings: distinct(search.findings), isCut: search.isCut, otherwise: search.otherwise };
}

function visit(value: unknown, depth: number, search: Search): void {
  if (depth > MAX_DEPTH) return;
  if (typeof value === "string") {
    visitText(value, depth, search);
  } else if (Array.isArray(value)) {
    for (const item of value) visit(item, depth + 1, search);
  } else if (isRecord(value)) {
    visitRecord(value, depth, search);
  }
}

function visitRecord(record: Record<string, unknown>, depth: number, search: Search): void {
  // MCP's own mark of failure stands beside `content`.
  if (record.isError && (depth === 0 || record.content)) {
    search.otherwise = "failed";
    return;
  }
  collect(record.findings, search);
  for (const key in record) {
    if (CARRIERS.has(key)) visit(record[key], depth + 1, search);
  }
}

function visitText(text: string, depth: number, search: Search): void {
  if (text.startsWith("write_gate")) {
    search.otherwise = "failed";
    return;
  }
  if (!text.includes("findings")) return;
  const falseStartsBefore = search.scanner.falseStarts;
  for (const { value, start } of search.scanner.valuesIn(text)) {
    if (text.endsWith(LABEL, start)) collect(value, search);
    else visit(value, depth + 1, search);
  }
  const isBroken = search.scanner.falseStarts > falseStartsBefore;
  if (isBroken && STARTS_LIST.test(text)) search.otherwise = "unreadable";
}

function collect(entries: unknown, search: Search): void {
  if (!Array.isArray(entries)) return;
  for (const entry of entries) {
    if (search.findings.length === MAX_FINDINGS) {
      search.isCut = true;
      return;
    }
    const finding = toFinding(entry);
    if (finding) search.findings.push(finding);
  }
}

/** Other servers' entries can be plain texts, or have none of Cartographer's fields. */
function toFinding(entry: unknown): Finding | undefined {
  if (typeof entry === "string" && entry) return toFinding({ message: entry });
  if (!isRecord(entry) || Object.keys(entry).length === 0) return undefined;
  if (isDeeperThan(MAX_DEPTH, entry)) return undefined;
  const { check, path, message, severity, ...others } = entry;
  return {
    check: asText(check),
    path: asText(path),
    message: asText(message),
    severity: asText(severity),
    others,
  };
}

function asText(value: unknown): string {
  if (value === undefined || value === null) return "";
  return typeof value === "string" ? value : JSON.stringify(value);
}

/** `JSON.stringify` overflows the stack on a deep value, which would cost the other findings. */
function isDeeperThan(levels: number, value: unknown): boolean {
  if (typeof value !== "object" || value === null) return false;
  if (levels === 0) return true;
  for (const item of Object.values(value)) {
    if (isDeeperThan(levels - 1, item)) return true;
  }
  return false;
}

/** A batch repeats findings, and `structuredContent` repeats them all, in another order of keys. */
function distinct(findings: Finding[]): Finding[] {
  const byContent = new Map<string, Finding>();
  for (const finding of findings) {
    const { check, path, message, severity, others } = finding;
    const content = `${check}\0${path}\0${message}\0${severity}\0${canonicalJson(others)}`;
    if (!byContent.has(content)) byContent.set(content, finding);
  }
  return [...byContent.values()];
}

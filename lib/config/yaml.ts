// YAML to a value in which every scalar is text. No error quotes the file.
import { type Document, isNode, LineCounter, parseAllDocuments, visit } from "yaml";
import { Refusal } from "../base/refusal.ts";

export function parseYaml(saved: string): unknown {
  const text = saved.replace(/\r(?!\n)/g, "\n");
  const lineCounter = new LineCounter();
  const lineAt = (offset: number): number => lineCounter.linePos(offset).line;
  const documents = parseAllDocuments(text, {
    schema: "failsafe",
    merge: true,
    logLevel: "silent",
    // The library's own search for duplicates takes quadratic time.
    uniqueKeys: false,
    lineCounter,
  });

  for (const document of documents) {
    const [error] = document.errors;
    if (error) {
      const [start, end] = error.pos;
      const isPasted = text.slice(start, end + 1).includes("\u00a0");
      const kind = isPasted ? "a no-break space" : error.code.replaceAll("_", " ").toLowerCase();
      throw invalid(kind, lineAt(start));
    }
    const duplicate = findDuplicateKey(document);
    if (duplicate !== undefined) throw invalid("duplicate key", lineAt(duplicate));
  }
  const values = documents.map(valueOf).filter((value) => value !== "");
  if (values.length > 1) {
    throw new Refusal("config", 'holds several YAML documents; remove the "---" between them');
  }
  return values[0] ?? {};
}

/** The offset of a key that its map already has. */
function findDuplicateKey(document: Document): number | undefined {
  let offset: number | undefined;
  visit(document, {
    Map(_, { items }) {
      const seen = new Set<string>();
      for (const { key } of items) {
        const name = String(key);
        if (seen.has(name) && name !== "<<" && isNode(key)) offset ??= key.range?.[0];
        seen.add(name);
      }
    },
  });
  return offset;
}

function valueOf(document: Document): unknown {
  try {
    return document.toJS() ?? "";
  } catch {
    throw invalid("an alias cannot be resolved");
  }
}

function invalid(kind: string, line?: number): Refusal {
  return new Refusal("config", `is not valid YAML (${kind})`, { line });
}

import { LineCounter, parseAllDocuments, type Scalar, visit } from "yaml";
import * as z from "zod/mini";
import { isRecord } from "../base/record.ts";
import { Refusal } from "../base/refusal.ts";
import { CLIENTS } from "../clients/declarations.ts";
import { WRITE_TOOLS } from "../note/tools.ts";
import type { Config } from "./load.ts";
import { distance, noSuchClient } from "./suggest.ts";

/** Every scalar arrives as text, so this is where YAML's spellings of "no value" are read. */
function optional<T extends z.ZodMiniType>(schema: T, tidy = (value: unknown): unknown => value) {
  const isUnset = (value: unknown): boolean =>
    !value || typeof value === "string" && /^(~|null)$/i.test(value);
  const prepare = (value: unknown): unknown => isUnset(value) ? undefined : tidy(value);
  return z.optional(z.pipe(z.transform(prepare), z.optional(schema)));
}

const flag = optional(
  z.stringbool({ error: "must be true or false" }),
  (value) => typeof value === "string" ? value.trim() : value,
);

function names(kind: string, ...checks: z.core.$ZodCheck<string>[]) {
  const name = z.string(`must be a ${kind}'s name`).check(
    z.regex(/^\w[\w./-]{0,127}$/, `must be one ${kind}'s name: letters, digits, _ . / and -`),
    ...checks,
  );
  return optional(
    z.array(name, `must be a list of ${kind} names`),
    (value) => typeof value === "string" ? value.trim().split(/\s*,\s*/) : value,
  );
}

const SHAPE = {
  write_findings_hook: flag,
  write_findings_clients: optional(
    z.record(z.string(), flag, 'must be lines such as "gemini: false"'),
  ),
  write_findings_tools: names(
    "tool",
    z.regex(/^(?!mcp__)/, "must be the tool's own name, without mcp__SERVER__"),
  ),
  write_findings_mute: names("check"),
  write_findings_log: flag,
};
const SCHEMA = z.object(SHAPE, 'must be lines of "key: value", with a space after the colon');
const IDS = CLIENTS.map(({ id }) => id);

function refuse(message: string, line?: number): never {
  throw new Refusal("config", message, { line });
}

/** Our keys in the text of `.cartographer.yaml`. Throws a `Refusal` that quotes no value. */
export function parseConfig(text: string): Config {
  const data = parseYaml(text);
  if (isRecord(data)) refuseStrays(data);
  const parsed = SCHEMA.safeParse(data);
  if (!parsed.success) {
    const [{ path, message }] = parsed.error.issues;
    const key = path.map((part) =>
      typeof part === "number" ? ` item ${part + 1}` : `.${String(part)}`
    );
    refuse(`${key.join("").slice(1)} ${message}`.trim());
  }
  const ours = parsed.data;
  const clients = Object.entries(ours.write_findings_clients ?? {}).map(([typed, value]) =>
    IDS.includes(typed.toLowerCase())
      ? [typed.toLowerCase(), value]
      : refuse(`write_findings_clients has ${noSuchClient(typed)}`)
  );
  const set = (list: string[] = []): string[] => [...new Set(list)].sort();
  return {
    enabled: ours.write_findings_hook ?? true,
    clients: Object.fromEntries(clients),
    extraTools: set(ours.write_findings_tools).filter((tool) => !WRITE_TOOLS.includes(tool)),
    mute: set(ours.write_findings_mute?.map((check) => check.toLowerCase())),
    log: ours.write_findings_log ?? false,
  };
}

function parseYaml(text: string): unknown {
  const lineCounter = new LineCounter();
  const options = {
    schema: "failsafe",
    merge: true,
    logLevel: "silent",
    uniqueKeys: false,
    lineCounter,
  } as const;
  const values = parseAllDocuments(text.replace(/\r(?!\n)/g, "\n"), options).map((document) => {
    const [error] = document.errors;
    if (error) {
      const { line } = lineCounter.linePos(error.pos[0]);
      const isPasted = text.slice(error.pos[0], error.pos[1] + 1).includes("\u00a0");
      const kind = isPasted ? "a no-break space" : error.code.replaceAll("_", " ").toLowerCase();
      refuse(`is not valid YAML (${kind})`, line);
    }
    // The library's own search for duplicates takes quadratic time.
    visit(document, {
      Map(_, { items }) {
        const keys = new Set<string>();
        const twice = items.find(({ key }) =>
          keys.size === keys.add(String(key)).size && String(key) !== "<<"
        );
        if (twice) {
          refuse(
            "is not valid YAML (duplicate key)",
            lineCounter.linePos((twice.key as Scalar).range![0]).line,
          );
        }
      },
    });
    try {
      return document.toJS() ?? "";
    } catch {
      refuse("is not valid YAML (an alias cannot be resolved)");
    }
  }).filter((value) => value !== "");
  if (values.length > 1) refuse('holds several YAML documents; remove the "---" between them');
  return values[0] ?? {};
}

/** The key of ours that `key` is, or is plainly meant to be. */
function meantAs(key: string): string | undefined {
  const letters = (text: string): string => text.toLowerCase().replace(/[^a-z]/g, "");
  // What follows a dot, a colon or an equals sign is a value, or a level further down.
  const typed = [letters(key), letters(key.split(/[.:=]/)[0])].filter(({ length }) =>
    length > 13 && length < 25
  );
  const gap = (ours: string): number =>
    Math.min(...typed.map((word) => distance(word, letters(ours))));
  const [best] = Object.keys(SHAPE).map((ours) => [ours, gap(ours)] as const).sort((a, b) =>
    a[1] - b[1]
  );
  return best[1] <= 3 ? best[0] : undefined;
}

/** Foreign keys are ignored, but one of ours misspelt or misplaced is an opt-out that does nothing. */
function refuseStrays(data: Record<string, unknown>): void {
  const seen = new Set<unknown>([data]);
  const lookInside = (value: unknown): void => {
    if (typeof value !== "object" || !value || seen.has(value)) return;
    seen.add(value);
    for (const [key, inner] of Object.entries(value)) {
      const ours = meantAs(key);
      // A merge key may have brought it to the top.
      if (ours && !(ours in data && data[ours] === inner)) {
        refuse(`has ${ours} under another key; it has to start its line, with no indentation`);
      }
      lookInside(inner);
    }
  };
  for (const [key, value] of Object.entries(data)) {
    const ours = Object.hasOwn(SHAPE, key) ? undefined : meantAs(key);
    if (ours) {
      const [typed, dotted] = key.split(/[:=]/)[0].split(".");
      const how = dotted ? `, with "${dotted}: …" indented on the next line` : "";
      refuse(
        `has the key ${
          JSON.stringify(dotted ? `${typed}.${dotted}` : typed)
        }; spell it ${ours}${how}`,
      );
    }
    // Another key with our prefix may be a later release's, unless it reads as an opt-out.
    const said = typeof value === "string" ? flag.safeParse(value).data : undefined;
    const suffix = Object.hasOwn(SHAPE, key)
      ? undefined
      : /^write.?findings(\w{0,30})$/i.exec(key)?.[1];
    if (suffix !== undefined && (said === false || /^$|disable|hook|client/.test(suffix))) {
      refuse(`has the key "${key}", which is none of ${Object.keys(SHAPE).join(", ")}`);
    }
    if (IDS.includes(key.toLowerCase()) && said !== undefined) {
      refuse(`has ${key} at the start of a line; indent it under write_findings_clients`);
    }
    lookInside(value);
  }
}

import { LineCounter, parseAllDocuments } from "yaml";
import * as z from "zod/mini";
import { Refusal } from "../artifacts/artifact.ts";
import { WRITE_TOOLS } from "../hook/tools.ts";
import { CLIENTS } from "../providers/clients.ts";
import { didYouMean } from "../suggest.ts";
import type { Config } from "./config.ts";
import { attempt } from "./machine.ts";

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

const toolName = z.string("must be a tool's name").check(
  z.regex(/^\w[\w./-]{0,127}$/, "must be one tool's name: letters, digits, _ . / and -"),
  z.regex(/^(?!mcp__)/, "must be the tool's own name, without mcp__SERVER__"),
);

const SHAPE = {
  write_findings_hook: flag,
  write_findings_clients: optional(
    z.record(z.string(), flag, 'must be lines such as "gemini: false"'),
  ),
  write_findings_tools: optional(
    z.array(toolName, "must be a list of tool names"),
    (value) => typeof value === "string" ? value.trim().split(/\s*,\s*/) : value,
  ),
};
const SCHEMA = z.object(SHAPE, 'must be lines of "key: value", with a space after the colon');

/** Our keys in the text of `.cartographer.yaml`. Throws a `Refusal` that quotes no value. */
export function parseConfig(text: string): Config {
  const data = parseYaml(text);
  const parsed = SCHEMA.safeParse(data);
  if (!parsed.success) {
    const [{ path, message }] = parsed.error.issues;
    const key = path.map((part) =>
      typeof part === "number" ? ` item ${part + 1}` : `.${String(part)}`
    );
    throw new Refusal(`${key.join("").slice(1)} ${message}`.trim());
  }
  refuseNearMisses(Object.keys(data as object));

  const { write_findings_hook, write_findings_clients, write_findings_tools } = parsed.data;
  const ids = CLIENTS.map(({ id }) => id);
  const clients = Object.entries(write_findings_clients ?? {}).map(([typed, value]) => {
    const id = typed.toLowerCase();
    if (ids.includes(id)) return [id, value];
    const name = JSON.stringify(typed);
    throw new Refusal(`write_findings_clients has no client ${name}. ${didYouMean(id, ids)}`);
  });
  return {
    enabled: write_findings_hook ?? true,
    clients: Object.fromEntries(clients),
    extraTools: [...new Set(write_findings_tools)].filter((tool) => !WRITE_TOOLS.includes(tool))
      .sort(),
  };
}

function parseYaml(text: string): unknown {
  const lineCounter = new LineCounter();
  const options = { schema: "failsafe", merge: true, logLevel: "silent", lineCounter } as const;
  const values = parseAllDocuments(text, options).map((document) => {
    const [error] = document.errors;
    if (error) {
      const kind = error.code.replaceAll("_", " ").toLowerCase();
      throw new Refusal(`is not valid YAML (${kind})`, lineCounter.linePos(error.pos[0]).line);
    }
    const value = attempt(() => document.toJS() ?? "");
    if (value === undefined) throw new Refusal("is not valid YAML (an alias cannot be resolved)");
    return value;
  }).filter((value) => value !== "");
  if (values.length > 1) {
    throw new Refusal('holds several YAML documents; remove the "---" between them');
  }
  return values[0] ?? {};
}

/** Foreign keys are ignored, but one of ours misspelt would be an opt-out that does nothing. */
function refuseNearMisses(keys: string[]): void {
  const skeleton = (key: string): string => key.toLowerCase().replace(/[^a-z]|s/g, "");
  for (const ours of Object.keys(SHAPE)) {
    const near = keys.find((key) => key !== ours && skeleton(key) === skeleton(ours));
    if (near) throw new Refusal(`has the key ${JSON.stringify(near)}; spell it ${ours}`);
  }
}

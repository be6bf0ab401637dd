// Values that make a client drop its whole settings file, and our entry with it.
import { isRecord } from "../base/record.ts";
import type { Validation } from "../clients/client.ts";
import { inert } from "../note/inert.ts";
import type { Issue } from "../sync/step.ts";
import type { Want } from "../sync/wants.ts";
import { readSettings } from "./switches.ts";

export function invalidValue({ site, path }: Want): Issue[] {
  const { validation, program: name } = site!.client;
  const settings = validation && readSettings(path);
  if (!validation || !isRecord(settings)) return [];
  const key = knownFault(settings, validation.known);
  return !key ? [] : [{
    code: "invalid-value",
    effect: "silences",
    site,
    path,
    message: `${path}: has an invalid value for ${
      inert(key, 100)
    }, so the client ignores this file`,
    fix: `Correct or remove it; \`${name} doctor\` says what is expected.`,
  }];
}

function knownFault(settings: unknown, known: Validation["known"]): string | undefined {
  const find = (
    value: unknown,
    [key, ...rest]: string[],
    rule: string | string[],
  ): string[] | undefined => {
    if (key === undefined) {
      const type = isRecord(value) ? "object" : typeof value === "object" ? "other" : typeof value;
      return (Array.isArray(rule) ? rule.includes(value as string) : type === rule)
        ? undefined
        : [];
    }
    for (const [name, inner] of Object.entries(value ?? {})) {
      const below = (key === "*" || key === name) && find(inner, rest, rule);
      if (below) return [name, ...below];
    }
  };
  return Object.entries(known).map(([key, rule]) => find(settings, key.split("."), rule)).find(
    Boolean,
  )?.join(".");
}

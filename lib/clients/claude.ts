// Claude Code drops its whole settings file over one invalid value, and our entry with it.
import { type Issue, silenced } from "../base/issue.ts";
import { isRecord, valueAt } from "../base/record.ts";
import type { InstalledHook } from "./client.ts";
import { readSettings } from "./settings.ts";

/** The keys that people most often get wrong, each with its type or its values. */
export const COMMON_KEYS: Record<string, string | unknown[]> = {
  "cleanupPeriodDays": "number",
  "disableAllHooks": "boolean",
  "env": "object",
  "includeCoAuthoredBy": "boolean",
  "model": "string",
  "permissions": "object",
  "permissions.defaultMode": [
    "acceptEdits",
    "auto",
    "bypassPermissions",
    "default",
    "dontAsk",
    "manual",
    "plan",
  ],
  "statusLine": "object",
};
/** Under any other event, a matcher that is not a text costs only its own group. */
const STRICT_EVENTS = ["PermissionRequest", "PreToolUse"];

export function checkValues({ path }: InstalledHook): Issue[] {
  const settings = readSettings(path);
  const [key] = [...invalidKeys(settings), ...invalidMatchers(settings)];
  if (!key) return [];
  const message = `${path}: has an invalid value for ${key}, so the client ignores this file`;
  const fix = "Correct or remove it; `claude doctor` says what is expected.";
  return [silenced("invalid-value", message, fix, path)];
}

function invalidKeys(settings: unknown): string[] {
  return Object.keys(COMMON_KEYS)
    .filter((key) => !isValid(valueAt(settings, key.split(".")), COMMON_KEYS[key]));
}

function invalidMatchers(settings: unknown): string[] {
  return STRICT_EVENTS.flatMap((event) => {
    const groups = valueAt(settings, ["hooks", event]);
    if (!Array.isArray(groups)) return [];
    const index = groups.findIndex((group) => !isValid(valueAt(group, ["matcher"]), "string"));
    return index === -1 ? [] : [`hooks.${event}.${index}.matcher`];
  });
}

function isValid(value: unknown, rule: string | unknown[]): boolean {
  if (value === undefined) return true;
  if (Array.isArray(rule)) return rule.includes(value);
  const type: string = typeof value;
  return rule === "object" ? isRecord(value) : type === rule;
}

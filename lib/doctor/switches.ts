// Settings that turn hooks off.
import { join } from "node:path";
import { parse as parseToml, TomlError } from "smol-toml";
import { valueAt } from "../base/record.ts";
import { OUR_FILE, type Place, type Switch } from "../clients/client.ts";
import { trustedFolders } from "../clients/codex.ts";
import { parseIfValid, valueOf } from "../edit/json_text.ts";
import type { Issue } from "../sync/step.ts";
import type { Want } from "../sync/wants.ts";
import { textOf } from "../system/files.ts";
import { locate, locateAll, type Machine, projectFolders } from "../system/places.ts";

const cache = new Map<string, unknown>();

/** The value of a JSON or TOML file: `{}` if there is none, undefined if it is not valid. */
export function readSettings(path: string): unknown {
  if (!cache.has(path)) cache.set(path, parseSettings(path));
  return cache.get(path);
}

function parseSettings(path: string): unknown {
  const text = textOf(path);
  if (!text) return {};
  if (!path.endsWith(".toml")) {
    const root = parseIfValid(text);
    return root && valueOf(root);
  }
  try {
    return parseToml(text, { integersAsBigInt: "asNeeded" });
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
  }
}

/** The files that a place means for the client of `hook`. */
export function filesAt(place: Place, { site }: Want, machine: Machine): string[] {
  const { hook } = site!.client;
  if (!place.startsWith("./") || hook.kind !== "command" || !hook.trust) {
    return locateAll(place, machine, site!);
  }
  const config = readSettings(locate(hook.trust, machine, site));
  return trustedFolders(config, projectFolders(machine)).map((folder) => join(folder, place));
}

export function switchedOff(hook: Want, machine: Machine): Issue[] {
  return (hook.site!.client.switches ?? []).flatMap((each) =>
    each.except === machine.os ? [] : check(each, hook, machine) ?? []
  );
}

function check(
  { variable, files, keys, off, on = [], sparesManaged }: Switch,
  hook: Want,
  machine: Machine,
): Issue | undefined {
  const issue = { code: "switched-off", effect: "silences", site: hook.site } as const;
  const offs: unknown[] = off.map((each) => each === OUR_FILE ? hook.path : each);
  const offIn = (value: unknown): unknown => {
    const last = [value].flat().findLast((item) => [...offs, ...on].includes(item));
    return offs.includes(last) ? last : undefined;
  };

  const given = variable && machine.env(variable)?.toLowerCase();
  if (given) {
    if (!offIn(["1", "true", "yes", "on"].includes(given) || given)) return;
    return {
      ...issue,
      message: `the variable ${variable} turns the hook off`,
      fix: `Unset ${variable}.`,
    };
  }

  const sources = files.flatMap((place) =>
    filesAt(place, hook, machine).map((path) => ({ place, path }))
  );
  for (const { place, path } of sources) {
    const settings = readSettings(path);
    const key = keys.find((key) => valueAt(settings, key.split(".")) !== undefined);
    if (!key) continue;
    const value = valueAt(settings, key.split("."));
    if (offIn(value) === undefined) return;
    if (
      sparesManaged && sources.some((source) => hook.edit.holds(textOf(source.path)))
    ) return;

    const here = place.startsWith("./") ? " in this project" : "";
    const found = { ...issue, path, message: `${path} turns the hook off${here} with ${key}` };
    const what = Array.isArray(value) ? `"${offIn(value)}" from ${key}` : key;
    if (!place.includes("@/")) return { ...found, fix: `Remove ${what} there.` };
    const fix = `Ask an administrator to remove ${what} there`;
    if (!sparesManaged) return { ...found, fix: `${fix}.` };
    const entry = hook.edit.show(hook.edit.add({ text: undefined, linked: false }));
    return { ...found, fix: `${fix}, or to put this in its list ${hook.edit.where}:`, entry };
  }
}

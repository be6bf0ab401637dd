// What keeps an installed hook from firing, or makes it fire twice, by the look of the files alone.
import { basename, dirname, join } from "node:path";
import { parse as parseToml } from "smol-toml";
import { MENTIONS_SHIM, PROGRAM } from "../artifacts/artifact.ts";
import { ourHandlers } from "../artifacts/hook_list.ts";
import { canonicalJson, parseJson, valueOf } from "../artifacts/json_text.ts";
import { isRecord } from "../hook/json_values.ts";
import type { Client, Switch } from "../providers/client.ts";
import { listFolder, readFile } from "./disk.ts";
import { attempt, locate, type Machine } from "./machine.ts";
import type { Problem } from "./plan.ts";
import { registered, type Target } from "./targets.ts";

/** Off switches and missing approval. */
export async function silencers(
  client: Client,
  hook: Target,
  machine: Machine,
): Promise<Problem[]> {
  const switches = (client.switches ?? []).flatMap((each) => switchedOff(each, client, machine));
  return [...switches, ...await unapproved(client, hook, machine)];
}

/** Copies of our hook in the other places that the client loads. */
export function duplicates(client: Client, hook: Target, machine: Machine): Problem[] {
  const dedupes = client.hook.kind === "command" && client.hook.dedupes;
  const command = registered(hook)[0]?.command;
  const isCopy = (path: string): boolean => {
    const { real, text = "" } = readFile(path);
    if (real === hook.file.real || !MENTIONS_SHIM.test(text)) return false;
    if (!path.endsWith(".json")) return true;
    const copies = attempt(() => ourHandlers(text, hook.keys ?? [])) ?? [];
    return copies.some((copy) => !dedupes || copy.command !== command);
  };
  return (client.alsoLoads ?? []).map((place) => locate(place, client, machine))
    .flatMap((path) => [path, ...listFolder(path)])
    .filter((path) => /\.(json|toml|js|ts)$/.test(path) && isCopy(path))
    .map((path) => ({
      message: `${path} has a duplicate of the hook, so feedback may come twice`,
      fix: `Remove the copy there; ${PROGRAM} manages only ${hook.path}.`,
    }));
}

function switchedOff({ files, keys, off }: Switch, client: Client, machine: Machine): Problem[] {
  for (const path of files.map((file) => locate(file, client, machine))) {
    const value = valueAt(attempt(() => readSettings(path)), keys);
    if (value === undefined) continue;
    if (![value].flat().includes(off)) return [];
    const key = keys.join(".");
    return [{
      message: `${path} turns the hook off with ${key}`,
      fix: Array.isArray(value) ? `Take "${off}" out of that list.` : `Remove ${key} there.`,
    }];
  }
  return [];
}

/** Compares the hash that the client stored at approval with that of our entry as it is now. */
async function unapproved(client: Client, hook: Target, machine: Machine): Promise<Problem[]> {
  const [handler] = registered(hook);
  if (client.hook.kind !== "command" || !client.hook.trust || !handler) return [];
  const path = locate(client.hook.trust, client, machine);
  const settings = attempt(() => readSettings(path));
  if (!settings) {
    return [{
      message: `${path} is not valid TOML`,
      fix: `Run \`${client.program}\` to see where.`,
    }];
  }

  // The key has the file's path: with links resolved if a variable named the folder, else without.
  const isMoved = machine.env(client.folder[0].slice(1));
  const file = isMoved
    ? join(Deno.realPathSync(dirname(hook.path)), basename(hook.path))
    : hook.path;
  const [group, index] = [handler.entry, handler.node].map((node) =>
    node.parent!.children!.indexOf(node)
  );
  const state = valueAt(settings, ["hooks", "state", `${file}:post_tool_use:${group}:${index}`]);

  const identity = canonicalJson({
    event_name: "post_tool_use",
    matcher: handler.matcher,
    hooks: [{ async: false, timeout: 600, ...valueOf(handler.node) }],
  });
  const digest = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(identity));
  const hash = Array.from(new Uint8Array(digest), (byte) => byte.toString(16).padStart(2, "0"));

  const open = `Start \`${client.program}\`, open /hooks and`;
  if (valueAt(state, ["trusted_hash"]) !== `sha256:${hash.join("")}`) {
    const message = `${client.name} skips the hook until you trust it`;
    return [{ message, fix: `${open} approve the ${PROGRAM} hook.` }];
  }
  if (valueAt(state, ["enabled"]) !== false) return [];
  return [{
    message: `${path} has the hook disabled (enabled = false)`,
    fix: `${open} enable it.`,
  }];
}

function readSettings(path: string): unknown {
  const { text = "" } = readFile(path);
  if (path.endsWith(".toml")) return parseToml(text, { integersAsBigInt: "asNeeded" });
  const root = parseJson(text);
  return root && valueOf(root);
}

function valueAt(settings: unknown, keys: string[]): unknown {
  return keys.reduce((value, key) => isRecord(value) ? value[key] : undefined, settings);
}

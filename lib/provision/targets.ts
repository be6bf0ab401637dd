import type { Artifact } from "../artifacts/artifact.ts";
import { type Handler, hookList, ourHandlers } from "../artifacts/hook_list.ts";
import { instructionsBlock, instructionsFile } from "../artifacts/instructions.ts";
import { nodeAt, parseJson } from "../artifacts/json_text.ts";
import { pluginFile } from "../artifacts/plugin.ts";
import { registration, type Setup } from "../artifacts/shim.ts";
import type { Client, Place } from "../providers/client.ts";
import { readFile, type Snapshot } from "./disk.ts";
import { attempt, locate, type Machine } from "./machine.ts";

/** A file in which something of ours may stand. */
export interface Target {
  role: "shim" | "hook" | "instructions";
  path: string;
  file: Snapshot;
  artifact: Artifact;
  /** Whether this is where it belongs now. From the other places it is removed. */
  chosen: boolean;
  /** For a command hook, where its list is in the file. */
  keys?: string[];
}

/** Reads every file that a client's hook or instructions may be in, the chosen ones first. */
export function readTargets(client: Client, setup: Setup, machine: Machine): Target[] {
  const { hook, instructions } = client;
  const target = (role: Target["role"], place: Place, artifact: Artifact): Target => {
    const path = locate(place, client, machine);
    return { role, path, file: readFile(path), artifact, chosen: false };
  };

  const hooks = hook.kind === "plugin"
    ? [target("hook", hook.file, pluginFile(hook, setup))]
    : [hook, ...hook.hiddenBy ?? []].map(({ file, keys }) => ({
      ...target("hook", file, hookList(hook, keys, registration(hook, setup))),
      keys,
    }));
  const hider = hooks.slice(1).find(({ file }) => file.text !== undefined);
  const hides = hider && attempt(() => nodeAt(parseJson(hider.file.text!), hider.keys!));
  (hides ? hider : hooks[0]).chosen = true;

  const notes = "dropIn" in instructions
    ? [target("instructions", instructions.dropIn, instructionsFile)]
    : instructions.loads.map((place) => target("instructions", place, instructionsBlock));
  const usual =
    notes["create" in instructions ? instructions.loads.indexOf(instructions.create) : 0];
  // A blank file is passed over, as a block in it could make it hide the usual one.
  const isUsers = (note: Target): boolean => {
    const { text, linked, unreadable } = note.file;
    if (text === undefined) return Boolean(unreadable);
    const rest = attempt(() => [note.artifact.remove({ text, linked })]) ?? [text];
    return note === usual ? rest[0] !== undefined : Boolean(rest[0]?.trim());
  };
  (notes.find(isUsers) ?? usual).chosen = true;

  return [...hooks, ...notes].sort((a, b) => Number(b.chosen) - Number(a.chosen));
}

/** Whether something of ours is in a file, even one that can no longer be parsed. */
export function holdsOurs({ file: { text }, artifact }: Target): boolean {
  return text !== undefined && attempt(() => artifact.ours(text)) !== "";
}

/** Whether our hook is in any of a client's files. */
export function hasHook(targets: Target[]): boolean {
  return targets.some((target) => target.role === "hook" && holdsOurs(target));
}

/** Our handlers in a command hook's file. */
export function registered({ file, keys }: Target): Handler[] {
  return keys && attempt(() => ourHandlers(file.text ?? "", keys)) || [];
}

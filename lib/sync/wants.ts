// What each profile wants of each file in which something of ours may stand.
import { basename } from "node:path";
import { attempt, Refusal } from "../base/refusal.ts";
import type { Client, Place } from "../clients/client.ts";
import { handlerFor } from "../clients/command.ts";
import { type Config, DEFAULTS } from "../config/load.ts";
import type { Edit } from "../edit/edit.ts";
import { handlersIn, hookList } from "../edit/hook_list.ts";
import { nodeAt, parseIfValid } from "../edit/json_text.ts";
import { toolPattern } from "../note/tools.ts";
import { readFile, type Snapshot } from "../system/files.ts";
import { locate, type Machine, type Profile } from "../system/places.ts";
import { pluginFile } from "./contents.ts";
import { instructionsBlock, instructionsFile } from "./instructions.ts";
import type { Site } from "./select.ts";

/** One wish for one slot of one file. Those with the same `edit.where` share the slot. */
export interface Want {
  /** Whose wish it is. The files beside the shim are nobody's. */
  site?: Site;
  role: "hook" | "instructions" | "shim" | "ledger";
  path: string;
  file: Snapshot;
  edit: Edit;
  /** `none` wishes nothing. It is there because the path may be a link to the file of another. */
  goal: Site["goal"] | "none";
  /** For a command hook, where its list is in the file. */
  keys?: string[];
  /** For a file of ours that should go: the user's file that it hides. */
  hides?: string;
}

type Candidate = Omit<Want, "goal">;

export function holdsOurs({ file, edit }: Candidate): boolean {
  return file.text !== undefined && edit.holds(file.text);
}

/** Whether a file has one of our names, and so is not one that we share with the user. */
export function isOwnFile(path: string): boolean {
  return basename(path).startsWith("cartographer-");
}

export function holdsHook(profile: Profile, machine: Machine): boolean {
  return hookFiles(profile, machine, DEFAULTS).some(holdsOurs);
}

export function wantsOf(sites: Site[], machine: Machine, config: Config): Want[] {
  const found = sites.map((site) => {
    const hooks = hookFiles(site, machine, config);
    const notes = instructionFiles(site, machine, config);
    const inUse = site.goal === "add" || hooks.some(holdsOurs);
    return {
      site,
      hooks,
      notes,
      inUse,
      note: inUse && site.goal !== "remove" ? loadedNote(site.client, notes) : undefined,
    };
  });
  const blocks = found.flatMap(({ note }) => note?.edit.where ? note.file.real : []);
  const covered = found.flatMap(({ inUse, notes }) =>
    inUse ? notes.map(({ file }) => file.real) : []
  );

  return found.flatMap(({ site, hooks, notes, inUse, note }) => {
    // A client that reads another's block, through a link, needs no second copy.
    if (note && !note.edit.where) {
      note = notes.slice(1).find((other) => blocks.includes(other.file.real) || holdsOurs(other)) ??
        note;
    }
    const chosen = note ? [loadedHook(hooks), note] : [];
    const goalOf = (each: Candidate): Want["goal"] => {
      if (site.goal === "keep") {
        return note && (each === note || each.role === "hook") ? "keep" : "none";
      }
      if (chosen.includes(each)) return "add";
      // Strays are cleared away, in the name of a client in use where one reads that file.
      return !inUse && covered.includes(each.file.real) ? "none" : "remove";
    };
    const ahead = note ? notes.slice(0, notes.indexOf(note)).filter(({ edit }) => edit.where) : [];
    return [...hooks, ...notes].map((each) => ({
      ...each,
      site,
      goal: goalOf(each),
      hides: ahead.includes(each) ? note!.path : undefined,
    }));
  });
}

function candidate(
  role: Want["role"],
  place: Place,
  edit: Edit,
  profile: Profile,
  machine: Machine,
): Candidate {
  const path = locate(place, machine, profile);
  return { role, path, file: readFile(path), edit };
}

/** The hook's usual file, and then those that could hide it. */
function hookFiles(profile: Profile, machine: Machine, config: Config): Candidate[] {
  const { id, hook } = profile.client;
  if (hook.kind === "plugin") {
    return [
      candidate("hook", hook.file, pluginFile(id, hook.source, config), profile, machine),
    ];
  }
  const handler = handlerFor(id, hook, machine.os === "windows");
  const registration = {
    handler,
    matcher: toolPattern(config.extraTools),
  };
  return [hook, ...hook.hiddenBy ?? []].map(({ file, keys }) => ({
    ...candidate("hook", file, hookList(hook, keys, registration), profile, machine),
    keys,
  }));
}

/** The file whose list the client loads, unless that list is ours alone and hides the user's. */
function loadedHook([usual, ...hiders]: Candidate[]): Candidate {
  const hider = hiders.find(({ file }) => file.text !== undefined);
  if (!hider) return usual;
  const hasUsers = (each: Candidate): boolean =>
    handlersIn(parseIfValid(each.file.text), each.keys!).some(({ isOurs }) => !isOurs);
  const hidesForUs = holdsOurs(hider) && !hasUsers(hider) && hasUsers(usual);
  return nodeAt(parseIfValid(hider.file.text), hider.keys!) && !hidesForUs ? hider : usual;
}

function instructionFiles(profile: Profile, machine: Machine, { mute }: Config): Candidate[] {
  const { instructions } = profile.client;
  const blocks = ("loads" in instructions ? instructions.loads : instructions.alsoReads)
    .map((place) => candidate("instructions", place, instructionsBlock(mute), profile, machine));
  if ("loads" in instructions) return blocks;
  return [
    candidate("instructions", instructions.dropIn, instructionsFile(mute), profile, machine),
    ...blocks,
  ];
}

/** The file that the client would load if nothing of ours were there, or else the one to create. */
function loadedNote({ instructions }: Client, notes: Candidate[]): Candidate {
  if ("dropIn" in instructions || notes.length === 1) return notes[0];
  const usual = notes[instructions.loads.indexOf(instructions.create)];
  return notes.find((note) => {
    const { text, linked, unreadable } = note.file;
    if (text === undefined) return Boolean(unreadable);
    const rest = attempt(() => note.edit.remove({ text, linked }));
    if (rest instanceof Refusal) return true;
    // A blank file is passed over, as a block in it could make it hide the usual one.
    return note === usual ? rest !== undefined : Boolean(rest?.trim());
  }) ?? usual;
}

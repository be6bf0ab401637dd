// The list beside the shim. It only says where to look, so a missing or damaged one is no error.
import { dirname, isAbsolute, join, sep } from "node:path";
import { isRecord } from "../base/record.ts";
import { parseOrNothing } from "../note/json_values.ts";
import { stat, textOf } from "../system/files.ts";
import { ancestors, dataFolder, fromHome, type Machine } from "../system/places.ts";
import { type Step, stillHolds } from "./step.ts";
import { holdsOurs, isOwnFile } from "./wants.ts";

export interface Ledger {
  /** By client, the moved config folders that `sync` has written to. */
  profiles: Record<string, string[]>;
  /** The folders that `sync` made. Each goes again once it is empty. */
  made: string[];
}

export function ledgerPath(machine: Machine): string {
  return join(dataFolder(machine), "folders.json");
}

export function readLedger(machine: Machine): Ledger | undefined {
  const text = textOf(ledgerPath(machine));
  if (!text) return;
  const value = parseOrNothing(text);
  const { profiles, made } = isRecord(value) ? value : {};
  const paths = (list: unknown): string[] =>
    [list].flat().map((path) => typeof path === "string" ? fromHome(path, machine) : "").filter(
      isAbsolute,
    );
  const entries = Object.entries(isRecord(profiles) ? profiles : {});
  return {
    profiles: Object.fromEntries(entries.map(([id, list]) => [id, paths(list)])),
    made: paths(made),
  };
}

/** The list as it has to be once `steps` are taken. */
export function nextLedger(known: Ledger | undefined, steps: Step[]): Ledger {
  const { profiles, made }: Ledger = { profiles: {}, made: [...known?.made ?? []] };
  for (const step of steps) {
    const { file, after, wants } = step;
    if (file.text === undefined && after !== undefined) {
      made.push(...ancestors(file.real).filter((folder) => !stat(folder)));
    }
    for (const want of wants) {
      const { site, path } = want;
      // Release 0.1 kept no list, and made the folders around its own files.
      if (!known && isOwnFile(path) && holdsOurs(want)) made.push(dirname(path));
      if (!site?.moved) continue;
      // A profile stays on the list while anything of ours is in it, or while it is out of sight.
      const { client: { id }, folder } = site;
      const isAway = known?.profiles[id]?.includes(folder) && !stat(folder);
      if (isAway || path.startsWith(folder) && stillHolds(step, want)) {
        (profiles[id] ??= []).push(folder);
      }
    }
  }
  return { profiles, made };
}

/** Paths start from `~` where they can, so that a copy of the home folder points at itself. */
export function ledgerText({ profiles, made }: Ledger, { home }: Machine): string {
  const paths = (list: string[]): string[] =>
    [
      ...new Set(
        list.map((path) => path.startsWith(home + sep) ? `~${path.slice(home.length)}` : path),
      ),
    ].sort();
  const entries = Object.entries(profiles).sort();
  const value = {
    profiles: Object.fromEntries(entries.map(([id, list]) => [id, paths(list)])),
    made: paths(made),
  };
  return `${JSON.stringify(value, null, 2)}\n`;
}

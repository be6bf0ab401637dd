// The list beside the shim. It only says where to look, so a missing or damaged one is no error.
import { isAbsolute, join, sep } from "node:path";
import { isRecord, leadingObject } from "../note/json_values.ts";
import { dataFolder, fromHome, type Machine } from "../system/places.ts";

export interface Ledger {
  /** By client, the moved config folders that `sync` has written to. */
  profiles: Record<string, string[]>;
  /** The folders that `sync` made. Each goes again once it is empty. */
  made: string[];
}

export function ledgerPath(machine: Machine): string {
  return join(dataFolder(machine), "folders.json");
}

export function parseLedger(text: string, machine: Machine): Ledger {
  const { profiles, made } = leadingObject(text) ?? {};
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

/** Paths start from `~` where they can, so that a copy of the home folder points at itself. */
export function ledgerText({ profiles, made }: Ledger, { home }: Machine): string {
  const paths = (list: string[]): string[] =>
    [
      ...new Set(
        list.map((path) => path.startsWith(home + sep) ? `~${path.slice(home.length)}` : path),
      ),
    ].sort();
  const entries = Object.entries(profiles).filter(([, list]) => list.length > 0).sort();
  const value = {
    profiles: Object.fromEntries(entries.map(([id, list]) => [id, paths(list)])),
    made: paths(made),
  };
  return `${JSON.stringify(value, null, 2)}\n`;
}

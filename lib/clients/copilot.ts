// Which projects Copilot CLI trusts.
import { resolve } from "node:path";
import { valueAt } from "../base/record.ts";
import { ancestors } from "../system/places.ts";
import type { Profile } from "./client.ts";
import { pathIn } from "./place.ts";
import { readSettings } from "./settings.ts";

/** Trust in a folder covers those below it. */
export function copilotTrusts(folder: string, profile: Profile): boolean {
  if (profile.machine.env("COPILOT_ALLOW_ALL") === "true") return true;
  const trusted = valueAt(readSettings(pathIn(profile, "config.json")), ["trustedFolders"]);
  const covering = [folder, ...ancestors(folder)];
  return [trusted].flat().some((path) =>
    typeof path === "string" && covering.includes(resolve(path))
  );
}

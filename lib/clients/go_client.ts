// Cartographer's own client, written in Go, installs a hook like ours in some agent clients.
import { join } from "node:path";
import { SHIM_NAME } from "../base/names.ts";
import { listFolder, textOf } from "../system/files.ts";
import { findPrograms } from "../system/programs.ts";
import type { Profile } from "./client.ts";
import { handlersOf } from "./entry.ts";
import { pathIn } from "./place.ts";

/** Whether its hook is registered, has its shim, and has the program that it needs. */
export function goHookRuns(profile: Profile): boolean {
  const { goClient, hook } = profile.client;
  if (!goClient || hook.kind !== "command") return false;
  const hasShim = listFolder(join(pathIn(profile, goClient.shimFolder), SHIM_NAME)).length > 0;
  if (!hasShim || findPrograms("cartographer", profile.machine).length === 0) return false;
  return handlersOf(textOf(pathIn(profile, goClient.file)), hook.keys)
    .flatMap(({ commands }) => commands)
    .some((command) => command.replaceAll("\\", "/").includes(`hooks/${SHIM_NAME}/`));
}

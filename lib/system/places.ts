import { dirname, isAbsolute, join, resolve } from "node:path";
import { PROGRAM, SHIM_NAME } from "../base/names.ts";
import type { Client, Os, Place } from "../clients/client.ts";
import { listFolder, stat } from "./files.ts";
import { env, WINDOWS } from "./io.ts";

/** The user's surroundings. */
export interface Machine {
  os: Os;
  home: string;
  /** The current folder, whose project settings can silence a hook. */
  project: string;
  /** A variable's value. An empty one is unset. */
  env(name: string): string | undefined;
}

/** One config folder of one client. */
export interface Profile {
  client: Client;
  folder: string;
}

export function thisMachine(): Machine {
  const variable = WINDOWS ? "USERPROFILE" : "HOME";
  const home = env(variable);
  if (!home || !isAbsolute(home)) throw new Error(`${variable} is not set to an absolute path`);
  const os = WINDOWS ? "windows" : Deno.build.os === "darwin" ? "darwin" : "linux";
  let project = home;
  try {
    project = Deno.cwd();
  } catch {
    // The current folder was deleted, so there is no project.
  }
  return { os, home: resolve(home), project, env };
}

/** The path that a declaration means by `place`. Without a profile, it has to be absolute. */
export function locate(place: Place, machine: Machine, profile?: Profile): string {
  const [first, ...others] = place.split("|");
  const [, start, rest] = /^(\$\w+|[~.@](?=\/))?(.*)/.exec(first)!;
  if (!start) return join(profile!.folder, rest);
  if (start === "@") return join(profile!.client.system![machine.os], rest);
  const value = start[0] === "$" ? machine.env(start.slice(1)) : start;
  // The XDG specification says to ignore a relative path.
  if (!value || start.startsWith("$XDG_") && !isAbsolute(value)) {
    return locate(others.join("|"), machine, profile);
  }
  return resolve(machine.project, fromHome(value, machine) + rest);
}

/** The paths that a place means, which are several where it ends in `*.json`. */
export function locateAll(place: Place, machine: Machine, profile: Profile): string[] {
  const path = locate(place, machine, profile);
  if (!place.endsWith("*.json")) return [path];
  return listFolder(dirname(path)).filter((file) => /[\\/][^.\\/][^\\/]*\.json$/.test(file)).sort()
    .reverse();
}

/** The variable that moves a client's config folder; the strongest, where there are several. */
export function folderVariable({ folder }: Client): string {
  return /\w+/.exec(folder)![0];
}

export function fromHome(path: string, { home }: Machine): string {
  return path.replace(/^~(?=[\\/]|$)/, () => home);
}

/** The folder of the shim, its marks, its log and the list of profiles. */
export function dataFolder(machine: Machine): string {
  const place = machine.os === "windows" ? "$LOCALAPPDATA|~/AppData/Local" : "~/.local/share";
  return join(locate(place, machine), PROGRAM);
}

export function shimPath(machine: Machine): string {
  return join(dataFolder(machine), `${SHIM_NAME}.${machine.os === "windows" ? "cmd" : "sh"}`);
}

/** The file that the shim touches at each call of a client. */
export function markPath(machine: Machine, id: string): string {
  return join(dataFolder(machine), `called-${id}`);
}

/** A path's folder, that one's folder, and so on. */
export function ancestors(path: string): string[] {
  const folder = dirname(path);
  return folder === path ? [] : [folder, ...ancestors(folder)];
}

/** The current folder, and those above it up to the root of its repository. */
export function projectFolders({ project }: Machine): string[] {
  const folders = [project, ...ancestors(project)];
  return folders.slice(0, folders.findIndex((folder) => stat(join(folder, ".git"))) + 1 || 1);
}

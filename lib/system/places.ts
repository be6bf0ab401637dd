// The user's surroundings, and where our own files are in them.
import { dirname, isAbsolute, join, resolve } from "node:path";
import { PROGRAM, SHIM_NAME } from "../base/names.ts";
import { isOutOfBounds, OUT_OF_BOUNDS, stat } from "./files.ts";
import { env, WINDOWS } from "./io.ts";

export type Os = "linux" | "darwin" | "windows";

export interface Machine {
  os: Os;
  home: string;
  /** The current folder, whose project settings can silence a hook. */
  project: string;
  /** A variable's value. An empty one is unset. */
  env(name: string): string | undefined;
}

export function thisMachine(): Machine {
  const variable = WINDOWS ? "USERPROFILE" : "HOME";
  const home = env(variable);
  if (!home || !isAbsolute(home)) throw new Error(`${variable} is not set to an absolute path`);
  refuseOutOfBounds(variable, home);
  const os = WINDOWS ? "windows" : Deno.build.os === "darwin" ? "darwin" : "linux";
  let project = home;
  try {
    project = Deno.cwd();
  } catch {
    // The current folder was deleted, or we may not look at it, so there is no project.
  }
  return { os, home: resolve(home), project, env };
}

/** In such a home, every file would seem to be missing. */
function refuseOutOfBounds(variable: string, home: string): void {
  try {
    Deno.statSync(Deno.realPathSync(home));
  } catch (error) {
    if (!isOutOfBounds(error)) return;
    throw new Error(`${variable} is ${home}, but ${OUT_OF_BOUNDS}. Set it to a folder elsewhere.`);
  }
}

/** `path` with a leading `~` spelt out. */
export function fromHome(path: string, { home }: Machine): string {
  return path.replace(/^~(?=[\\/]|$)/, () => home);
}

/** The folder of the shim, its marks, its log and the ledger. */
export function dataFolder({ os, home, env }: Machine): string {
  if (os !== "windows") return join(home, ".local/share", PROGRAM);
  return join(env("LOCALAPPDATA") ?? join(home, "AppData/Local"), PROGRAM);
}

export function shimPath(machine: Machine): string {
  return join(dataFolder(machine), `${SHIM_NAME}.${machine.os === "windows" ? "cmd" : "sh"}`);
}

/** A client's mark: the empty file that the shim touches at each of its calls. */
export function markPath(machine: Machine, id: string): string {
  return join(dataFolder(machine), `called-${id}`);
}

/** A path's folder, that one's folder, and so on. */
export function ancestors(path: string): string[] {
  const folder = dirname(path);
  return folder === path ? [] : [folder, ...ancestors(folder)];
}

/** The current folder and, if it is in a repository, those above it up to the root of that. */
export function projectFolders({ project }: Machine): string[] {
  const folders = [project, ...ancestors(project)];
  const root = folders.findIndex((folder) => stat(join(folder, ".git")));
  return root === -1 ? [project] : folders.slice(0, root + 1);
}

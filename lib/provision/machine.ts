import { delimiter, isAbsolute, join, resolve } from "node:path";
import { PROGRAM, SHIM_NAME } from "../artifacts/artifact.ts";
import type { Client, Place } from "../providers/client.ts";

/** The user's surroundings. */
export interface Machine {
  windows: boolean;
  home: string;
  /** The current folder, whose project settings can silence a hook. */
  project: string;
  /** A variable's value. An empty one is unset. */
  env(name: string): string | undefined;
}

export function thisMachine(): Machine {
  const windows = Deno.build.os === "windows";
  const env = (name: string): string | undefined => Deno.env.get(name) || undefined;
  const variable = windows ? "USERPROFILE" : "HOME";
  const home = env(variable);
  if (!home || !isAbsolute(home)) throw new Error(`${variable} is not set to an absolute path`);
  return { windows, home: resolve(home), project: attempt(Deno.cwd) ?? home, env };
}

/** The result of `action`, or undefined if it throws. */
export function attempt<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

/** The path that a declaration means by `place`. */
export function locate(place: Place, client: Client, machine: Machine): string {
  return /^[~.]\//.test(place)
    ? firstSet([place], machine)
    : join(firstSet(client.folder, machine), place);
}

export function shimPath(machine: Machine): string {
  const [ending, ...folders] = machine.windows
    ? ["cmd", "$LOCALAPPDATA", "~/AppData/Local"]
    : ["sh", "$XDG_DATA_HOME", "~/.local/share"];
  return join(firstSet(folders, machine), PROGRAM, `${SHIM_NAME}.${ending}`);
}

function firstSet(places: Place[], machine: Machine): string {
  const [place, ...others] = places;
  const [, variable, rest] = /^\$(\w+)(.*)/.exec(place) ?? [];
  const value = variable ? machine.env(variable) : place;
  // The XDG specification says to ignore a relative path.
  if (!value || variable?.startsWith("XDG_") && !isAbsolute(value)) {
    return firstSet(others, machine);
  }
  return resolve(machine.project, value.replace(/^~(?=\/|$)/, () => machine.home) + (rest ?? ""));
}

/** Each program called `name` in the folders of PATH and then in `also`. */
export function* findPrograms(
  name: string,
  machine: Machine,
  also: string[] = [],
): Generator<string> {
  const folders = [...(machine.env("PATH") ?? "").split(delimiter).filter(isAbsolute), ...also];
  for (const folder of folders) {
    for (const ending of machine.windows ? [".exe", ".cmd", ".bat"] : [""]) {
      const path = join(folder, name + ending);
      const info = attempt(() => Deno.statSync(path));
      if (info?.isFile && (machine.windows || info.mode! & 0o111)) yield path;
    }
  }
}

/** The command that starts this program, by a path that outlasts an upgrade where there is one. */
export function ownCommand(machine: Machine): string[] {
  // Package managers keep a link in place while the file behind it moves with each version.
  const stable = (name: string): string => {
    const real = Deno.realPathSync(Deno.execPath());
    const typed = machine.env("_");
    const links = [...findPrograms(name, machine, [join(machine.home, ".local/bin")])];
    if (typed && isAbsolute(typed)) links.push(typed);
    return links.find((link) => attempt(() => Deno.realPathSync(link)) === real) ?? real;
  };
  if (!Deno.mainModule.endsWith(".ts")) return [stable(PROGRAM)];
  const flags = [
    "--quiet",
    "--no-config",
    "--no-npm",
    "--no-prompt",
    "--allow-read",
    "--allow-env",
  ];
  return [stable("deno"), "run", ...flags, resolve(import.meta.dirname!, "../../main.ts")];
}

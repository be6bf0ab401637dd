import { delimiter, isAbsolute, join, resolve } from "node:path";
import { PROGRAM } from "../base/names.ts";
import { realPath, stat } from "./files.ts";
import type { Machine } from "./places.ts";

/** How the shim starts this program. */
export interface Program {
  file: string;
  /** The words before `file`, when that is source. */
  runner: string[];
  /** Where `file` is in a folder named after its version: its path before and after that name. */
  versions?: [string, string];
}

/** Each program called `name` in the folders of PATH and then in `also`. */
export function* findPrograms(
  name: string,
  machine: Machine,
  also: string[] = [],
): Generator<string> {
  const windows = machine.os === "windows";
  const folders = [...(machine.env("PATH") ?? "").split(delimiter).filter(isAbsolute), ...also];
  for (const folder of folders) {
    for (const ending of windows ? [".exe", ".cmd", ".bat"] : [""]) {
      const path = join(folder, name + ending);
      const info = stat(path);
      if (info?.isFile && (windows || info.mode! & 0o111)) yield path;
    }
  }
}

/** This program, by a path that outlasts an upgrade where there is one. */
export function ownProgram(machine: Machine): Program {
  const real = realPath(Deno.execPath());
  // Package managers keep a link in place while the file behind it moves with each version.
  const stable = (name: string): string => {
    const typed = machine.env("_");
    const found = [...findPrograms(name, machine, [join(machine.home, ".local/bin")])];
    if (typed && isAbsolute(typed) && stat(typed)) found.push(typed);
    return found.find((path) => path !== real && realPath(path) === real) ?? real;
  };
  if (Deno.mainModule.endsWith(".ts")) {
    const flags = ["--quiet", "--no-config", "--no-npm", "--no-prompt"];
    const runner = [
      stable("deno"),
      "run",
      ...flags,
      "--allow-read",
      "--allow-write",
      "--allow-env",
    ];
    return { file: resolve(import.meta.dirname!, "../../main.ts"), runner };
  }
  // Version managers keep no link: the next version lies beside this one. Not where others write.
  const file = stable(PROGRAM);
  const [, before, after] = /^(.*\/)v?\d+\.\d+[^/]*(\/.*)$/.exec(file) ?? [];
  const isSafe = before && !(stat(before)!.mode! & 0o002);
  return { file, runner: [], versions: isSafe ? [before, after] : undefined };
}

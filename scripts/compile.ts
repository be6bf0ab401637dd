// Usage: deno task compile [--target TRIPLE]
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { PROGRAM } from "../lib/base/names.ts";
import { condaPackage, ROOT, run, runScript } from "./support.ts";

/** The newest Deno whose own executable can serve as the runtime of a compiled program. */
const FALLBACK = "1.41.0";
const CLI = "./lib/cli/run.ts";
// No network. `--allow-run` is bare because a list of programs is searched for at every start.
const FLAGS = ["--no-config", "--no-lock", "--no-check", "--no-prompt"]
  .concat("--allow-read", "--allow-write", "--allow-env", "--allow-run")
  // With this much room, neither the start nor a payload of 1 MB sets off a garbage collection.
  .concat("--v8-flags=--min-semi-space-size=8");

/** Where the binary for `target`, or for this machine, is written. */
function binaryPath(target?: string): string {
  const ending = (target ?? Deno.build.target).includes("windows") ? ".exe" : "";
  return join(ROOT, "dist", `${PROGRAM}${target ? `-${target}` : ""}${ending}`);
}

/** Bundles the module `entry` and compiles it to `output`. Returns the runtime's version. */
export async function compile(entry: string, output: string, target?: string): Promise<string> {
  const folder = await Deno.makeTempDir();
  try {
    await bundle(entry, folder);
    const rest = [...FLAGS, "--output", resolve(output), join(folder, "main.js")];
    try {
      // The code cache would be kept under a guessable name in the shared temp folder.
      const options = ["--no-code-cache", ...target ? ["--target", target] : []];
      await run([Deno.execPath(), "compile", ...options, ...rest], { cwd: folder });
      return Deno.version.deno;
    } catch (error) {
      const isOffline = /denort.*(error sending request|download)/is.test(String(error));
      if (!isOffline || (target ?? Deno.build.target) !== Deno.build.target) throw error;
    }
    console.error(`Deno's runtime cannot be downloaded; using Deno ${FALLBACK} from conda-forge.`);
    const deno = join(await fallbackDeno(), "bin/deno");
    await run([deno, "compile", "--unstable-fs", ...rest], {
      cwd: folder,
      env: { DENORT_BIN: deno },
    });
    // That Deno leaves its output writable by everyone.
    await Deno.chmod(output, 0o755);
    return FALLBACK;
  } finally {
    await Deno.remove(folder, { recursive: true });
  }
}

/**
 * The entry and the CLI are bundled apart, so that the hook is one module: bundled together, what
 * they share would be further modules, each of which adds to every start.
 */
async function bundle(entry: string, folder: string): Promise<void> {
  // The libraries' browser builds are plain modules, so what is unused of them is left out.
  const command = [
    Deno.execPath(),
    "bundle",
    "--minify",
    "--platform=browser",
    "--external=node:*",
  ];
  const main = await run([...command, `--external=${CLI}`, entry], { cwd: ROOT });
  await Deno.writeTextFile(join(folder, "main.js"), main.replace(CLI, "./run.js"));
  await run([...command, "--code-splitting", "--outdir", folder, CLI], { cwd: ROOT });
}

function fallbackDeno(): Promise<string> {
  return condaPackage("deno", FALLBACK).catch((error) => {
    throw new Error(
      "Cannot compile without a runtime. Either let Deno reach dl.deno.land, " +
        `or put micromamba on PATH with access to conda-forge.\n${error.message}`,
    );
  });
}

/** Compiles this project, and returns the binary's path. */
export async function compileProgram(target?: string): Promise<string> {
  const output = binaryPath(target);
  await Deno.mkdir(join(ROOT, "dist"), { recursive: true });
  const runtime = await compile(join(ROOT, "main.ts"), output, target);
  console.log(`Compiled ${output} on Deno ${runtime}`);
  return output;
}

if (import.meta.main) {
  await runScript(async () => {
    await compileProgram(parseArgs({ options: { target: { type: "string" } } }).values.target);
  });
}

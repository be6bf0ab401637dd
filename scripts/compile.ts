// Usage: deno task compile [--target TRIPLE]
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { PROGRAM } from "../lib/base/names.ts";
import { bundle, FLAGS } from "./bundle.ts";
import { condaPackage, ROOT, run, runScript } from "./support.ts";

/** The newest Deno whose own executable can serve as the runtime of a compiled program. */
const FALLBACK = "1.41.0";

export class NoRuntime extends Error {}

/** Compiles this project to `dist/`, and returns the binary's path. */
export async function compileProgram(target?: string): Promise<string> {
  const ending = (target ?? Deno.build.target).includes("windows") ? ".exe" : "";
  const output = join(ROOT, "dist", `${PROGRAM}${target ? `-${target}` : ""}${ending}`);
  await Deno.mkdir(join(ROOT, "dist"), { recursive: true });
  const runtime = await compile(join(ROOT, "main.ts"), output, target);
  console.log(`Compiled ${output} on Deno ${runtime}`);
  return output;
}

/** Bundles the module `entry` and compiles it to `output`. Returns the runtime's version. */
export async function compile(
  entry: string,
  output: string,
  target = Deno.build.target,
): Promise<string> {
  const folder = await Deno.makeTempDir();
  const args = [...FLAGS, "--output", resolve(output), join(folder, "main.js")];
  try {
    await bundle(entry, folder);
    // The code cache would be kept under a guessable name in the shared temp folder.
    await run([Deno.execPath(), "compile", "--no-code-cache", "--target", target, ...args], {
      cwd: folder,
    });
    return Deno.version.deno;
  } catch (error) {
    const lacksRuntime = /denort|dl\.deno\.land/.test(String(error));
    if (!lacksRuntime || target !== Deno.build.target) throw error;
    const deno = await fallbackDeno();
    await run([deno, "compile", "--unstable-fs", ...args], {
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

async function fallbackDeno(): Promise<string> {
  const folder = await condaPackage("deno", FALLBACK).catch((error) => {
    throw new NoRuntime(
      "Cannot compile without a runtime. Either let Deno reach dl.deno.land, " +
        `or put micromamba on PATH with access to conda-forge.\n${error.message}`,
    );
  });
  console.error(`Deno's runtime cannot be downloaded; using Deno ${FALLBACK} from conda-forge.`);
  return join(folder, "bin/deno");
}

if (import.meta.main) {
  await runScript(async () => {
    await compileProgram(parseArgs({ options: { target: { type: "string" } } }).values.target);
  });
}

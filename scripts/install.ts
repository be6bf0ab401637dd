// Usage: deno task install
import { delimiter, dirname, join, resolve } from "node:path";
import { PROGRAM } from "../lib/base/names.ts";
import { fill, quoteSh } from "../lib/edit/shell.ts";
import { refuseOthersHome } from "../lib/system/access.ts";
import { discard, stat } from "../lib/system/files.ts";
import { WINDOWS } from "../lib/system/io.ts";
import { thisMachine } from "../lib/system/places.ts";
import { bundle, FLAGS } from "./bundle.ts";
import { compileProgram, NoRuntime } from "./compile.ts";
import { ROOT, runScript } from "./support.ts";
import batch from "../shims/launcher.cmd" with { type: "text" };
import posix from "../shims/launcher.sh" with { type: "text" };

/** Where the two ways to install put their files. But on Windows, the command is the same file. */
interface Places {
  binary: string;
  launcher: string;
  /** The folder of the bundle and its Deno. */
  library: string;
}

await runScript(async () => {
  const { home, env } = thisMachine();
  refuseOthersHome(home);
  const folder = join(home, ".local", "bin");
  const command = await install({
    binary: join(folder, WINDOWS ? `${PROGRAM}.exe` : PROGRAM),
    launcher: join(folder, WINDOWS ? `${PROGRAM}.cmd` : PROGRAM),
    library: join(home, ".local", "lib", PROGRAM),
  });
  console.log(`Installed ${command}\n`);

  const { code } = await new Deno.Command(command, { args: ["sync"] }).spawn().status;
  if (!env("PATH")?.split(delimiter).some((entry) => resolve(entry) === folder)) {
    console.log(
      `\n${folder} is not on PATH. The hook works without that; add it to type the command.`,
    );
  }
  return code;
});

/** Installs the binary or else the bundle, removes the other, and returns the command's path. */
async function install(places: Places): Promise<string> {
  const { binary, launcher, library } = places;
  try {
    const built = await compileProgram();
    await put(binary, (path) => Deno.copyFile(built, path));
    if (launcher !== binary) discard(launcher);
    discard(library, true);
    return binary;
  } catch (error) {
    if (!(error instanceof NoRuntime)) throw error;
    console.log(
      `No runtime to compile with: installing the bundle and a copy of Deno in ${library}`,
    );
    await put(library, writeLibrary);
    await put(launcher, (path) => Deno.writeTextFile(path, launcherText(places), { mode: 0o755 }));
    if (binary !== launcher) discard(binary);
    return launcher;
  }
}

async function writeLibrary(folder: string): Promise<void> {
  await Deno.mkdir(folder);
  await bundle(join(ROOT, "main.ts"), folder);
  // Without this, a package.json in a folder above would decide how the bundle is read.
  await Deno.writeTextFile(join(folder, "package.json"), '{ "type": "module" }\n');
  await Deno.copyFile(Deno.execPath(), join(folder, WINDOWS ? "deno.exe" : "deno"));
}

function launcherText({ launcher, library }: Places): string {
  const flags = ["--quiet", "--no-npm", "--no-remote", "--no-code-cache", ...FLAGS];
  return fill(WINDOWS ? batch : posix, {
    FLAGS: flags.join(" "),
    LAUNCHER: quoteSh(launcher),
    LIBRARY: quoteSh(library),
  });
}

/**
 * Has `write` make a file or folder aside, so that a hook that fires meanwhile never runs half of
 * one.
 */
async function put(path: string, write: (staged: string) => Promise<void>): Promise<void> {
  const [staged, old] = ["new", "old"].map((age) => `${path}.${Deno.pid}.${age}`);
  await Deno.mkdir(dirname(path), { recursive: true });
  try {
    await write(staged);
    // A rename replaces a file, but no folder.
    if (stat(path)?.isDirectory) await Deno.rename(path, old);
    await Deno.rename(staged, path);
    discard(old, true);
  } catch (error) {
    if (stat(old)) await Deno.rename(old, path);
    throw error;
  } finally {
    discard(staged, true);
  }
}

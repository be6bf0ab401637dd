// Usage: deno task install
import { basename, delimiter, join, resolve } from "node:path";
import { refuseOthersHome } from "../lib/system/access.ts";
import { discard } from "../lib/system/files.ts";
import { thisMachine } from "../lib/system/places.ts";
import { compileProgram } from "./compile.ts";
import { runScript } from "./support.ts";

await runScript(async () => {
  const { home, env } = thisMachine();
  refuseOthersHome(home);
  const built = await compileProgram();
  const folder = join(home, ".local", "bin");
  const binary = join(folder, basename(built));

  // A hook that fires meanwhile runs the old binary or the new one, never half of one.
  const staged = `${binary}.${Deno.pid}.tmp`;
  await Deno.mkdir(folder, { recursive: true });
  try {
    await Deno.copyFile(built, staged);
    await Deno.rename(staged, binary);
  } finally {
    discard(staged);
  }
  console.log(`Installed ${binary}\n`);

  const { code } = await new Deno.Command(binary, { args: ["sync"] }).spawn().status;
  if (!env("PATH")?.split(delimiter).some((entry) => resolve(entry) === folder)) {
    console.log(
      `\n${folder} is not on PATH. The hook works without that; add it to type the command.`,
    );
  }
  return code;
});

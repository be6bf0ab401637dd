import { runHook } from "./lib/hook/run.ts";

const [command, ...rest] = Deno.args;

if (command === "hook" && !rest.includes("--help") && !rest.includes("-h")) {
  Deno.exit(await runHook(rest));
}

// Loaded on demand: the hook runs after every write and must not pay for the installer's libraries.
const { runCli } = await import("./lib/cli/run.ts");
Deno.exit(await runCli(Deno.args));

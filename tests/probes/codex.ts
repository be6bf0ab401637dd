// What a user does in Codex's own screens, done through its `app-server`.
import { spawn } from "node:child_process";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { stringify as toToml } from "smol-toml";
import { run } from "../../scripts/support.ts";
import type { Stage } from "./recipes.ts";

// deno-lint-ignore no-explicit-any
type Json = any;

/** Sends one request. Returns its result or, with `until`, the first notification of that name. */
async function ask(
  { program, env }: Stage,
  method: string,
  params: Json,
  until?: string,
): Promise<Json> {
  const child = spawn(program, ["app-server"], {
    env,
    stdio: ["pipe", "pipe", "ignore"],
    timeout: 30_000,
  });
  const clientInfo = { name: "probe", version: "1" };
  const messages = [
    { id: 1, method: "initialize", params: { clientInfo } },
    { method: "initialized" },
    { id: 2, method, params },
  ];
  child.stdin.write(messages.map((message) => `${JSON.stringify(message)}\n`).join(""));
  for await (const line of createInterface(child.stdout)) {
    const message = JSON.parse(line);
    if (message.error) throw new Error(line);
    if (until ? message.method !== until : message.id !== 2) continue;
    child.stdin.end();
    return message.result ?? message.params;
  }
  throw new Error(`codex app-server did not answer ${method}`);
}

async function listHooks(stage: Stage): Promise<Json[]> {
  return (await ask(stage, "hooks/list", { cwds: [stage.env.HOME] })).data[0].hooks;
}

/** Does what "Trust all" does, with Codex's own keys and hashes, so that ours get checked. */
export async function approveCodexHooks(stage: Stage): Promise<void> {
  const state = Object.fromEntries(
    (await listHooks(stage)).map(({ key, currentHash }) => [key, { trusted_hash: currentHash }]),
  );
  Deno.writeTextFileSync(join(stage.folder, "config.toml"), `\n${toToml({ hooks: { state } })}`, {
    append: true,
  });
}

/** Installs for Claude Code and imports its settings. Returns a fault if nothing was imported. */
export async function importFromClaude(stage: Stage, binary: string): Promise<string | null> {
  // A hook of the user's shows that the import ran.
  const hooks = { Stop: [{ hooks: [{ type: "command", command: "true mine" }] }] };
  stage.write("../.claude/settings.json", { hooks });
  await run([binary, "sync", "--client=claude"], { env: stage.env, clearEnv: true });

  const { items } = await ask(stage, "externalAgentConfig/detect", { includeHome: true });
  const done = "externalAgentConfig/import/completed";
  await ask(stage, "externalAgentConfig/import", { migrationItems: items }, done);
  const isImported = (await listHooks(stage)).some(({ command }) => command === "true mine");
  return isImported ? null : "Codex imported no hook at all";
}

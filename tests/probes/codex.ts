import { spawn } from "node:child_process";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { stringify as toToml } from "smol-toml";
import type { Stage } from "./recipes.ts";

/** The hooks that Codex sees, by its own account. */
export async function listCodexHooks(
  { program, env }: Pick<Stage, "program" | "env">,
): Promise<{ key: string; currentHash: string }[]> {
  const child = spawn(program, ["app-server"], {
    env,
    stdio: ["pipe", "pipe", "ignore"],
    timeout: 30_000,
  });
  const messages = [
    { id: 1, method: "initialize", params: { clientInfo: { name: "probe", version: "1" } } },
    { method: "initialized" },
    { id: 2, method: "hooks/list", params: { cwds: [env.HOME] } },
  ];
  child.stdin.write(messages.map((message) => `${JSON.stringify(message)}\n`).join(""));
  for await (const line of createInterface(child.stdout)) {
    const { id, result } = JSON.parse(line);
    if (id !== 2) continue;
    child.stdin.end();
    return result.data[0].hooks;
  }
  throw new Error("codex app-server did not list its hooks");
}

/** Does what "Trust all" does, with Codex's own keys and hashes, so that ours get checked. */
export async function approveCodexHooks(stage: Stage): Promise<void> {
  const hooks = await listCodexHooks(stage);
  const state = Object.fromEntries(
    hooks.map(({ key, currentHash }) => [key, { trusted_hash: currentHash }]),
  );
  Deno.writeTextFileSync(join(stage.folder, "config.toml"), `\n${toToml({ hooks: { state } })}`, {
    append: true,
  });
}

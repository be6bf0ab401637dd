import { PROGRAM } from "../artifacts/artifact.ts";
import type { Setup } from "../artifacts/shim.ts";
import { CHANNELS } from "../hook/channels.ts";
import { composeMessage } from "../hook/message.ts";
import { WRITE_TOOLS } from "../hook/tools.ts";
import type { Client } from "../providers/client.ts";
import { attempt } from "./machine.ts";
import type { Problem } from "./plan.ts";
import { type Outcome, runBounded } from "./process.ts";
import { registered, type Target } from "./targets.ts";

const [TOOL] = WRITE_TOOLS;
const NAME = `mcp__cartographer__${TOOL}`;
const FINDING = { check: "orphan", path: "sample.md", message: "no inbound links", severity: "" };
const PAYLOAD = JSON.stringify({
  tool_name: NAME,
  tool_response: [{ type: "text", text: JSON.stringify({ findings: [FINDING] }) }],
});

/** Makes a test that calls a client's hook as the client would. Equal commands run only once. */
export function selfTester(setup: Setup): (client: Client, hook: Target) => Promise<Problem[]> {
  const runs = new Map<string, Promise<Outcome | undefined>>();
  const fix = `Run \`${PROGRAM} sync\`.`;

  return async ({ hook }, target) => {
    const channel = hook.kind === "command" ? hook.channel : "stderr";
    const [handler] = registered(target);
    let command = [setup.shim, "--channel", channel];
    if (hook.kind === "command") {
      if (!handler) return [];
      const { matcher = "" } = handler;
      if (matcher !== "*" && !attempt(() => new RegExp(String(matcher)).test(NAME))) {
        return [{ message: `${target.path}: the hook's matcher misses ${TOOL}`, fix }];
      }
      // The `bash` on a Windows PATH is often WSL's, not the client's: there the shim is run alone.
      if (!setup.windows) command = ["/bin/sh", "-c", handler.command];
      else if (hook.windows.shell === "powershell") {
        command = ["powershell", "-NoProfile", "-Command", handler.command];
      }
    }
    const key = command.join("\0");
    if (!runs.has(key)) runs.set(key, runBounded(command, { input: PAYLOAD }));
    const outcome = await runs.get(key);

    const { stream, text, code } = CHANNELS[channel](composeMessage(TOOL, [FINDING], true));
    if (outcome?.code === code && outcome[stream] === text) return [];
    const message = "the hook gave no proper answer to a sample write: " +
      `the shim ${setup.shim}, or the binary that it calls, is missing, damaged or of another version`;
    return [{ message, fix }];
  };
}

import { basename } from "node:path";
import { PROGRAM } from "../base/names.ts";
import { CHANNELS } from "../clients/channels.ts";
import type { Client } from "../clients/client.ts";
import { command } from "../clients/command.ts";
import { decide, type Noted } from "../hook/decide.ts";
import { WRITE_TOOLS } from "../note/tools.ts";
import type { Issue } from "../sync/step.ts";
import { stat } from "../system/files.ts";
import { type Machine, shimPath } from "../system/places.ts";
import { accountShell, runBounded } from "../system/process.ts";
import { findPrograms } from "../system/programs.ts";

const FINDINGS = [{ check: "trial run", path: "sample.md", message: "no inbound links" }];
const PAYLOAD = JSON.stringify({
  tool_name: `mcp__cartographer__${WRITE_TOOLS[0]}`,
  tool_response: [{ type: "text", text: JSON.stringify({ findings: FINDINGS }) }],
});

/**
 * Makes a test that runs a client's command, as we would write it, in that client's shell. Each
 * shell is tried once: what else differs between the commands is only our own arguments.
 */
export function trialRunner(machine: Machine): (client: Client) => Promise<Issue[]> {
  const runs = new Map<string, Promise<Issue[]>>();
  return (client) => {
    const shell = shellOf(client, machine);
    const name = basename(shell);
    if (!runs.has(name)) runs.set(name, trial(client, shell, machine));
    return runs.get(name)!;
  };
}

function shellOf({ hook }: Client, machine: Machine): string {
  if (machine.os === "windows") {
    return hook.kind === "command" && hook.windows.shell === "powershell" ? "powershell" : "";
  }
  if (hook.kind === "plugin" || hook.posix.shell === "sh") return "/bin/sh";
  const account = hook.posix.shell === "account" ? accountShell() : "";
  // The client passes over a shell that it does not know.
  if (/\/(z|ba)?sh$/.test(account)) return account;
  const [bash = "/bin/sh"] = findPrograms("bash", machine, ["/bin"]);
  return bash;
}

async function trial({ id, hook }: Client, shell: string, machine: Machine): Promise<Issue[]> {
  const shim = shimPath(machine);
  const fix = `Run \`${PROGRAM} sync\`.`;
  if (!stat(shim)) {
    return [{
      code: "missing",
      effect: "silences",
      path: shim,
      message: `${shim}: the shim is missing`,
      fix,
    }];
  }
  const channel = hook.kind === "command" ? hook.channel : "stderr";
  // The `bash` on a Windows PATH is often WSL's, not the client's: there the shim is run alone.
  const words = !shell
    ? [shim, "--channel", channel]
    : shell === "powershell"
    ? [shell, "-NoProfile", "-Command", command(id, channel, shell)]
    : [shell, "-c", command(id, channel, "sh")];
  const outcome = await runBounded(words, {
    input: PAYLOAD,
    env: { CARTOGRAPHER_FINDINGS_TRIAL: "1" },
  });

  const decision = decide(PAYLOAD, { extraTools: [], mute: [] }, () => undefined);
  const { stdout, stderr, code } = CHANNELS[channel](decision as Noted);
  const stream = stderr ? "stderr" : "stdout";
  const text = stderr || stdout;
  const printed = outcome?.code === code ? outcome[stream] : "";
  if (printed === text || stream === "stderr" && printed.includes(text)) return [];
  if (printed.includes(text)) {
    const file = shell.endsWith("zsh") ? "~/.zshenv" : "the file that BASH_ENV or ENV names";
    const message =
      `${shell} prints text of its own before the hook's answer, which the client then cannot read`;
    return [{
      code: "noisy-shell",
      effect: "silences",
      message,
      fix: `Make ${file} print nothing.`,
    }];
  }
  const message = "the hook gave no proper answer to a sample write: " +
    "the binary is missing or of another version, or the shim is damaged";
  return [{
    code: "trial",
    effect: "silences",
    path: shim,
    message,
    fix,
  }];
}

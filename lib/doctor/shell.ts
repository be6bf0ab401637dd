// The shell in which a client runs its hook on this machine.
import type { Client, Syntax } from "../clients/client.ts";
import type { Machine } from "../system/places.ts";
import { accountShell } from "../system/process.ts";
import { findPrograms } from "../system/programs.ts";

export interface Shell {
  /** Its path or, if it was not found, its name. */
  program: string;
  /** The arguments that come before a command. */
  flags: string[];
  syntax: Syntax;
}

export function shellOf({ hook }: Client, machine: Machine): Shell {
  if (machine.os !== "windows") {
    const kind = hook.kind === "command" ? hook.posix.shell : "sh";
    return { program: posixShell(kind, machine), flags: ["-c"], syntax: "sh" };
  }
  if (hook.kind === "plugin" || hook.windows.shell === "cmd") {
    const program = machine.env("ComSpec") ?? "cmd.exe";
    return { program, flags: ["/d", "/s", "/c"], syntax: "cmd" };
  }
  const [program = "powershell"] = ["pwsh", "powershell"].flatMap((name) =>
    findPrograms(name, machine)
  );
  return { program, flags: ["-NoProfile", "-NonInteractive", "-Command"], syntax: "powershell" };
}

function posixShell(kind: "sh" | "bash" | "account", machine: Machine): string {
  if (kind === "sh") return "/bin/sh";
  const bash = findPrograms("bash", machine, ["/bin"]).at(0);
  if (kind === "bash") return bash ?? "bash";
  // The client passes over a shell that it does not know.
  const account = accountShell();
  return /\/(z|ba)?sh$/.test(account) ? account : bash ?? "/bin/sh";
}

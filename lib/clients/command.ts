// The commands that clients run: what we write, and how we know one of ours again.
import { PROGRAM, SHIM_NAME } from "../edit/edit.ts";
import type { Channel } from "./channels.ts";
import type { CommandHook, Shell } from "./client.ts";

/** Clients expand `$NAME` in their settings, each in its own way, but leave `~` to the shell. */
const SHIM = `~/.local/share/${PROGRAM}/${SHIM_NAME}.sh`;
const WINDOWS_SHIM = `${PROGRAM}/${SHIM_NAME}.cmd`;

/**
 * The command for one client. It is the same on every machine of a platform, and succeeds where
 * the shim is absent. `windows` is the shell that runs it there.
 */
export function command(id: string, channel: Channel, windows?: Shell): string {
  const args = `--client ${id}${channel === "stderr" ? "" : ` --channel ${channel}`}`;
  if (windows === "powershell") {
    const folder = "[Environment]::GetEnvironmentVariable('LOCALAPPDATA')";
    return `try { & (Join-Path (${folder}) '${WINDOWS_SHIM}') ${args} } catch {}; exit 0`;
  }
  const path = windows ? `"$(printenv LOCALAPPDATA)/${WINDOWS_SHIM}"` : SHIM;
  // Where the exit code is not the channel, some clients take a failed hook for a failed write.
  // Through `sh`, the shim also runs from a `noexec` mount.
  if (channel !== "stderr") {
    return `${windows ? "" : "/bin/sh "}${path} ${args} 2>/dev/null || true`;
  }
  // The client has just started a `sh`, and reading the shim into that one spares a second.
  return `f=${path}; ${
    windows ? `[ ! -r "$f" ] || "$f" ${args}` : `set -- ${args}; [ ! -r "$f" ] || . "$f"`
  }`;
}

/** The handler of a client's entry. Where it has a field for each platform, both are set. */
export function handlerFor(
  id: string,
  hook: CommandHook,
  onWindows: boolean,
): Record<string, unknown> {
  const { channel, field = "command", fields, windows } = hook;
  const [posix, other] = [undefined, windows.shell].map((shell) => command(id, channel, shell));
  if (windows.field) return { type: "command", [field]: posix, [windows.field]: other, ...fields };
  return {
    type: "command",
    [field]: onWindows ? other : posix,
    ...fields,
    ...onWindows && windows.fields,
  };
}

// Release 0.1 spelt the shim's absolute path, in single quotes for sh or for PowerShell.
const FILE = `/${SHIM_NAME}\\.(?:sh|cmd)'`;
const SH_PATH = `'(?:[^']|'\\\\['\\\\$]')*${FILE}`;
const POWERSHELL_PATH = `\\(?'(?:[^']|''|'\\+')*${FILE}\\)?`;
const EARLIER = new RegExp(
  `^(?:${SH_PATH}(?: --channel \\w+ \\|\\| true)?|& ${POWERSHELL_PATH} --channel \\w+; exit 0)$`,
);

/** Whether all of `text` is a command that a release of ours writes. */
export function isOurCommand(text: string): boolean {
  if (text.length > 5000 || !text.includes(SHIM_NAME)) return false;
  const [, id, channel = "stderr"] = /--client ([\w-]+)(?: --channel (\w+))?/.exec(text) ?? [];
  return EARLIER.test(text) || ([undefined, "bash", "powershell"] as const)
    .some((shell) => text === command(id, channel as Channel, shell));
}

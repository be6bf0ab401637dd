import { win32 } from "node:path";
import batch from "../../shims/cartographer-write-findings.cmd" with { type: "text" };
import posix from "../../shims/cartographer-write-findings.sh" with { type: "text" };
import { MAX_BYTES } from "../hook/stdio.ts";
import { toolMatcher } from "../hook/tools.ts";
import type { CommandHook } from "../providers/client.ts";
import type { Artifact } from "./artifact.ts";
import type { Registration } from "./hook_list.ts";
import { fill, quoteBatch, quotePowerShell, quoteSh } from "./quote.ts";

/** What goes into the shim, the matchers and the plugins. */
export interface Setup {
  windows: boolean;
  /** The shim's path. */
  shim: string;
  /** The command that starts this program. Its last word is the program's file. */
  program: string[];
  extraTools: string[];
}

/** The shim. Its folder is ours alone, so whatever stands there is repaired. */
export function shimFile({ windows, shim, program, extraTools }: Setup): Artifact {
  const quote = windows ? quoteBatch : quoteSh;
  const command = program.map(windows ? (word) => asciiWord(word, shim) : quote);
  const content = fill(windows ? batch : posix, {
    PROGRAM: command.at(-1)!,
    COMMAND: command.join(" "),
    ARGUMENTS: ["hook write-findings", ...extraTools.map((tool) => quote(`--tool=${tool}`))].join(
      " ",
    ),
    MAX_BYTES: String(MAX_BYTES),
  });
  return {
    dropIn: true,
    executable: !windows,
    ours: (text) => text,
    add: () => content,
    remove: ({ text, linked }) => linked ? text : undefined,
  };
}

/**
 * cmd.exe reads a batch file in the console's code page, so only ASCII is safe. The way from the
 * shim's folder passes by a user name that is not; any other such path is left to PATH.
 */
function asciiWord(word: string, shim: string): string {
  const isAscii = (text: string): boolean => /^[ -~]*$/.test(text);
  if (isAscii(word)) return quoteBatch(word);
  const way = win32.relative(win32.dirname(shim), word);
  return `"%~dp0${quoteBatch(isAscii(way) ? way : "not-ascii").slice(1)}`;
}

/** The entry that makes a client call the shim. */
export function registration(hook: CommandHook, setup: Setup): Registration {
  const shell = setup.windows ? hook.windows.shell : "bash";
  const path = setup.windows ? setup.shim.replaceAll("\\", "/") : setup.shim;
  const call = shell === "bash" ? quoteSh(path) : `& ${quotePowerShell(path)}`;
  // Where the exit code is not the channel, some clients take a failed hook for a failed write.
  const command = hook.channel === "stderr"
    ? call + (shell === "bash" ? "" : "; exit $LASTEXITCODE")
    : `${call} --channel ${hook.channel}${shell === "bash" ? " || true" : "; exit 0"}`;
  return {
    matcher: toolMatcher(setup.extraTools),
    handler: {
      type: "command",
      [hook.dropIn ? shell : "command"]: command,
      ...hook.fields,
      ...setup.windows && hook.windows.fields,
    },
  };
}

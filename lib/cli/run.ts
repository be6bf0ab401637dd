import { PROGRAM, VERSION } from "../base/names.ts";
import { DEFAULTS, loadConfig } from "../config/load.ts";
import { apply } from "../sync/apply.ts";
import { plan } from "../sync/plan.ts";
import { select } from "../sync/select.ts";
import { refuseOthersHome } from "../system/access.ts";
import { print } from "../system/io.ts";
import { thisMachine } from "../system/places.ts";
import { ownProgram } from "../system/programs.ts";
import { type Arguments, helpText, parseArguments, UsageError } from "./arguments.ts";
import { declarations, renderDeclarations } from "./clients.ts";
import { explain } from "./explain.ts";
import { renderReport } from "./render.ts";
import { report } from "./report.ts";
import { wrap } from "./text.ts";

const EXIT_USAGE = 64;

/** Runs any command but the hook, and returns the exit code. */
export async function runCli(words: string[]): Promise<number> {
  // Looking for files that are not there throws by the hundred, and no stack is ever printed.
  Error.stackTraceLimit = 0;
  try {
    const args = parseArguments(words);
    const [text, data, ok = true] = await run(args);
    say("stdout", args.json && data ? JSON.stringify(data, null, 2) : text);
    return ok ? 0 : 1;
  } catch (error) {
    const isUsage = error instanceof UsageError;
    const hint = isUsage ? `\nSee \`${PROGRAM} --help\`.` : "";
    say("stderr", wrap(`${PROGRAM}: ${(error as Error).message}${hint}`, 2));
    return isUsage ? EXIT_USAGE : 1;
  }
}

function say(stream: "stdout" | "stderr", text: string): void {
  try {
    print(stream, `${text}\n`);
  } catch {
    // A reader that has left, such as `head`, is no reason to fail.
  }
}

async function run(args: Arguments): Promise<[text: string, data?: unknown, ok?: boolean]> {
  const { command, named, dryRun } = args;
  if (args.help) return [helpText(command)];
  if (args.version) return [`${PROGRAM} ${VERSION}`];
  if (command === "clients") return [renderDeclarations(), declarations()];

  const machine = thisMachine();
  if (command === "sync") refuseOthersHome(machine.home);
  // A broken config must not stand between a user and uninstalling.
  const config = command === "uninstall"
    ? { ...DEFAULTS, enabled: false }
    : await loadConfig(machine);
  if (command === "explain") return explain(args.file, config);

  const isStatus = command === "status";
  const choices = await select({ machine, config, named }, isStatus);
  const intent = {
    machine,
    config,
    named,
    sites: choices.flatMap(({ sites }) => sites),
    program: ownProgram(machine),
  };
  const planned = plan(intent);
  const { done, last = planned } = isStatus || dryRun ? {} : apply(intent, planned);
  const result = await report(intent, choices, last, { done, isStatus });
  return [renderReport(result, args, machine.home), result, result.ok];
}

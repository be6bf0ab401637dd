import project from "../../deno.json" with { type: "json" };
import { PROGRAM } from "../artifacts/artifact.ts";
import { writeAll } from "../hook/stdio.ts";
import { DEFAULTS, loadConfig } from "../provision/config.ts";
import { attempt, thisMachine } from "../provision/machine.ts";
import { carryOut, survey } from "../provision/provision.ts";
import { report } from "../provision/report.ts";
import { type Arguments, helpText, parseArguments, UsageError } from "./arguments.ts";
import { declarations, renderDeclarations } from "./clients.ts";
import { renderReport } from "./render.ts";

const EXIT_USAGE = 64;

/** Runs any command but the hook, and returns the exit code. */
export async function runCli(args: string[]): Promise<number> {
  // A reader that has left, such as `head`, is no reason to fail.
  const print = (stream: "stdout" | "stderr", text: string): void =>
    attempt(() => writeAll(Deno[stream], `${text}\n`));
  try {
    const { text, ok = true } = await run(parseArguments(args));
    print("stdout", text);
    return ok ? 0 : 1;
  } catch (error) {
    print("stderr", `${PROGRAM}: ${(error as Error).message}`);
    if (!(error instanceof UsageError)) return 1;
    print("stderr", `See \`${PROGRAM} --help\`.`);
    return EXIT_USAGE;
  }
}

async function run(args: Arguments): Promise<{ text: string; ok?: boolean }> {
  const { command, selected, dryRun, json } = args;
  const toJson = (value: unknown): string => JSON.stringify(value, null, 2);
  if (args.help) return { text: helpText(command) };
  if (args.version) return { text: `${PROGRAM} ${project.version}` };
  if (command === "clients") return { text: json ? toJson(declarations()) : renderDeclarations() };

  const machine = thisMachine();
  // A broken config must not stand between a user and uninstalling.
  const config = command === "uninstall"
    ? { ...DEFAULTS, enabled: false }
    : await loadConfig(machine);
  const mode = command === "status" ? "tried" : dryRun ? "planned" : "done";
  const planned = await survey({ machine, config, selected, allVersions: mode === "tried" });
  const result = await report(mode === "done" ? carryOut(planned) : planned, mode);
  return { text: json ? toJson(result) : renderReport(result, args, machine.home), ok: result.ok };
}

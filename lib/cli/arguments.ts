// The command line.
import { Command, InvalidArgumentError } from "commander";
import { PROGRAM, VERSION } from "../base/names.ts";
import { CHANNELS } from "../clients/channels.ts";
import type { Client } from "../clients/client.ts";
import { CLIENTS } from "../clients/declarations.ts";
import { noSuchClient } from "../config/suggest.ts";
import { listClients } from "./clients.ts";
import { status, sync, uninstall } from "./commands.ts";
import { explain } from "./explain.ts";
import { type Output, say, wrap } from "./text.ts";

export { CommanderError } from "commander";

/** Takes a command's output, and whether `--json` was given. */
export type Finish = (output: Output, options: { json?: boolean }) => void;

const DRY_RUN = ["--dry-run", "Show the changes and write nothing"] as const;
const JSON_OUTPUT = ["--json", "Print JSON"] as const;
const CLIENT = "--client <id>";
const ONLY_CLIENT = "Only this client; may be repeated";

/** Its `parseAsync` throws a `CommanderError` after help, the version or a usage error. */
export function commandLine(finish: Finish): Command {
  const program = new Command(PROGRAM)
    .description("Makes the lint findings of Cartographer writes reach your coding agent's model.")
    .version(`${PROGRAM} ${VERSION}`, "-V, --version", "Print the version")
    .helpOption("-h, --help", "Describe the program, or a command")
    .helpCommand("help [command]", "The same as --help")
    .showHelpAfterError(`See \`${PROGRAM} --help\`.`)
    .configureHelp({ helpWidth: 80 })
    .configureOutput({
      writeOut: (text) => say("stdout", text),
      writeErr: (text) => say("stderr", text),
      outputError: (text, write) => write(wrap(text.replace(/^error/, PROGRAM), 2)),
    })
    .exitOverride();
  addInstaller(program, finish);
  addReaders(program, finish);
  addHook(program);
  return program;
}

function addInstaller(program: Command, finish: Finish): void {
  add(
    program,
    "sync",
    "Install, repair and prune the hook in every client found",
    "0, or 1 if any client failed",
  )
    .option(CLIENT, "Only this client, found or not; may be repeated", addClient)
    .option(...DRY_RUN)
    .option(...JSON_OUTPUT)
    .action(async (options) => finish(await sync(options), options));
  add(
    program,
    "status",
    "Show each client's state, and how to fix it",
    "0, or 1 if something needs attention",
  )
    .option(CLIENT, ONLY_CLIENT, addClient)
    .option(...JSON_OUTPUT)
    .action(async (options) => finish(await status(options), options));
  add(program, "uninstall", "Remove what sync wrote", "0, or 1 if any client failed")
    .option(CLIENT, ONLY_CLIENT, addClient)
    .option(...DRY_RUN)
    .action(async (options) => finish(await uninstall(options), options));
  // The nearest command by its letters would be the opposite one.
  program.command("install", { hidden: true }).allowUnknownOption().allowExcessArguments()
    .action(() => program.error("error: unknown command 'install'\n(Did you mean sync?)"));
}

function addReaders(program: Command, finish: Finish): void {
  add(program, "clients", "List the clients served, and those that are not", "0")
    .option(...JSON_OUTPUT)
    .action((options) => finish(listClients(), options));
  add(
    program,
    "explain",
    "Say what the hook would do with a payload",
    "0, or 1 if the file cannot be opened",
  )
    .argument("[file]", "The payload; by default, standard input")
    .option(...JSON_OUTPUT)
    .action(async (file, options) => finish(await explain(file), options));
}

/** For its help alone. `main.ts` starts the hook without loading any of this. */
function addHook(program: Command): void {
  add(
    program,
    "hook",
    "Answer one payload on stdin; clients call this",
    "2 for a note on stderr, else 0",
  )
    .argument("<name>", "Always write-findings")
    .option("--channel <channel>", `How to answer: ${Object.keys(CHANNELS).join(", ")}`)
    .option("--tool <name>", "One more tool whose response has findings; may be repeated")
    .option("--mute <check>", "A check to leave out, in lower case; may be repeated")
    .option("--log <folder>", "Add a line to log.jsonl there")
    .option(CLIENT, "The client to name in that line")
    .action(() => program.error("error: hook has to be the first argument"));
}

function add(program: Command, name: string, description: string, exitCodes: string): Command {
  return program.command(name).description(description).addHelpText(
    "after",
    `\nExit code: ${exitCodes}.`,
  );
}

function addClient(typed: string, earlier: Client[] = []): Client[] {
  const client = CLIENTS.find(({ id }) => id === typed);
  if (!client) throw new InvalidArgumentError(`There is ${noSuchClient(typed)}`);
  return [...earlier, client];
}

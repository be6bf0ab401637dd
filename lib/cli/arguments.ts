import { parseArgs } from "node:util";
import { PROGRAM } from "../base/names.ts";
import { CHANNELS } from "../clients/channels.ts";
import type { Client } from "../clients/client.ts";
import { CLIENTS } from "../clients/declarations.ts";
import { didYouMean, noSuchClient } from "../config/suggest.ts";

export class UsageError extends Error {}

const OPTIONS = {
  "client": { type: "string", multiple: true },
  "dry-run": { type: "boolean" },
  "json": { type: "boolean" },
  "help": { type: "boolean", short: "h" },
  "version": { type: "boolean", short: "V" },
} as const;

const CLIENT = ["--client ID", "Only this client; may be repeated"];
const DRY_RUN = ["--dry-run", "Show the changes and write nothing"];
const JSON_OUTPUT = ["--json", "Print JSON"];

const COMMANDS = {
  sync: {
    does: "Install, repair and prune the hook in every client found",
    options: [
      ["--client ID", "Only this client, found or not; may be repeated"],
      DRY_RUN,
      JSON_OUTPUT,
    ],
    exit: "0, or 1 if any client failed",
  },
  status: {
    does: "Say whether the hook fires in each client, and how to fix it",
    options: [CLIENT, JSON_OUTPUT],
    exit: "0, or 1 if something needs attention",
  },
  uninstall: {
    does: "Remove what sync wrote",
    options: [CLIENT, DRY_RUN],
    exit: "0, or 1 if any client failed",
  },
  clients: {
    does: "List the clients served, and those that are not",
    options: [JSON_OUTPUT],
    exit: "0",
  },
  explain: {
    does: "Say what the hook would do with a payload in FILE or on stdin",
    operand: "[FILE]",
    options: [JSON_OUTPUT],
    exit: "0, or 1 if the file cannot be opened",
  },
  hook: {
    does: "Answer one payload on stdin; clients call this through the shim",
    operand: "write-findings",
    options: [
      ["--channel C", `How to answer: ${Object.keys(CHANNELS).join(", ")}`],
      ["--tool NAME", "One more tool whose response has findings; may be repeated"],
      ["--mute CHECK", "A check to leave out, in lower case; may be repeated"],
      ["--log FOLDER", "Add a line to log.jsonl there"],
      ["--client ID", "The client to name in that line"],
    ],
    exit: "2 for feedback on the stderr channel, else 0",
  },
};

export type Command = keyof typeof COMMANDS;

export interface Arguments {
  command: Command | undefined;
  /** The clients given with `--client`. */
  named: Client[];
  /** The operand of `explain`. */
  file?: string;
  dryRun: boolean;
  json: boolean;
  help: boolean;
  version: boolean;
}

/** Reads the command line, or throws a `UsageError`. */
export function parseArguments(args: string[]): Arguments {
  const { values, positionals } = parseArgs({ args, options: OPTIONS, strict: false });
  const help = Boolean(values.help) || positionals[0] === "help" || args.length === 0;
  const [typed, ...operands] = positionals.slice(positionals[0] === "help" ? 1 : 0);
  const command = typed === undefined
    ? undefined
    : oneOf("command", typed, Object.keys(COMMANDS)) as Command;
  const version = Boolean(values.version);
  const file = command === "explain" ? operands.shift() : undefined;
  const named: Client[] = [];

  if (!help && !version) {
    if (!command) {
      throw new UsageError(`no command given. ${didYouMean("", Object.keys(COMMANDS))}`);
    }
    if (command === "hook") throw new UsageError("hook has to be the first argument.");
    const allowed = COMMANDS[command].options.map(([usage]) => usage.split(" ")[0]);
    for (const [name, given] of Object.entries(values)) {
      const option = oneOf(`${command} option`, `${name.length > 1 ? "--" : "-"}${name}`, allowed);
      for (const value of [given].flat()) {
        if (name === "client" && typeof value === "string") named.push(clientNamed(value));
        else if (name === "client") throw new UsageError(`${option} needs a client's id.`);
        else if (value !== true) throw new UsageError(`${option} takes no value.`);
      }
    }
    if (operands.length > 0) {
      throw new UsageError(`${command} takes no argument ${JSON.stringify(operands[0])}.`);
    }
  }
  return {
    command,
    named,
    file,
    dryRun: Boolean(values["dry-run"]),
    json: Boolean(values.json),
    help,
    version,
  };
}

function clientNamed(typed: string): Client {
  const client = CLIENTS.find(({ id }) => id === typed);
  if (!client) throw new UsageError(noSuchClient(typed));
  return client;
}

function oneOf(kind: string, typed: string, choices: string[]): string {
  if (choices.includes(typed)) return typed;
  throw new UsageError(`unknown ${kind} ${JSON.stringify(typed)}. ${didYouMean(typed, choices)}`);
}

export function helpText(command: Command | undefined): string {
  const list = (rows: string[][]): string =>
    rows.map(([name, text]) => `  ${name.padEnd(14)}${text}`).join("\n");
  if (!command) {
    return `Makes the lint findings of Cartographer writes reach your coding agent's model.

Usage: ${PROGRAM} COMMAND [OPTIONS]

${list(Object.entries(COMMANDS).map(([name, { does }]) => [name, does]))}

${list([["--help", "Describe the program, or a command"], ["--version", "Print the version"]])}`;
  }
  const { does, operand, options, exit } = { operand: "", ...COMMANDS[command] };
  return `${does}.

Usage: ${PROGRAM} ${`${command} ${operand}`.trim()} [OPTIONS]

${list(options)}

Exit code: ${exit}.`;
}

import { parseArgs } from "node:util";
import { PROGRAM } from "../artifacts/artifact.ts";
import { CHANNELS } from "../hook/channels.ts";
import type { Client } from "../providers/client.ts";
import { ABSENT, CLIENTS } from "../providers/clients.ts";
import { didYouMean } from "../suggest.ts";

export class UsageError extends Error {}

const OPTIONS = {
  "client": { type: "string", multiple: true },
  "dry-run": { type: "boolean" },
  "json": { type: "boolean" },
  "help": { type: "boolean", short: "h" },
  "version": { type: "boolean", short: "V" },
} as const;

const CLIENT = ["--client ID", "Only this client; may be repeated"];
const DRY_RUN = ["--dry-run", "Print a diff and write nothing"];
const JSON_OUTPUT = ["--json", "Print JSON"];

const COMMANDS = {
  sync: {
    does: "Install, repair and prune the hook in every client found",
    options: [CLIENT, DRY_RUN, JSON_OUTPUT],
    exit: "0, or 1 if any client failed",
  },
  status: {
    does: "Say whether the hook will fire in each client, and how to fix it",
    options: [JSON_OUTPUT],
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
  hook: {
    does: "Answer one payload on standard input; clients call this through the shim",
    options: [
      ["--channel C", `How to answer: ${Object.keys(CHANNELS).join(", ")}; stderr by default`],
      ["--tool NAME", "One more tool whose response has findings; may be repeated"],
    ],
    exit: "2 for feedback on the stderr channel, else 0",
  },
};

export type Command = keyof typeof COMMANDS;

export interface Arguments {
  command: Command | undefined;
  selected: Client[];
  /** Whether `selected` was named, not defaulted. */
  named: boolean;
  dryRun: boolean;
  json: boolean;
  help: boolean;
  version: boolean;
}

/** Reads the command line, or throws a `UsageError`. */
export function parseArguments(args: string[]): Arguments {
  const { values, positionals } = parseArgs({ args, options: OPTIONS, strict: false });
  const help = Boolean(values.help) || positionals[0] === "help" || args.length === 0;
  const [typed, extra] = positionals.slice(positionals[0] === "help" ? 1 : 0);
  const command = typed === undefined
    ? undefined
    : oneOf("command", typed, Object.keys(COMMANDS)) as Command;
  const version = Boolean(values.version);
  const ids: string[] = [];

  if (!help && !version) {
    if (!command) {
      throw new UsageError(`no command given. ${didYouMean("", Object.keys(COMMANDS))}`);
    }
    if (command === "hook") throw new UsageError("hook has to be the first argument.");
    const allowed = COMMANDS[command].options.map(([usage]) => usage.split(" ")[0]);
    for (const [name, given] of Object.entries(values)) {
      const option = oneOf(`${command} option`, `${name.length > 1 ? "--" : "-"}${name}`, allowed);
      for (const value of [given].flat()) {
        if (name === "client" && typeof value === "string") ids.push(clientId(value));
        else if (name === "client") throw new UsageError(`${option} needs a client's id.`);
        else if (value !== true) throw new UsageError(`${option} takes no value.`);
      }
    }
    if (extra !== undefined) {
      throw new UsageError(`${command} takes no argument ${JSON.stringify(extra)}.`);
    }
  }
  return {
    command,
    selected: CLIENTS.filter(({ id }) => ids.length === 0 || ids.includes(id)),
    named: ids.length > 0,
    dryRun: Boolean(values["dry-run"]),
    json: Boolean(values.json),
    help,
    version,
  };
}

function clientId(typed: string): string {
  const absent = ABSENT.find(({ id }) => id === typed);
  if (absent) throw new UsageError(`${absent.name} is not served: ${absent.reason}.`);
  return oneOf("client", typed, CLIENTS.map(({ id }) => id));
}

function oneOf(kind: string, typed: string, choices: string[]): string {
  if (choices.includes(typed)) return typed;
  throw new UsageError(`unknown ${kind} ${JSON.stringify(typed)}. ${didYouMean(typed, choices)}`);
}

export function helpText(command: Command | undefined): string {
  const list = (rows: string[][]): string =>
    rows.map(([name, text]) => `  ${name.padEnd(13)}${text}`).join("\n");
  if (!command) {
    return `Makes the lint findings of Cartographer writes reach your coding agent's model.

Usage: ${PROGRAM} COMMAND [OPTIONS]

${list(Object.entries(COMMANDS).map(([name, { does }]) => [name, does]))}

${list([["--help", "Describe the program, or a command"], ["--version", "Print the version"]])}`;
  }
  const { does, options, exit } = COMMANDS[command];
  return `${does}.

Usage: ${PROGRAM} ${command === "hook" ? "hook write-findings" : command} [OPTIONS]

${list(options)}

Exit code: ${exit}.`;
}

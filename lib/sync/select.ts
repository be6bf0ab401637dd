// Which clients are on the machine, in which folders, and which of those should have the hook.
import { basename, join } from "node:path";
import { CONFIG_FILE, SHIM_NAME } from "../base/names.ts";
import type { Client } from "../clients/client.ts";
import { CLIENTS } from "../clients/declarations.ts";
import type { Config } from "../config/load.ts";
import { handlersIn } from "../edit/hook_list.ts";
import { parseIfValid } from "../edit/json_text.ts";
import { listFolder, stat, textOf } from "../system/files.ts";
import { locate, type Machine, type Profile } from "../system/places.ts";
import { findPrograms } from "../system/programs.ts";
import { readLedger } from "./ledger.ts";
import { readVersion, versionFault } from "./version.ts";
import { holdsHook } from "./wants.ts";

/** What a command asks for. */
export interface Request {
  machine: Machine;
  config: Config;
  /** The clients given with `--client`. None means all. */
  named: Client[];
}

export type Verdict = "wanted" | "not found" | "off" | "other version" | "stands aside";

/** One profile, and what should become of it. `keep` is for a client that was not asked about. */
export interface Site extends Profile {
  goal: "add" | "remove" | "keep";
  /** Whether the folder is not the client's usual one. */
  moved: boolean;
}

export interface Choice {
  client: Client;
  selected: boolean;
  detected: boolean;
  program?: string;
  /** Undefined when it was not asked for or could not be read. */
  version?: string;
  verdict: Verdict;
  /** Why a detected or named client is not wanted. */
  reason?: string;
  sites: Site[];
}

/** Looks for every client. Versions are asked for side by side, and by default only if they decide. */
export function select(request: Request, allVersions: boolean): Promise<Choice[]> {
  const { machine, config, named } = request;
  const profiles = readLedger(machine)?.profiles ?? {};
  const versions = new Map<string | undefined, Promise<string | undefined>>();

  return Promise.all(CLIENTS.map(async (client) => {
    const selected = named.length === 0 || named.includes(client);
    const also = client.programFolder ? [locate(client.programFolder, machine)] : [];
    const [program] = findPrograms(client.program, machine, also);
    const decides = client.gated && config.enabled && config.clients[client.id] !== false;
    if (program && selected && (allVersions || decides) && !versions.has(program)) {
      versions.set(program, readVersion(program, client.scratch));
    }

    const current = locate(client.folder, machine);
    const usual = locate(client.folder.split("|").at(-1)!, machine);
    const folders = [...new Set([current, usual, ...profiles[client.id] ?? []])];
    // The usual folder, while a variable points elsewhere, is only kept up.
    const present = folders.filter((folder) =>
      folder === usual && folder !== current
        ? holdsHook({ client, folder }, machine)
        : folder === current && program || showsClient(client, folder)
    );
    const detected = present.length > 0;
    const version = await versions.get(program);
    // With the program out of sight, as under cron, no version speaks against what is installed.
    const installed = client.gated && !program
      ? present.filter((folder) => holdsHook({ client, folder }, machine))
      : [];
    const inUse = installed.length > 0
      ? installed
      : named.includes(client)
      ? [current, ...present]
      : present;
    const ruledOut = client.gated && installed.length === 0 &&
      versionFault(client, program, version);

    let [verdict, reason] = inUse.length > 0
      ? judge(client, ruledOut, config)
      : ["not found" as Verdict];
    const wanted = verdict !== "wanted"
      ? []
      : inUse.filter((folder) =>
        config.clients[client.id] || !goHookRuns({ client, folder }, machine)
      );
    if (verdict === "wanted" && wanted.length === 0) {
      verdict = "stands aside";
      reason = `Cartographer's own Go client already has a hook here\nTo install ours too, ${
        turnOn(client)
      }.`;
    }
    const sites = folders.map((folder): Site => ({
      client,
      folder,
      goal: !selected ? "keep" : wanted.includes(folder) ? "add" : "remove",
      moved: folder !== usual,
    }));
    return { client, selected, detected, program, version, verdict, reason, sites };
  }));
}

function judge(
  client: Client,
  ruledOut: string | false | undefined,
  config: Config,
): [Verdict, string?] {
  const asked = config.clients[client.id];
  if (!config.enabled) return ["off", "write_findings_hook is false"];
  if (asked === false) return ["off", `write_findings_clients.${client.id} is false`];
  if (ruledOut) return ["other version", ruledOut];
  if (asked || !client.offByDefault) return ["wanted"];
  return ["off", `off by default, as ${client.offByDefault}\nTo turn it on, ${turnOn(client)}.`];
}

function turnOn({ id }: Client): string {
  return `indent \`${id}: true\` under \`write_findings_clients:\` in ~/${CONFIG_FILE}`;
}

function showsClient({ sharedWith }: Client, folder: string): boolean {
  const names = sharedWith ? listFolder(folder).map((path) => basename(path)) : [];
  const isOthers = names.some((name) => sharedWith!.own.test(name)) &&
    names.every((name) => sharedWith!.own.test(name) || sharedWith!.both.includes(name));
  return Boolean(stat(folder)?.isDirectory) && !isOthers;
}

/** Whether the Go client's hook is registered, has its shim, and has the program that it needs. */
function goHookRuns(profile: Profile, machine: Machine): boolean {
  const { goClient, hook } = profile.client;
  if (!goClient || hook.kind !== "command") return false;
  if (listFolder(join(locate(goClient.shimFolder, machine), SHIM_NAME)).length === 0) return false;
  if (findPrograms("cartographer", machine).next().done) return false;
  const text = textOf(locate(goClient.file, machine, profile));
  return handlersIn(parseIfValid(text), hook.keys).flatMap(({ commands }) => commands)
    .some((command) => command.replaceAll("\\", "/").includes(`hooks/${SHIM_NAME}/`));
}

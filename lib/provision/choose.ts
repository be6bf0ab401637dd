import { join } from "node:path";
import { SHIM_NAME } from "../artifacts/artifact.ts";
import { handlersIn } from "../artifacts/hook_list.ts";
import type { Client } from "../providers/client.ts";
import { type Config, CONFIG_FILE } from "./config.ts";
import type { Detection } from "./detect.ts";
import { listFolder, readFile } from "./disk.ts";
import { attempt, findPrograms, locate, type Machine } from "./machine.ts";

/** Whether a client should have the hook and, if not, why. */
export interface Choice extends Detection {
  verdict: "wanted" | "not found" | "off" | "other version" | "stands aside";
  reason?: string;
}

export function choose(found: Detection, config: Config, machine: Machine): Choice {
  const { client, detected, version, inRange } = found;
  const asked = config.clients[client.id];
  const turnOn = `add "write_findings_clients: {${client.id}: true}" to ~/${CONFIG_FILE}`;
  const verdict = (verdict: Choice["verdict"], reason?: string): Choice => ({
    ...found,
    verdict,
    reason,
  });

  if (!detected) return verdict("not found");
  if (!config.enabled) return verdict("off", "write_findings_hook is false");
  if (asked === false) return verdict("off", `write_findings_clients.${client.id} is false`);
  if (client.gated && !inRange) {
    const seen = version ? `found ${version}` : `\`${client.program} --version\` gave no version`;
    return verdict("other version", `needs version ${client.range}; ${seen}`);
  }
  if (asked) return verdict("wanted");
  if (client.offByDefault) {
    return verdict("off", `off by default, as ${client.offByDefault}\nTo turn it on, ${turnOn}.`);
  }
  if (goHookRuns(client, machine)) {
    const reason = "Cartographer's own Go client already has a hook here";
    return verdict("stands aside", `${reason}\nTo install ours too, ${turnOn}.`);
  }
  return verdict("wanted");
}

/** Whether the Go client's hook is registered, has its shim, and has the program that it needs. */
function goHookRuns(client: Client, machine: Machine): boolean {
  const { goClient, hook } = client;
  if (!goClient || hook.kind !== "command") return false;
  const { text = "" } = readFile(locate(goClient.file, client, machine));
  const registered = attempt(() => handlersIn(text, hook.keys))
    ?.some(({ command }) => command.replaceAll("\\", "/").includes(`hooks/${SHIM_NAME}/`));
  return Boolean(registered) &&
    listFolder(join(locate(goClient.shimFolder, client, machine), SHIM_NAME)).length > 0 &&
    !findPrograms("cartographer", machine).next().done;
}

import { join } from "node:path";
import { NOT_UTF8, Refusal } from "../artifacts/artifact.ts";
import { readFile } from "./disk.ts";
import type { Machine } from "./machine.ts";

export const CONFIG_FILE = ".cartographer.yaml";

/** Our keys of `~/.cartographer.yaml`. */
export interface Config {
  enabled: boolean;
  clients: Record<string, boolean | undefined>;
  extraTools: string[];
}

export const DEFAULTS: Config = { enabled: true, clients: {}, extraTools: [] };

/** Reads the config. An error names a line or a key, never a value: the file may hold a token. */
export async function loadConfig(machine: Machine): Promise<Config> {
  const { text, unreadable, utf8 } = readFile(join(machine.home, CONFIG_FILE));
  try {
    if (unreadable) throw new Refusal(unreadable);
    if (!utf8) throw new Refusal(NOT_UTF8);
    if (text === undefined) return DEFAULTS;
    // Its libraries take longer to load than the rest of a run.
    return (await import("./config_text.ts")).parseConfig(text);
  } catch (error) {
    throw error instanceof Refusal ? new Error(error.about(`~/${CONFIG_FILE}`)) : error;
  }
}

import { join } from "node:path";
import { CONFIG_FILE } from "../base/names.ts";
import { notUtf8, Refusal } from "../base/refusal.ts";
import type { Rules } from "../hook/decide.ts";
import { readFile, textOf } from "../system/files.ts";
import type { Machine } from "../system/places.ts";

/** Names that people and editors give it by mistake. */
const WRONG_NAMES = [
  ".cartographer.yml",
  "cartographer.yaml",
  "cartographer.yml",
  `${CONFIG_FILE}.txt`,
];

/** Our keys of `~/.cartographer.yaml`. */
export interface Config extends Rules {
  enabled: boolean;
  clients: Record<string, boolean | undefined>;
  log: boolean;
}

export const DEFAULTS: Config = {
  enabled: true,
  clients: {},
  extraTools: [],
  mute: [],
  log: false,
};

/** Reads the config. An error names a line or a key, never a value: the file may hold a token. */
export async function loadConfig(machine: Machine): Promise<Config> {
  const { text, unreadable, utf8 } = readFile(join(machine.home, CONFIG_FILE));
  for (const name of WRONG_NAMES) {
    const other = textOf(join(machine.home, name));
    if (other !== text && /^[^#\n]*write.findings/m.test(other)) {
      throw new Error(
        `~/${name} has keys of ours, but only ~/${CONFIG_FILE} is read. Move them there.`,
      );
    }
  }
  try {
    if (unreadable) throw new Refusal("unreadable", unreadable);
    if (!utf8) throw notUtf8();
    if (text === undefined) return DEFAULTS;
    // Its libraries take longer to load than the rest of a run.
    return (await import("./parse.ts")).parseConfig(text);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    throw new Error([error.about(`~/${CONFIG_FILE}`), error.detail.fix].filter(Boolean).join(". "));
  }
}

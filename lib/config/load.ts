// Finding and reading the config file.
import { join } from "node:path";
import { CONFIG_FILE } from "../base/names.ts";
import { notUtf8, Refusal } from "../base/refusal.ts";
import { readFile, textOf } from "../system/files.ts";
import type { Machine } from "../system/places.ts";
import { type Config, DEFAULTS } from "./config.ts";

/** Names that people and editors give it by mistake. */
const WRONG_NAMES = [
  ".cartographer.yml",
  "cartographer.yaml",
  "cartographer.yml",
  `${CONFIG_FILE}.txt`,
];
const KEY_OF_OURS = /^[\uFEFF \t"'{]*write[_-]findings[_-]\w+["']?\s*:/m;

/** Reads the config. An error names a line or a key, never a value: the file may hold a token. */
export async function loadConfig({ home }: Machine): Promise<Config> {
  const { text, unreadable, utf8 } = readFile(join(home, CONFIG_FILE));
  refuseWrongNames(home, text);
  try {
    if (unreadable) throw unreadable;
    if (!utf8) throw notUtf8();
    if (text === undefined) return DEFAULTS;
    // Its libraries take longer to load than the rest of a run.
    const { parseConfig } = await import("./parse.ts");
    return parseConfig(text);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    throw new Error([error.about(`~/${CONFIG_FILE}`), error.detail.fix].filter(Boolean).join(". "));
  }
}

/** A link to the right file, or a copy of it, is no mistake. */
function refuseWrongNames(home: string, rightText: string | undefined): void {
  for (const name of WRONG_NAMES) {
    const text = textOf(join(home, name));
    if (text === rightText || !KEY_OF_OURS.test(text)) continue;
    throw new Error(
      `~/${name} has keys of ours, but only ~/${CONFIG_FILE} is read. Move them there.`,
    );
  }
}

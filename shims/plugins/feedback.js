// @ts-check
/** @import { Block } from "./events.d.ts" */
import { Buffer } from "node:buffer";
import { spawn } from "node:child_process";
import { readFile, writeFile } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";
import process from "node:process";

const CLIENT = "@CLIENT@";
export const WRITE_TOOL = new RegExp("@TOOL_PATTERN@");
const HAS_FINDINGS = new RegExp("@HAS_FINDINGS@");
const WINDOWS = process.platform === "win32";
const DATA = WINDOWS
  ? process.env.LOCALAPPDATA || join(homedir(), "AppData/Local")
  : join(homedir(), ".local/share");
const FOLDER = join(DATA, "cartographer-findings");
const SHIM = `cartographer-write-findings.${WINDOWS ? "cmd" : "sh"}`;
const TIME_LIMIT_MS = 8000;
const MAX_HELD_CHARS = 12_000;

// The note for the model on one tool result, or "". Never rejects.
/** @type {(tool_name: string, tool_response: unknown) => Promise<string>} */
export async function feedback(tool_name, tool_response) {
  try {
    if (!WRITE_TOOL.test(tool_name)) return "";
    // This fails where the shim is absent. With the log on, the shim has to see clean writes too.
    const logs = (await readFile(join(FOLDER, SHIM), "utf8")).includes("--log=");
    const payload = JSON.stringify({ tool_name, tool_response });
    if (logs || HAS_FINDINGS.test(payload)) return await callShim(payload);
    await writeFile(join(FOLDER, `called-${CLIENT}`), "");
    return "";
  } catch {
    return "";
  }
}

/** @type {(payload: string) => Promise<string>} */
function callShim(payload) {
  // Started in the shim's folder, neither shell has a path to misread.
  const [shell, ...args] = WINDOWS
    ? [process.env.ComSpec ?? "cmd.exe", "/d", "/c", `.\\${SHIM}`]
    : ["/bin/sh", SHIM];
  const child = spawn(shell, [...args, "--client", CLIENT], {
    cwd: FOLDER,
    env: { ...process.env, HOME: homedir() },
    stdio: ["pipe", "ignore", "pipe"],
    windowsHide: true,
  });
  return new Promise((resolve) => {
    let note = "";
    /** @type {(code?: unknown) => void} */
    const finish = (code) => {
      clearTimeout(timer);
      resolve(code === 2 ? note.trim() : "");
    };
    const timer = setTimeout(() => {
      child.kill("SIGKILL");
      child.stderr.destroy();
      finish();
    }, TIME_LIMIT_MS);
    child.on("error", finish).on("close", finish);
    child.stderr.setEncoding("utf8").on("data", (text) => note = (note + text).slice(0, 8000));
    child.stdin.on("error", () => {}).end(payload);
  });
}

// The line for the person, from the first of a note.
/** @type {(note: string) => string} */
export function headline(note) {
  return note.replace(/^(.*): (\d+) lint (findings?)\.[^]*/, "cartographer: $2 $3 after $1");
}

// Wraps an event handler so that whatever it meets, the tool call goes on.
/** @type {<A extends unknown[]>(handler: (...args: A) => unknown) => (...args: A) => Promise<unknown>} */
export function quietly(handler) {
  return async (...args) => {
    try {
      return await handler(...args);
    } catch {
      return undefined;
    }
  };
}

// Notes on a script's writes, held until the script ends, since it may drop or parse results.
export class Scripts {
  /** @type {Map<string, { text: string, dropped: number }>} */
  #open = new Map();

  /** @param {string} id */
  open(id) {
    if (!this.#open.has(id)) this.#open.set(id, { text: "", dropped: 0 });
  }

  // Keeps `note` if script `id` is running, and says whether it is.
  /** @param {string} id @param {string} note */
  hold(id, note) {
    const held = this.#open.get(id);
    if (!held || !note) return Boolean(held);
    // Bounded, so that the notes cannot push the script's own result past the client's cut.
    if (held.text.length > MAX_HELD_CHARS) held.dropped++;
    else held.text += `${note}\n\n`;
    return true;
  }

  // Ends script `id` and returns its notes, or "".
  /** @param {string} id */
  close(id) {
    const { text = "", dropped = 0 } = this.#open.get(id) ?? {};
    this.#open.delete(id);
    const rest = dropped ? `${dropped} more writes in this script succeeded with findings.` : "";
    return (text + rest).trim();
  }
}

// Whether the note has to go first, because the client may cut the end of so long a result.
/** @type {(text: string, note: string) => boolean} */
function isLong(text, note) {
  return Buffer.byteLength(text + note) > 40_000 || text.split("\n", 1500).length === 1500;
}

/** @type {(text: string, note: string) => string} */
export function textWith(text, note) {
  return isLong(text, note) ? `${note}\n\n${text}` : `${text}\n\n${note}`;
}

/** @type {(blocks: Block[], note: string) => Block[]} */
export function blocksWith(blocks, note) {
  const block = { type: "text", text: note };
  const text = blocks.map((each) => each.text ?? "").join("\n");
  return isLong(text, note) ? [block, ...blocks] : [...blocks, block];
}

import { Buffer } from "node:buffer";
import { spawn } from "node:child_process";
import { basename, dirname } from "node:path";
import process from "node:process";

const SHIM = "@SHIM@";
const WRITE_TOOL = new RegExp("@TOOL_PATTERN@");
// The key or label `findings`, with anything after it but an empty list.
const MAY_REPORT = /findings(?:\\*"(?!: ?\[\])(?:[\s:]|\\+[nrtu])|:|\\+u)/;
const TIME_LIMIT_MS = 8000;
const MAX_HELD_CHARS = 12_000;

/** The note for the model on one tool result, or "". Never rejects. */
export async function feedback(tool_name, tool_response) {
  try {
    if (!WRITE_TOOL.test(tool_name)) return "";
    const payload = JSON.stringify({ tool_name, tool_response });
    return MAY_REPORT.test(payload) ? await callShim(payload) : "";
  } catch {
    return "";
  }
}

function callShim(payload) {
  const options = { stdio: ["pipe", "ignore", "pipe"], windowsHide: true };
  // Only cmd.exe runs a .cmd. Started in the shim's folder, it has no path to misread.
  const child = process.platform === "win32"
    ? spawn(process.env.ComSpec ?? "cmd.exe", ["/d", "/c", `.\\${basename(SHIM)}`], {
      ...options,
      cwd: dirname(SHIM),
    })
    : spawn(SHIM, [], options);
  return new Promise((resolve) => {
    let note = "";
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

/** Wraps an event handler so that whatever it meets, the tool call goes on. */
export function quietly(handler) {
  return async (...args) => {
    try {
      return await handler(...args);
    } catch {
      return undefined;
    }
  };
}

/** Notes on a script's writes, held until the script ends, since it may drop or parse results. */
export class Scripts {
  #open = new Map();

  open(id) {
    this.#open.set(id, { text: "", dropped: 0 });
  }

  /** Keeps `note` if script `id` is running, and says whether it is. */
  hold(id, note) {
    const held = this.#open.get(id);
    if (!held || !note) return Boolean(held);
    // Bounded, so that the notes cannot push the script's own result past the client's cut.
    if (held.text.length > MAX_HELD_CHARS) held.dropped++;
    else held.text += `${note}\n\n`;
    return true;
  }

  /** Ends script `id` and returns its notes, or "". */
  close(id) {
    const { text = "", dropped = 0 } = this.#open.get(id) ?? {};
    this.#open.delete(id);
    const rest = dropped ? `${dropped} more writes in this script succeeded with findings.` : "";
    return (text + rest).trim();
  }
}

/** A result, as text or as blocks, with the note last; or first, where a client may cut the end. */
export function withNote(result, note) {
  const isText = typeof result === "string";
  const text = isText ? result : result.map((block) => block.text ?? "").join("\n");
  const long = Buffer.byteLength(text + note) > 40_000 || text.split("\n", 1500).length === 1500;
  if (isText) return long ? `${note}\n\n${result}` : `${result}\n\n${note}`;
  const block = { type: "text", text: note };
  return long ? [block, ...result] : [...result, block];
}

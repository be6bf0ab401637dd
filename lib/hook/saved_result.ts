import { MAX_BYTES } from "./stdio.ts";

/** A notice that a client puts in place of a large result. Each has "aved to": see the shim. */
interface Notice {
  /** Group 1 is the file. */
  text: RegExp;
  /** Where the client keeps such files, given the session's transcript. */
  folder(transcript: string): string | undefined;
  /** The file's path inside that folder. */
  name: RegExp;
}

const NOTICES: Notice[] = [
  { // Claude Code
    text: /^Error: result \(.{1,99}\) exceeds .{1,99} has been saved to (.+)\.(?:\n|$)/,
    folder: (transcript) => transcript.match(/^(.+)\.jsonl$/)?.[1],
    name: /^tool-results\/[^/]+$/,
  },
  { // Copilot CLI
    text: /^Output too large to read at once .{1,99} Saved to: (.+)/,
    folder: () => Deno.env.get("TMPDIR") || Deno.env.get("TMP") || Deno.env.get("TEMP") || "/tmp",
    name: /^\d+-copilot-tool-output-[^/]+\.txt$/,
  },
  { // Qwen Code
    text: /^Tool output was too large .{1,99}\nThe full output has been saved to: (.+)/,
    folder: (transcript) => ancestor(transcript, 4),
    name: /^tmp\/.+\.output$/,
  },
  { // Droid
    text: /The full result is saved to\s(.{1,4096}?\.log)\.(?:\s.{0,999})?\s*(?:<\/[\w-]+>\s*)?$/,
    folder: (transcript) => ancestor(transcript, 3),
    name: /^artifacts\/tool-outputs\/[^/]+$/,
  },
];

/** A notice stands within this many characters of the start or the end of its text. */
const REACH = 6000;

/**
 * The content of the file that `text` names, if `text` is such a notice. A server can forge one, so
 * only a regular file in that client's own place is read.
 */
export function readSavedResult(text: string, transcript: string): string | undefined {
  const ends = text.length > 2 * REACH ? `${text.slice(0, REACH)}\n${text.slice(-REACH)}` : text;
  if (!ends.includes("aved to")) return;
  for (const notice of NOTICES) {
    const named = notice.text.exec(ends)?.[1];
    const folder = named && notice.folder(transcript);
    if (!folder) continue;
    try {
      const file = realPath(named);
      const root = `${realPath(folder)}/`;
      if (!file.startsWith(root) || !notice.name.test(file.slice(root.length))) continue;
      const { isFile, size } = Deno.statSync(file);
      if (isFile && size <= MAX_BYTES) return Deno.readTextFileSync(file);
    } catch {
      // The file is gone or unreadable: the text itself may still hold findings.
    }
  }
}

function realPath(path: string): string {
  const real = Deno.realPathSync(path);
  return Deno.build.os === "windows" ? real.replaceAll("\\", "/") : real;
}

function ancestor(path: string, levels: number): string {
  return path.split(Deno.build.os === "windows" ? /[\\/]/ : "/").slice(0, -levels).join("/");
}

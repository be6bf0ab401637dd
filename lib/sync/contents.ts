// The files that are ours from end to end, and the words of the instructions.
import { win32 } from "node:path";
import batch from "../../shims/cartographer-write-findings.cmd" with { type: "text" };
import posix from "../../shims/cartographer-write-findings.sh" with { type: "text" };
import cline from "../../shims/plugins/cline.js" with { type: "text" };
import feedback from "../../shims/plugins/feedback.js" with { type: "text" };
import opencode from "../../shims/plugins/opencode.js" with { type: "text" };
import pi from "../../shims/plugins/pi.js" with { type: "text" };
import type { Plugin } from "../clients/client.ts";
import { NOTICE_WORDS } from "../clients/wire.ts";
import { markedBlock } from "../edit/block.ts";
import type { Edit } from "../edit/edit.ts";
import { HEADER, ownFile, reserved } from "../edit/own_file.ts";
import { fill, quoteBatch, quoteSh } from "../edit/shell.ts";
import { toolPattern } from "../note/tools.ts";
import type { Program } from "../system/programs.ts";
import type { Config } from "./config.ts";

// White space, also as JSON inside JSON spells it. grep sees one line at a time.
const SPACE = "([[:space:]]|\\\\+[nrt])*";
/** Text that may hold findings, as an extended pattern. */
const HAS_FINDINGS = [
  `findings\\\\*"${SPACE}(:${SPACE}(\\[[^]]|\\[?$)|$)`, // the key, and no empty list after it
  "findings:\\\\+n\\[", // the text form
  "\\\\u00(0[9ADad]|2[^6]|3[^CEce]|[4-7])", // an escape that could hide them; Go escapes only & < >
].join("|");
/** The shim also looks at a notice, and at a payload on several lines. */
const MAY_REPORT = `${HAS_FINDINGS}|${NOTICE_WORDS}|^[^{]`;

/** The shim at `path`. */
export function shimFile(path: string, program: Program, config: Config): Edit {
  const windows = path.endsWith(".cmd");
  const quote = windows ? quoteBatch : quoteSh;
  const options = (name: string, values: string[]): string[] =>
    values.map((value) => quote(`--${name}=${value}`));
  const word = windows ? (text: string) => asciiWord(text, path) : quote;
  const log = windows ? '"--log=%~dp0."' : '--log="$folder"';
  return reserved(fill(windows ? batch : posix, {
    HEADER,
    RUNNER: program.runner.map(word).join(" "),
    PROGRAM: word(program.file),
    PLACES: [program.versions?.map(quote).join("*"), quote(program.file)].join(" ").trim(),
    TOOLS: options("tool", config.extraTools).join(" "),
    CONTROLS: [...options("mute", config.mute), ...config.log ? [log] : []].join(" "),
    LOGS: String(config.log),
    MAY_REPORT: quoteSh(MAY_REPORT),
  }));
}

/**
 * cmd.exe reads a batch file in the console's code page, so only ASCII is safe. The way from the
 * shim's folder passes by a user name that is not; any other such path is left to PATH.
 */
function asciiWord(word: string, shim: string): string {
  const isAscii = (text: string): boolean => /^[ -~]*$/.test(text);
  if (isAscii(word)) return quoteBatch(word);
  const way = win32.relative(win32.dirname(shim), word);
  return `"%~dp0${quoteBatch(isAscii(way) ? way : "not-ascii").slice(1)}`;
}

/** A plugin as one file with one export, since clients load every file and call every export. */
export function pluginFile(id: string, source: Plugin["source"], extraTools: string[]): Edit {
  const code = fill(feedback.replace(/^export /gm, ""), {
    CLIENT: JSON.stringify(id),
    TOOL_PATTERN: JSON.stringify(toolPattern(extraTools)),
    HAS_FINDINGS: JSON.stringify(
      HAS_FINDINGS.replaceAll("[[:space:]]", "\\s").replace("[^]]", "[^\\]]"),
    ),
  }) + { cline, opencode, pi }[source];
  // The import is what was just joined, and the types are for our own checks.
  return ownFile(
    `// ${HEADER}\n${code.replace(/^(?: *\/\*\* @|\/\/ @ts-check|import .*feedback).*\n/gm, "")}`,
  );
}

const INSTRUCTIONS = [
  "A successful Cartographer write can return lint `findings`. It was saved: do not repeat it as it was.",
  "Fix those that apply. A write is done when its response has no findings.",
  "If one is intended or needs a person, leave it and tell the user. Never invent content.",
];
/** What release 0.1 wrote. */
const EARLIER_INSTRUCTIONS = [
  "A successful Cartographer write can return lint `findings`: fix them before you move on.",
  "A write is done when its response has no findings. One that has them was still saved, so do not",
  "repeat it as it was.",
];

export const instructionsFile: Edit = ownFile(`<!-- ${HEADER} -->\n${INSTRUCTIONS.join("\n")}\n`);
export const instructionsBlock: Edit = markedBlock(INSTRUCTIONS, EARLIER_INSTRUCTIONS);

// Text for a terminal.
import { env, print, terminalWidth } from "../system/io.ts";

const WIDTH = 80;
const CODES = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33 };
/** A short `command` is there to be copied, and counts as one word. */
const WORD = /(?:`[^`]{1,60}`|\S)+/g;

/** What a command has to say, for a person and for `--json`. */
export interface Output {
  text: string;
  data: unknown;
  ok: boolean;
}

export type Colour = keyof typeof CODES;
/** A table cell, with a colour or without. */
export type Cell = string | [text: string, colour: Colour];

export function say(stream: "stdout" | "stderr", text: string): void {
  try {
    print(stream, text);
  } catch {
    // A reader that has left, such as `head`, is no reason to fail.
  }
}

export function paint(text: string, colour: Colour): string {
  const wanted = terminalWidth() && !env("NO_COLOR") && env("TERM") !== "dumb";
  return wanted ? `\x1b[${CODES[colour]}m${text}\x1b[0m` : text;
}

/** The texts that are not empty, with a blank line between them. */
export function paragraphs(texts: string[]): string {
  return texts.filter(Boolean).join("\n\n");
}

/** Rows under a bold heading, in columns as wide as their widest cell. */
export function table(heading: string[], rows: Cell[][]): string {
  const all = [heading.map((text): Cell => [text, "bold"]), ...rows];
  const widths = heading.map((_, column) => Math.max(...all.map((row) => widthOf(row[column]))));
  const lineOf = (row: Cell[]): string =>
    row.map((cell, column) => padded(cell, widths[column])).join("  ").trimEnd();
  return all.map(lineOf).join("\n");
}

function widthOf(cell: Cell): number {
  return (typeof cell === "string" ? cell : cell[0]).length;
}

function padded(cell: Cell, width: number): string {
  return (typeof cell === "string" ? cell : paint(...cell)) + " ".repeat(width - widthOf(cell));
}

/** Folds each line between words, at 80 columns or the terminal's edge, and indents the rest. */
export function wrap(text: string, indent = 0, word = WORD): string {
  return text.split("\n").map((line) => fold(line, indent, word).join(`\n${" ".repeat(indent)}`))
    .join("\n");
}

function fold(line: string, indent: number, word: RegExp): string[] {
  const width = Math.min(terminalWidth() ?? WIDTH, WIDTH);
  const parts: string[] = [];
  let start = 0;
  let end = 0;
  for (const match of line.matchAll(word)) {
    const wordEnd = match.index + match[0].length;
    const room = parts.length > 0 ? width - indent : width;
    if (end > start && wordEnd - start > room) {
      parts.push(line.slice(start, end));
      start = match.index;
    }
    end = wordEnd;
  }
  return [...parts, line.slice(start)];
}

import { env, terminalWidth } from "../system/io.ts";

const WIDTH = 80;
const CODES = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33 };

export type Colour = keyof typeof CODES;
/** A table cell, with a colour or without. */
export type Cell = string | [text: string, colour: Colour];

export function paint(text: string, colour: Colour): string {
  const wanted = terminalWidth() && !env("NO_COLOR") && env("TERM") !== "dumb";
  return wanted ? `\x1b[${CODES[colour]}m${text}\x1b[0m` : text;
}

/** Rows under a bold heading, in columns as wide as their widest cell. */
export function table(heading: string[], rows: Cell[][]): string {
  const all = [heading.map((text): Cell => [text, "bold"]), ...rows];
  const width = (cell: Cell): number => (typeof cell === "string" ? cell : cell[0]).length;
  const widths = heading.map((_, column) => Math.max(...all.map((row) => width(row[column]))));
  return all.map((row) => {
    const cells = row.map((cell, column) =>
      (typeof cell === "string" ? cell : paint(...cell)) + " ".repeat(widths[column] - width(cell))
    );
    // A long path that stands alone on its row moves left, to stay within the screen.
    const line = cells.join("  ").trimEnd();
    return row[0] === "" && row[1] === "" && row.length === 3
      ? line.trimStart().padStart(Math.min(line.length, WIDTH))
      : line;
  }).join("\n");
}

/**
 * Folds each line at 80 columns or the terminal's edge, and indents what it carries over. A line
 * breaks only between words, and never inside a short `command` that is there to be copied.
 */
export function wrap(text: string, indent = 0, word = /(?:`[^`]{1,60}`|\S)+/g): string {
  const width = Math.min(terminalWidth() ?? WIDTH, WIDTH);
  return text.split("\n").map((line) => {
    const lines: string[] = [];
    let [start, end] = [0, 0];
    for (const match of line.matchAll(word)) {
      const next = match.index + match[0].length;
      if (end > start && next - start + (lines.length ? indent : 0) > width) {
        lines.push(line.slice(start, end));
        start = match.index;
      }
      end = next;
    }
    return [...lines, line.slice(start)].join(`\n${" ".repeat(indent)}`);
  }).join("\n");
}

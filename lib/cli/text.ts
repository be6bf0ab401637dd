const CODES = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33 };

export type Colour = keyof typeof CODES;
/** A table cell, with a colour or without. */
export type Cell = string | [text: string, colour: Colour];

export function paint(text: string, colour: Colour): string {
  const wanted = Deno.stdout.isTerminal() && !Deno.env.get("NO_COLOR") &&
    Deno.env.get("TERM") !== "dumb";
  return wanted ? `\x1b[${CODES[colour]}m${text}\x1b[0m` : text;
}

/** Rows under a bold heading, in columns as wide as their widest cell. */
export function table(heading: string[], rows: Cell[][]): string {
  const all = [heading.map((text): Cell => [text, "bold"]), ...rows];
  const width = (cell: Cell): number => (typeof cell === "string" ? cell : cell[0]).length;
  const widths = heading.map((_, column) => Math.max(...all.map((row) => width(row[column]))));
  return all.map((row) =>
    row.map((cell, column) =>
      (typeof cell === "string" ? cell : paint(...cell)) + " ".repeat(widths[column] - width(cell))
    ).join("  ").trimEnd()
  ).join("\n");
}

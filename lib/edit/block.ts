import { type Edit, lineAt, lineEnding, PROGRAM, Refusal } from "./edit.ts";

const BEGIN = `<!-- ${PROGRAM}:begin -->`;
const END = `<!-- ${PROGRAM}:end -->`;
// A marker counts only on a line of its own, so the user can write about one.
const MARKER = new RegExp(`^(\\uFEFF?[ \\t]*)(${BEGIN}|${END})(?=[ \\t]*$)`, "gm");

/** From the start of one marker to the end of its partner. */
interface Block {
  from: number;
  to: number;
  indent: string;
  /** What stands between the markers, with our own words blanked out. */
  foreign: string;
}

/** `lines` as a marked block in the user's Markdown. Earlier releases wrote the `earlier` ones. */
export function markedBlock(lines: string[], earlier: string[]): Edit {
  const wanted = [BEGIN, ...lines, END];
  // A whole text with any white space, since formatters wrap Markdown; or one whole line of it.
  const pattern = (text: string): string => text.replace(/[^\w ]/g, "\\$&").replaceAll(" ", "\\s+");
  const ours = new RegExp(
    `^[ \\t]*(?:${
      [lines.join(" "), earlier.join(" "), ...lines, ...earlier].map(pattern).join("|")
    })[ \\t]*$`,
    "gm",
  );
  const words = (text: string): string => text.replace(/\s+/g, " ");

  const blocks = (text: string): Block[] => {
    const marks = [...text.matchAll(MARKER)];
    const found: Block[] = [];
    for (let at = 0; at < marks.length; at += 2) {
      const [begin, end] = marks.slice(at, at + 2);
      if (begin[2] !== BEGIN || end?.[2] !== END) {
        throw new Refusal("marker", "has one of our markers without its partner", {
          line: lineAt(text, begin.index),
          fix: "Delete that line, and our text beside it",
        });
      }
      const from = begin.index + begin[1].length;
      const foreign = text.slice(from + BEGIN.length, end.index).replace(
        ours,
        (part) => part.replace(/[^\r\n]/g, "\0"),
      );
      found.push({
        from,
        to: end.index + end[0].length,
        indent: begin[1].replace("\uFEFF", ""),
        foreign,
      });
    }
    return found;
  };

  return {
    where: "a marked block",
    holds: (text) => text.replaceAll("\0", "").search(MARKER) >= 0,
    show: (text) =>
      blocks(text).flatMap((
        { from, to },
      ) => [BEGIN, ...text.slice(from, to).match(ours) ?? [], END])
        .join("\n"),
    drift: (text) => ({
      drift: blocks(text).length > 1 ? "duplicated" : "out of date",
      works: true,
    }),

    add({ text }) {
      const eol = lineEnding(text ?? "");
      // Only a file of our making starts with the block, so an empty one of the user's can stay.
      if (text === undefined) return wanted.join(eol) + eol;
      const [first, ...copies] = blocks(text);
      if (!first) return text + eol + wanted.join(eol) + eol;
      const stray = first.foreign.search(/[^\s\0]/);
      if (stray >= 0) {
        throw new Refusal("foreign-text", "has text in our marked block that we did not write", {
          line: lineAt(text, first.from + BEGIN.length + stray),
          fix: "Move that text out of the block",
        });
      }
      const rest = cut(text, copies);
      if (words(rest.slice(first.from, first.to)) === wanted.join(" ")) return rest;
      return rest.slice(0, first.from) + wanted.join(eol + first.indent) + rest.slice(first.to);
    },

    remove({ text, linked }) {
      // Markers around nothing but the user's words are the user's, as in an example.
      const rest = cut(
        text,
        blocks(text).filter(({ foreign }) => foreign.includes("\0") || !foreign.trim()),
      );
      return rest === "" && text.startsWith(BEGIN) && !linked ? undefined : rest;
    },
  };
}

/** Takes out blocks with the line endings that `add` put around them, but no word of the user's. */
function cut(text: string, blocks: Block[]): string {
  const parts: string[] = [];
  let at = 0;
  for (const { from, to, indent, foreign } of blocks) {
    const eol = lineEnding(text.slice(from, to));
    const kept = foreign.split("\n").filter((line) => /[^\s\0]/.test(line))
      .map((line) => `${line.replaceAll("\0", "")}\n`).join("");
    const before = text.slice(at, from - indent.length);
    at = text.startsWith(eol, to) ? to + eol.length : to;
    const trimmed = before.endsWith(eol) ? before.slice(0, -eol.length) : before;
    const wouldJoinLines = (kept || at < text.length) && trimmed && !trimmed.endsWith("\n");
    parts.push(wouldJoinLines ? before : trimmed, kept);
  }
  return parts.join("") + text.slice(at);
}

import { type Artifact, lineAt, lineEnding, PROGRAM, Refusal } from "./artifact.ts";
import { HEADER, ownFile } from "./own_file.ts";

const TEXT =
  `A successful Cartographer write can return lint \`findings\`: fix them before you move on.
A write is done when its response has no findings. One that has them was still saved, so do not
repeat it as it was.`;

const BEGIN = `<!-- ${PROGRAM}:begin -->`;
const END = `<!-- ${PROGRAM}:end -->`;

/** The instructions as a file of their own. */
export const instructionsFile: Artifact = ownFile(`<!-- ${HEADER} -->\n${TEXT}\n`);

/** The instructions as a marked block in the user's Markdown. */
export const instructionsBlock: Artifact = {
  ours: (text) => blocks(text).map(([from, to]) => text.slice(from, to)).join("\n"),

  add({ text }) {
    const eol = lineEnding(text ?? "");
    const block = `${BEGIN}\n${TEXT}\n${END}`.replaceAll("\n", eol);
    // Only a file of our making starts with the block, so an empty one of the user's can stay.
    if (text === undefined) return block + eol;
    const [first, ...copies] = blocks(text);
    if (!first) return text + eol + block + eol;
    const rest = copies.reduceRight(cut, text);
    const current = rest.slice(...first).replace(/\s+/g, " ") === block.replace(/\s+/g, " ");
    return current ? rest : rest.slice(0, first[0]) + block + rest.slice(first[1]);
  },

  remove({ text, linked }) {
    const rest = blocks(text).reduceRight(cut, text);
    return rest === "" && text.startsWith(BEGIN) && !linked ? undefined : rest;
  },
};

type Span = [from: number, to: number];

/** Our blocks. A marker counts only on a line of its own, so the user can write about one. */
function blocks(text: string): Span[] {
  const marks = [
    ...text.matchAll(new RegExp(`(?<=^\\uFEFF?)(?:${BEGIN}|${END})(?=[ \\t]*$)`, "gm")),
  ];
  const spans: Span[] = [];
  for (let at = 0; at < marks.length; at += 2) {
    const [begin, end] = marks.slice(at, at + 2);
    if (begin[0] !== BEGIN || end?.[0] !== END) {
      const advice = "has one of our markers without its partner; delete that line";
      throw new Refusal(advice, lineAt(text, begin.index));
    }
    spans.push([begin.index, end.index + END.length]);
  }
  return spans;
}

/** Takes out a block with the line endings that `add` put around it, but joins no two lines. */
function cut(text: string, [from, to]: Span): string {
  const eol = lineEnding(text.slice(from, to));
  const before = text.slice(0, from);
  const after = text.slice(text.startsWith(eol, to) ? to + eol.length : to);
  const trimmed = before.endsWith(eol) ? before.slice(0, -eol.length) : before;
  return after && trimmed && !trimmed.endsWith("\n") ? before + after : trimmed + after;
}

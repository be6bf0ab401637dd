import { type Edit, notOurs, PROGRAM, Refusal } from "./edit.ts";

const SIGNATURE = `Written by ${PROGRAM}`;
const SUM = / \(sum (\w+)\)/;
/** The words that mark a file as ours, for a comment at its top. */
export const HEADER = `${SIGNATURE}; \`${PROGRAM} sync\` undoes any edit.`;

/**
 * A file that is ours from end to end, with `HEADER` in `content`. A checksum is put beside that,
 * which tells an edited file from one that another release or config wrote.
 */
export function ownFile(content: string): Edit {
  const holds = (text: string): boolean =>
    text.slice(0, 400).replaceAll("\0", "").includes(SIGNATURE);
  const file = reserved(content);
  return {
    ...file,
    holds,
    add({ text = "", linked }) {
      if (text.trim() && !holds(text)) throw notOurs();
      const wanted = file.add({ text, linked });
      // Git may have checked it out with other line endings.
      return text.replaceAll("\r\n", "\n") === wanted ? text : wanted;
    },
    remove({ linked }) {
      if (!linked) return undefined;
      const message = "is a symlink or the target of one, and those are never deleted";
      throw new Refusal("symlink", message, { fix: "Delete it yourself" });
    },
  };
}

/** The same in our own folder, where the name is proof enough, and whatever stands is repaired. */
export function reserved(content: string): Edit {
  return {
    holds: () => true,
    show: (text) => text === content || isIntact(text) ? text : "(an edited or earlier version)",
    drift(text) {
      const works = isIntact(text);
      return { drift: works || !SUM.test(text) ? "out of date" : "edited", works };
    },
    add: () => content.replace(HEADER, `$& (sum ${checksum(content)})`),
    remove: ({ text, linked }) => linked ? text : undefined,
  };
}

function isIntact(text: string): boolean {
  return SUM.exec(text)?.[1] === checksum(text.replace(SUM, ""));
}

/** FNV-1a, blind to carriage returns. */
function checksum(text: string): string {
  let sum = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) {
    if (text[at] !== "\r") sum = Math.imul(sum ^ text.charCodeAt(at), 0x01000193);
  }
  return (sum >>> 0).toString(36);
}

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
  return {
    holds,
    show: (text) => isIntact(text) ? text : "(an edited or earlier version)",
    drift(text) {
      const works = isIntact(text);
      return { drift: works || !SUM.test(text) ? "out of date" : "edited", works };
    },
    add({ text = "" }) {
      if (text.trim() && !holds(text)) throw notOurs();
      const stamped = content.replace(HEADER, `$& (sum ${checksum(content)})`);
      // Git may have checked it out with other line endings.
      return !stamped.startsWith("#!") && text.replaceAll("\r\n", "\n") === stamped
        ? text
        : stamped;
    },
    remove({ text, linked }) {
      if (!holds(text)) return text;
      if (!linked) return undefined;
      throw new Refusal("symlink", "is a symlink, and those are never deleted", {
        fix: "Delete it yourself",
      });
    },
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

// Files that are ours from end to end.
import { PROGRAM } from "../base/names.ts";
import { Refusal } from "../base/refusal.ts";
import { type Edit, notOurs } from "./edit.ts";

const SIGNATURE = `Written by ${PROGRAM}`;
const CHECKSUM = / \(checksum (\w+)\)/;
/**
 * The words that mark a file as ours, for a comment at its top. A checksum is put beside them,
 * which tells an edited file from one that another config wrote.
 */
export const HEADER = `${SIGNATURE}; \`${PROGRAM} sync\` undoes any edit.`;

/**
 * A file in a client's folder, with `HEADER` in `content`. One without the header is the user's.
 */
export function ownFile(content: string): Edit {
  return {
    ...reserved(content),
    holds: hasHeader,
    add({ text = "" }) {
      if (text.trim() && !hasHeader(text)) throw notOurs();
      const wanted = withChecksum(content);
      return withoutStyle(text) === withoutStyle(wanted) ? text : wanted;
    },
    remove({ linked }) {
      if (!linked) return undefined;
      const message = "is a symlink or the target of one, and those are never deleted";
      throw new Refusal("symlink", message, { fix: "Delete it yourself" });
    },
  };
}

/** A file in our own folder, where the name is proof enough, and whatever stands is repaired. */
export function reserved(content: string): Edit {
  return {
    holds: () => true,
    show: (text) => text === content || isIntact(text) ? text : "(an edited or earlier version)",
    drift(text) {
      const works = isIntact(text);
      return { kind: works || !CHECKSUM.test(text) ? "out of date" : "edited", works };
    },
    add: () => withChecksum(content),
    remove: ({ text, linked }) => linked ? text : undefined,
  };
}

/** Also in a file that was saved as UTF-16. */
function hasHeader(text: string): boolean {
  return text.slice(0, 400).replaceAll("\0", "").includes(SIGNATURE);
}

function withChecksum(content: string): string {
  return content.replace(HEADER, `$& (checksum ${checksum(content)})`);
}

function isIntact(text: string): boolean {
  return CHECKSUM.exec(text)?.[1] === checksum(text.replace(CHECKSUM, ""));
}

/** The text without all that a formatter such as Prettier, or Git's line endings, may change. */
function withoutStyle(text: string): string {
  return text.replace(/[\s"'\\,;()]/g, "");
}

/** FNV-1a. */
function checksum(text: string): string {
  let sum = 0x811c9dc5;
  for (const char of withoutStyle(text)) sum = Math.imul(sum ^ char.charCodeAt(0), 0x01000193);
  return (sum >>> 0).toString(36);
}

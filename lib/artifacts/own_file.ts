import { type Artifact, NOT_OURS, PROGRAM, Refusal } from "./artifact.ts";

const SIGNATURE = `Written by ${PROGRAM}`;
/** The words that mark a file as ours, for a comment on its first line. */
export const HEADER = `${SIGNATURE}; \`${PROGRAM} sync\` undoes any edit.`;

/** A file that is ours from end to end. `content` starts with `HEADER`. */
export function ownFile(content: string): Artifact {
  const isOurs = (text: string): boolean => text.slice(0, 200).includes(SIGNATURE);
  return {
    dropIn: true,
    ours: (text) => isOurs(text) ? text : "",
    add({ text }) {
      if (text?.trim() && !isOurs(text)) throw new Refusal(NOT_OURS);
      return content;
    },
    remove({ text, linked }) {
      if (!isOurs(text)) return text;
      if (linked) {
        throw new Refusal("is a symlink, and those are never deleted; remove it yourself");
      }
      return undefined;
    },
  };
}

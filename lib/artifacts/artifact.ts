/** The binary's name. It is never `cartographer`, which is the server's own program. */
export const PROGRAM = "cartographer-findings";

/** The shim's name, less its ending. An entry whose command has this file is ours. */
export const SHIM_NAME = "cartographer-write-findings";
export const MENTIONS_SHIM = new RegExp(`(?<![\\w.-])${SHIM_NAME}\\.(?:sh|cmd)(?![\\w.-])`);

/** A file as it stands. `text` is undefined when there is none. */
export interface Existing {
  text: string | undefined;
  /** Whether it is reached through a symlink, and so may not be deleted. */
  linked: boolean;
}

/** Our part of one file, as pure functions of the file's text. They throw a `Refusal`. */
export interface Artifact {
  /** Our part as it stands in `text`, or "". Nothing of the user's: it is shown in diffs. */
  ours(text: string): string;
  /** The text with our part present and current. */
  add(file: Existing): string;
  /** The text without our part, or undefined when the file should go. */
  remove(file: Existing & { text: string }): string | undefined;
  executable?: boolean;
  /** Whether the file is all ours, and its folder may go when that leaves it empty. */
  dropIn?: boolean;
}

/** A reason to leave a file as it is. It never quotes the file, which may hold keys. */
export class Refusal extends Error {
  constructor(message: string, readonly line?: number) {
    super(message);
  }

  /** The reason as a sentence about the file at `path`. */
  about(path: string): string {
    return `${path}${this.line ? `, line ${this.line}` : ""}: ${this.message}`;
  }
}

export const NOT_UTF8 = "is not UTF-8 text; save it as UTF-8";
export const NOT_OURS = `has our name but was not written by ${PROGRAM}; move it away`;

export function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split("\n").length;
}

/** The line ending that `text` uses. */
export function lineEnding(text: string): string {
  return /\r?\n/.exec(text)?.[0] ?? "\n";
}

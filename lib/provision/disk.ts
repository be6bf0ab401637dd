import { basename, dirname, join, resolve } from "node:path";
import { type Existing, PROGRAM, Refusal } from "../artifacts/artifact.ts";
import { attempt } from "./machine.ts";

const MAX_FILE_BYTES = 16 * 1024 * 1024;
const TEMPORARY = `.${PROGRAM}.tmp`;

/** A file as it was read. */
export interface Snapshot extends Existing {
  /** Its path with every link resolved. */
  real: string;
  /** False if `text` does not give back its bytes, so that writing would damage it. */
  utf8: boolean;
  executable: boolean;
  /** Why it cannot be read, if so. */
  unreadable?: string;
  /** Whether that is for want of permission, so that something of ours may be in it. */
  denied?: boolean;
}

/** Thrown when a file is no longer what a change was planned on. */
export class Conflict extends Error {}

export function readFile(path: string): Snapshot {
  const linked = attempt(() => Deno.lstatSync(path).isSymlink) ?? false;
  const file: Snapshot = { real: path, linked, text: undefined, utf8: true, executable: false };
  try {
    file.real = realPath(path);
    const { isFile, size, mode } = Deno.statSync(file.real);
    if (!isFile) return { ...file, unreadable: "is not a regular file" };
    if (size > MAX_FILE_BYTES) return { ...file, unreadable: "is larger than 16 MiB" };
    const bytes = Deno.readFileSync(file.real);
    const decode = (fatal: boolean): string =>
      new TextDecoder("utf-8", { fatal, ignoreBOM: true }).decode(bytes);
    const exact = attempt(() => decode(true));
    const executable = Boolean(mode! & 0o100);
    return { ...file, text: exact ?? decode(false), utf8: exact !== undefined, executable };
  } catch (error) {
    if (error instanceof Deno.errors.NotFound) return file;
    const denied = error instanceof Deno.errors.PermissionDenied;
    return { ...file, unreadable: `cannot be read: ${cause(error)}`, denied };
  }
}

/** Resolves links as far as they lead, also to a file or folder that is yet to be made. */
function realPath(path: string): string {
  try {
    return Deno.realPathSync(path);
  } catch (error) {
    if (!(error instanceof Deno.errors.NotFound) || dirname(path) === path) throw error;
    const folder = realPath(dirname(path));
    const target = attempt(() => Deno.readLinkSync(path));
    return target ? realPath(resolve(folder, target)) : join(folder, basename(path));
  }
}

/** The paths in a folder; none if it is not one. */
export function listFolder(folder: string): string[] {
  return attempt(() => [...Deno.readDirSync(folder)].map(({ name }) => join(folder, name))) ?? [];
}

/** Makes the file at `real` hold `after` in one step, or deletes it, if it still holds `before`. */
export function replaceFile(
  real: string,
  before: string | undefined,
  after: string | undefined,
  executable = false,
): void {
  const info = attempt(() => Deno.statSync(real));
  // A rename would get round both of these, and nobody wants it to.
  if (info?.mode && !(info.mode & 0o200) && !executable) throw new Refusal("is read-only");
  if (after !== undefined && (info?.nlink ?? 1) > 1) {
    throw new Refusal("has a second hard link, which would be left with the old content");
  }
  const checkUnchanged = (): void => {
    const now = readFile(real);
    if (now.text !== before || now.unreadable) throw new Conflict("keeps changing");
  };
  if (after === undefined) {
    checkUnchanged();
    return Deno.removeSync(real);
  }

  Deno.mkdirSync(dirname(real), { recursive: true });
  const temporary = join(dirname(real), `.${crypto.randomUUID()}${TEMPORARY}`);
  try {
    Deno.writeTextFileSync(temporary, after, { createNew: true, ...info && { mode: 0o600 } });
    const file = Deno.openSync(temporary, { write: true });
    try {
      file.syncSync();
    } finally {
      file.close();
    }
    if (Deno.build.os !== "windows") {
      const made = Deno.statSync(temporary);
      if (info && (made.uid !== info.uid || made.gid !== info.gid)) {
        Deno.chownSync(temporary, info.uid, info.gid);
      }
      Deno.chmodSync(temporary, (info ?? made).mode! & 0o7777 | (executable ? 0o700 : 0));
    }
    checkUnchanged();
    Deno.renameSync(temporary, real);
  } finally {
    attempt(() => Deno.removeSync(temporary));
  }
}

/** Deletes what an interrupted run left in a folder. */
export function sweep(folder: string): void {
  for (const path of listFolder(folder)) {
    if (path.endsWith(TEMPORARY)) attempt(() => Deno.removeSync(path));
  }
}

/** The system's words for an error, without its number and the paths that follow. */
export function cause(error: unknown): string {
  return (error as Error).message.replace(/ \(os error .*/s, "").toLowerCase();
}

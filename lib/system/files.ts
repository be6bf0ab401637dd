import { Buffer } from "node:buffer";
import { basename, dirname, join, parse, sep } from "node:path";
import { Refusal } from "../base/refusal.ts";

const MAX_FILE_BYTES = 16 * 1024 * 1024;

/** A file as it was read. */
export interface Snapshot {
  /** Undefined where there is no file, or none that can be read. */
  text: string | undefined;
  /** Whether the path that was asked for is a symlink. */
  linked: boolean;
  /** Its path with every link resolved. */
  real: string;
  /** False if `text` does not give back its bytes, so that writing would damage it. */
  utf8: boolean;
  /** Why it cannot be read, if so. */
  unreadable?: Refusal;
  /** Whether it is a file all the same, so that something of ours may be in it. */
  opaque?: boolean;
}

/** What is at a path; undefined where nothing is, or where we may not look. */
export function stat(path: string, followLinks = true): Deno.FileInfo | undefined {
  try {
    return followLinks ? Deno.statSync(path) : Deno.lstatSync(path);
  } catch {
    return undefined;
  }
}

/** A file's text, for a look at what is not ours: "" where there is none to be had. */
export function textOf(path: string): string {
  return stat(path) && readFile(path).text || "";
}

export function readFile(path: string): Snapshot {
  const file: Snapshot = { real: path, linked: isLink(path), text: undefined, utf8: true };
  try {
    file.real = realPath(path);
    const { isFile, size } = Deno.statSync(file.real);
    if (!isFile) return { ...file, unreadable: unreadable("is not a regular file") };
    if (size > MAX_FILE_BYTES) {
      return { ...file, unreadable: unreadable("is larger than 16 MiB"), opaque: true };
    }
    const bytes = Deno.readFileSync(file.real);
    const text = new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes);
    // NUL bytes are valid UTF-8, but they are what UTF-16 looks like.
    return { ...file, text, utf8: Buffer.from(text).equals(bytes) && !bytes.includes(0) };
  } catch (error) {
    if (error instanceof Deno.errors.NotFound) return file;
    if (error instanceof Refusal) return { ...file, unreadable: error };
    const opaque = error instanceof Deno.errors.PermissionDenied;
    return { ...file, unreadable: unreadable(`cannot be read: ${cause(error)}`), opaque };
  }
}

function unreadable(message: string): Refusal {
  return new Refusal("unreadable", message);
}

/**
 * Resolves the links in the path of a file, which may be yet to be made. A link into a folder that
 * does not exist is a `Refusal`: making that folder would stand in the way of a later clone or mount.
 */
export function realPath(path: string): string {
  try {
    return Deno.realPathSync(path);
  } catch (error) {
    if (!(error instanceof Deno.errors.NotFound) || dirname(path) === path) throw error;
  }
  const parent = dirname(path);
  if (isLink(parent) && !stat(parent)) throw dangling(parent);
  const folder = realPath(parent);
  return isLink(path) ? realPath(targetOf(path, folder)) : join(folder, basename(path));
}

/** Goes one folder at a time, since Deno would take `missing/..` for the folder itself. */
function targetOf(link: string, realFolder: string): string {
  const target = Deno.readLinkSync(link);
  const { root } = parse(target);
  let folder = root || realFolder;
  for (const name of dirname(target).slice(root.length).split(sep)) {
    if (!stat(join(folder, name))) throw dangling(link);
    folder = Deno.realPathSync(join(folder, name));
  }
  return join(folder, basename(target));
}

export function isLink(path: string): boolean {
  return stat(path, false)?.isSymlink ?? false;
}

function dangling(link: string): Refusal {
  const target = Deno.readLinkSync(link);
  const message = `the link ${link} leads to ${target}, in a folder that is not there`;
  return new Refusal("dangling-link", message, {
    fix: "Bring that folder back, or remove the link",
  });
}

/** The paths in a folder; none if it is not one that we may read. */
export function listFolder(folder: string): string[] {
  try {
    return [...Deno.readDirSync(folder)].map(({ name }) => join(folder, name));
  } catch {
    return [];
  }
}

/** Tidies away a file or an empty folder. One that has to stay is no failure. */
export function discard(path: string, recursive = false): void {
  try {
    Deno.removeSync(path, { recursive });
  } catch {
    // It is gone already, not empty, or not ours to delete.
  }
}

/** Lends `use` a private folder, or none where the temp folder is unusable. */
export async function withScratch<T>(use: (folder?: string) => Promise<T>): Promise<T> {
  let folder: string;
  try {
    folder = Deno.makeTempDirSync();
  } catch {
    return use();
  }
  return await use(folder).finally(() => discard(folder, true));
}

/** Whether Deno 2 refused a path which it opens only for a program with every permission. */
export function isOutOfBounds(error: unknown): boolean {
  return String(error).includes("--allow-all");
}

export const OUT_OF_BOUNDS =
  "Deno keeps a program without network access out of /dev, /proc, /sys and network (UNC) paths";

/** The system's words for an error, without its number and the paths that follow. */
export function cause(error: unknown): string {
  if (isOutOfBounds(error)) return `${OUT_OF_BOUNDS}, so use a path elsewhere`;
  return (error as Error).message.replace(/ \(os error .*/s, "").toLowerCase();
}

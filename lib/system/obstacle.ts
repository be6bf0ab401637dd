// Why a file cannot be written: asked of the file system ahead, or read from a write's error.
import { Refusal } from "../base/refusal.ts";
import { canOwn } from "./access.ts";
import { cause, stat } from "./files.ts";
import { WINDOWS } from "./io.ts";
import { ancestors } from "./places.ts";
import { systemTool } from "./process.ts";

function refusal(code: string, message: string, fix: string): Refusal {
  return new Refusal(code, message, { fix });
}

const READ_ONLY = refusal("read-only", "is read-only", "Make it writable");
const LOCKED = refusal(
  "locked",
  "is locked against changes",
  "Unlock it, with `chattr -i` on Linux or `chflags nouchg` on macOS",
);
const HARD_LINK = refusal(
  "hard-link",
  "has a second hard link, which would be left with the old content",
  "Use a symlink in place of the hard link",
);
const OWNER = refusal(
  "owner",
  "has an owner or group that we cannot give its replacement",
  "Make it yours with chown",
);
const READ_ONLY_MOUNT = refusal(
  "read-only-mount",
  "is on a read-only mount",
  "Change it where it is mounted from, or mount that read-write",
);
const BIND_MOUNT = refusal(
  "bind-mount",
  "is a mount of its own, which cannot be replaced",
  "Mount its folder instead",
);
const FULL = refusal(
  "full-disk",
  "cannot be written: the disk is full",
  "Free some space on that disk",
);

/** By the system's error number, since Windows words its errors in the user's language. */
const BY_NUMBER: Record<number, Refusal | undefined> = WINDOWS
  ? { 19: READ_ONLY_MOUNT, 39: FULL, 112: FULL, 1295: FULL }
  : { 1: LOCKED, 16: BIND_MOUNT, 28: FULL, 30: READ_ONLY_MOUNT, 69: FULL, 122: FULL };

/** What a failed write means for the user. */
export function refusalFor(error: unknown): Refusal {
  if (error instanceof Refusal) return error;
  const number = Number(/\(os error (\d+)\)/.exec(String(error))?.[1]);
  return BY_NUMBER[number] ?? new Refusal("unwritable", `cannot be written: ${cause(error)}`);
}

/** What will keep the file at `real` from being replaced or deleted, if that can be seen now. */
export function obstacle(real: string, isDeleting: boolean, home: string): Refusal | undefined {
  const file = stat(real);
  const folder = ancestors(real).find((path) => stat(path)) ?? home;
  // A rename would get round the file's own protection, and nobody wants it to.
  if (file && isReadOnly(file)) return READ_ONLY;
  if (file && !isDeleting) {
    if ((file.nlink ?? 1) > 1) return HARD_LINK;
    if (!WINDOWS && !canOwn(file, Deno.statSync(folder))) return OWNER;
  }
  return (file && openingFault(real)) ?? folderFault(folder, home);
}

function isReadOnly({ mode }: Deno.FileInfo): boolean {
  return mode !== null && (mode & 0o200) === 0;
}

/** Opening a file to write changes nothing in it. */
function openingFault(path: string): Refusal | undefined {
  try {
    Deno.openSync(path, { write: true }).close();
  } catch (error) {
    // A file that has just gone is another run's doing, and the write will notice.
    if (!(error instanceof Deno.errors.NotFound)) return refusalFor(error);
  }
}

function folderFault(folder: string, home: string): Refusal | undefined {
  if (WINDOWS) return undefined;
  const mayWrite = systemTool('[ -w "$1" ] && [ -x "$1" ]', folder).code === 0;
  // Root may write anywhere, and root's own home is often read-only by its mode.
  const info = stat(folder);
  const isProtected = folder !== home && info && isReadOnly(info);
  if (mayWrite && !isProtected) return undefined;
  return refusal(
    "read-only-folder",
    `cannot be written: permission denied in ${folder}`,
    "Make that folder writable or, if it is on a read-only mount, mount that read-write",
  );
}

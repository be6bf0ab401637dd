// Replacing a file so that only its content changes, and foreseeing when that cannot be done.
import { dirname, join } from "node:path";
import { PROGRAM } from "../base/names.ts";
import { Refusal } from "../base/refusal.ts";
import { cause, discard, listFolder, readFile, stat } from "./files.ts";
import { WINDOWS, writeAll } from "./io.ts";
import { ancestors } from "./places.ts";
import { powerShell, systemTool } from "./process.ts";

const TEMPORARY = `.${PROGRAM}.tmp`;
const FULL = new Refusal("full-disk", "cannot be written: the disk is full", {
  fix: "Free some space on that disk",
});

let identity: { uid: number; groups: number[] } | undefined;
let mounts: { point: string; readOnly: boolean }[] | undefined;

/** Who we are. Asked of `id`, since Deno's own call needs a permission and knows no groups. */
function whoami(): { uid: number; groups: number[] } {
  if (identity) return identity;
  const [uid, ...groups] = systemTool("id -u && id -G").stdout.trim().split(/\s+/).map(Number);
  return identity = { uid, groups };
}

/** Throws if `home` belongs to a user other than us and root, as it does under `sudo -E`. */
export function refuseOthersHome(home: string): void {
  const owner = stat(home)?.uid;
  if (!owner || owner === whoami().uid) return;
  throw new Error(
    `${home} belongs to another user, who could not use the files that this run makes. ` +
      "Run it as that user, without sudo. Nothing was written.",
  );
}

/** The mount that holds `path`, where the system lists its mounts as Linux does. */
function mountOf(path: string): { point: string; readOnly: boolean } | undefined {
  mounts ??= systemTool("cat /proc/self/mounts").stdout.trim().split("\n").map((line) => {
    const [, point = "", , options = ""] = line.split(" ");
    const decode = (_: string, octal: string): string => String.fromCharCode(parseInt(octal, 8));
    return { point: point.replace(/\\(\d{3})/g, decode), readOnly: /^ro\b/.test(options) };
  });
  const above = [path, ...ancestors(path)];
  return mounts.findLast(({ point }) => above.includes(point));
}

/** What will keep the file at `real` from being replaced or deleted, if that can be seen now. */
export function obstacle(real: string, deleting: boolean, home: string): Refusal | undefined {
  const refusal = (code: string, message: string, fix: string): Refusal =>
    new Refusal(code, message, { fix });
  const file = stat(real);
  const folder = ancestors(real).find((path) => stat(path))!;
  const mount = WINDOWS ? undefined : mountOf(real);
  if (mount?.readOnly) {
    const fix = "Change it where it is mounted from, or mount that read-write";
    return refusal("read-only-mount", `is on the read-only mount ${mount.point}`, fix);
  }
  if (mount?.point === real) {
    const message = "is a bind mount, which cannot be replaced";
    return refusal("bind-mount", message, "Mount its folder instead");
  }
  // A rename would get round the next two, and nobody wants it to.
  if (file?.mode && !(file.mode & 0o200)) {
    return refusal("read-only", "is read-only", "Make it writable");
  }
  if (!deleting && (file?.nlink ?? 1) > 1) {
    const message = "has a second hard link, which would be left with the old content";
    return refusal("hard-link", message, "Use a symlink in place of the hard link");
  }
  if (WINDOWS) return;

  const { uid, groups } = whoami();
  const { code, stdout } = systemTool('[ -w "$1" ] && [ -x "$1" ] || exit 9; df -Pk "$1"', folder);
  // Root's own home is often not writable by its mode.
  if (code === 9 || folder !== home && !(stat(folder)!.mode! & 0o200)) {
    return refusal(
      "read-only-folder",
      `cannot be written: permission denied in ${folder}`,
      "Make that folder writable",
    );
  }
  if (deleting) return;
  if (
    file && uid !== 0 && (file.uid !== uid || ![...groups, stat(folder)!.gid].includes(file.gid!))
  ) {
    return refusal(
      "owner",
      "has an owner or group that we cannot give its replacement",
      "Make it yours with chown",
    );
  }
  if (/ [1-9]\d* +\d+ +0 +\d+% /.test(stdout)) return FULL;
}

/**
 * Makes the file at `real` hold `after` in one step, or deletes it, if it still holds `before`.
 * False means that it does not. A new file gets `mode`. A failure is a `Refusal`.
 */
export function replaceFile(
  real: string,
  before: string | undefined,
  after: string | undefined,
  mode: number,
): boolean {
  const isUnchanged = (): boolean => {
    const now = readFile(real);
    return now.text === before && !now.unreadable;
  };
  const temporary = join(dirname(real), `.${crypto.randomUUID()}${TEMPORARY}`);
  try {
    if (after === undefined) {
      if (!isUnchanged()) return false;
      Deno.removeSync(real);
      return true;
    }
    Deno.mkdirSync(dirname(real), { recursive: true, mode: 0o700 });
    Deno.writeTextFileSync(temporary, "", { createNew: true, mode });
    if (before !== undefined && WINDOWS) copyWindowsAccess(real, temporary);
    else if (before !== undefined) copyAccess(real, temporary, mode);
    // Opened only now: had another run swept ours away, `cp` would have made a new one.
    const file = Deno.openSync(temporary, { write: true, truncate: true });
    try {
      writeAll(file, after);
      file.syncSync();
    } finally {
      file.close();
    }
    if (!isUnchanged()) return false;
    Deno.renameSync(temporary, real);
    return true;
  } catch (error) {
    // A file that vanished under us is another run's doing.
    if (error instanceof Deno.errors.NotFound || !isUnchanged()) return false;
    if (error instanceof Refusal) throw error;
    if (isFullDisk(error)) throw FULL;
    throw new Refusal("unwritable", `cannot be written: ${cause(error)}`);
  } finally {
    discard(temporary);
  }
}

/** Gives `to` the owner, mode and ACL of `from`, and the owner's bits of `mode`. Deno knows no ACL. */
function copyAccess(from: string, to: string, mode: number): void {
  const flags = Deno.build.os === "linux" ? "--attributes-only --preserve=all" : "-p";
  const { code } = systemTool(`cp ${flags} -- "$1" "$2"`, from, to);
  const [old, made] = [Deno.statSync(from), Deno.statSync(to)];
  if (code !== 0 || made.uid !== old.uid || made.gid !== old.gid || made.mode !== old.mode) {
    throw new Refusal("access", "cannot be replaced with the same owner, mode and ACL", {
      fix: "Check that it is yours, and that the system's cp works",
    });
  }
  if (mode & ~old.mode! & 0o700) Deno.chmodSync(to, old.mode! & 0o7777 | mode);
}

const COPY_WINDOWS_ACCESS = [
  "$ErrorActionPreference = 'Stop'",
  "function Show($path) { $acl = Get-Acl -LiteralPath $path; $acl.Owner + $acl.AccessToString }",
  "if ((Show $env:FROM) -eq (Show $env:TO)) { exit 0 }",
  "Set-Acl -LiteralPath $env:TO -AclObject (Get-Acl -LiteralPath $env:FROM)",
  "if ((Show $env:FROM) -ne (Show $env:TO)) { exit 1 }",
].join("; ");

function copyWindowsAccess(from: string, to: string): void {
  if (powerShell(COPY_WINDOWS_ACCESS, { FROM: from, TO: to }).code === 0) return;
  throw new Refusal("access", "cannot be replaced with the same owner and ACL", {
    fix: "Check that it is yours, and that PowerShell works",
  });
}

/** By the system's error number, since Windows words its errors in the user's language. */
function isFullDisk(error: unknown): boolean {
  const numbers = WINDOWS ? [39, 112, 1295] : Deno.build.os === "darwin" ? [28, 69] : [28, 122];
  return numbers.some((number) => String(error).includes(`(os error ${number})`));
}

/** Deletes what an interrupted run left in a folder. */
export function sweep(folder: string): void {
  for (const path of listFolder(folder)) if (path.endsWith(TEMPORARY)) discard(path);
}

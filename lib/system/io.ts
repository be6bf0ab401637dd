// The process and the few file calls that the hook needs. No import: each costs every write time.

/** The most that is read of a payload or a saved result. */
const MAX_BYTES = 64 * 1024 * 1024;
const DEADLINE_MS = 5000;
const CHUNK = 65536;

export const WINDOWS = Deno.build.os === "windows";

/** A variable's value. An empty one is unset. */
export function env(name: string): string | undefined {
  return Deno.env.get(name) || undefined;
}

/**
 * The first `MAX_BYTES` of a file, or of standard input. The rest is drained for a while, so that
 * the writer sees no broken pipe. Where input `mayStall`, it ends by the deadline as well.
 */
export async function readInput(mayStall: boolean, path?: string): Promise<string> {
  const source = path === undefined ? Deno.stdin : Deno.openSync(path);
  const deadline = Date.now() + DEADLINE_MS;
  const timeout = mayStall &&
    new Promise<null>((resolve) => setTimeout(resolve, DEADLINE_MS, null));
  // Grown on demand: a buffer of the full size would set off a garbage collection at every start.
  let buffer = new Uint8Array(2 * CHUNK);
  let size = 0;
  while (size < MAX_BYTES || Date.now() < deadline) {
    if (size + CHUNK > buffer.length) {
      const larger = new Uint8Array(Math.min(4 * buffer.length, MAX_BYTES + CHUNK));
      larger.set(buffer);
      buffer = larger;
    }
    const free = buffer.subarray(size, size + CHUNK);
    // A blocking read is the quicker, as it needs no second thread.
    const count = timeout
      ? await Promise.race([timeout, source.read(free)])
      : source.readSync(free);
    if (count === null) break;
    size = Math.min(size + count, MAX_BYTES);
  }
  return new TextDecoder().decode(buffer.subarray(0, size));
}

/** Writes all of `text`, since one write may take only part of it. */
export function writeAll(stream: Pick<Deno.FsFile, "writeSync">, text: string): void {
  const bytes = new TextEncoder().encode(text);
  for (let done = 0; done < bytes.length;) done += stream.writeSync(bytes.subarray(done));
}

export function print(stream: "stdout" | "stderr", text: string): void {
  writeAll(Deno[stream], text);
}

/** The width of the terminal on standard output, if there is one. */
export function terminalWidth(): number | undefined {
  return Deno.stdout.isTerminal() ? Deno.consoleSize().columns || 80 : undefined;
}

/** A path with its links resolved, and with forward slashes. */
export function resolved(path: string): string {
  const real = Deno.realPathSync(path);
  return WINDOWS ? real.replaceAll("\\", "/") : real;
}

/** The text of a regular file of at most `MAX_BYTES`. */
export function readRegular(path: string): string | undefined {
  const { isFile, size } = Deno.statSync(path);
  return isFile && size <= MAX_BYTES ? Deno.readTextFileSync(path) : undefined;
}

/**
 * Adds a line to a private file in one write, so that parallel calls do not mix. A file past
 * `limit` first becomes `older`. A link or a pipe of that name is left alone.
 */
export function appendLine(path: string, line: string, limit: number, older: string): void {
  try {
    const { isFile, size } = Deno.lstatSync(path);
    if (!isFile) return;
    if (size > limit) Deno.renameSync(path, older);
  } catch (error) {
    if (!(error instanceof Deno.errors.NotFound)) throw error;
  }
  Deno.writeTextFileSync(path, `${line}\n`, { append: true, mode: 0o600 });
}

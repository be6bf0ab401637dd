// The process and the few file calls that the hook needs. No import: each costs every write time.

/** The most that is read of a payload or a saved result. */
export const MAX_BYTES = 64 * 1024 * 1024;
const DEADLINE_MS = 5000;
const CHUNK = 65536;

export const WINDOWS = Deno.build.os === "windows";

/** A variable's value. An empty one is unset. */
export function env(name: string): string | undefined {
  return Deno.env.get(name) || undefined;
}

/** Drains standard input until its end or the deadline, and returns its first `MAX_BYTES`. */
export function readStdin(): Promise<string> {
  return readAll(Deno.stdin, DEADLINE_MS);
}

/** The first `MAX_BYTES` of a file, or of standard input, which a person may be slow to fill. */
export async function readPayload(path?: string): Promise<string> {
  return readAll(path === undefined ? Deno.stdin : await Deno.open(path));
}

async function readAll(source: Pick<Deno.FsFile, "read">, deadline?: number): Promise<string> {
  // Grown on demand: a buffer of the full size would set off a garbage collection at every start.
  let buffer = new Uint8Array(2 * CHUNK);
  let size = 0;
  const drain = async (): Promise<void> => {
    while (deadline || size < MAX_BYTES) {
      if (size + CHUNK > buffer.length) {
        const larger = new Uint8Array(Math.min(4 * buffer.length, MAX_BYTES + CHUNK));
        larger.set(buffer);
        buffer = larger;
      }
      const count = await source.read(buffer.subarray(size, size + CHUNK));
      if (count === null) return;
      size = Math.min(size + count, MAX_BYTES);
    }
  };
  await Promise.race([
    drain(),
    new Promise((resolve) => deadline && setTimeout(resolve, deadline)),
  ]);
  return new TextDecoder().decode(buffer.subarray(0, size));
}

/** Writes all of `text`, since one write may take only part of it. */
export function print(stream: "stdout" | "stderr", text: string): void {
  const bytes = new TextEncoder().encode(text);
  for (let done = 0; done < bytes.length;) done += Deno[stream].writeSync(bytes.subarray(done));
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

/** The most that is read of a payload or a saved result. */
export const MAX_BYTES = 64 * 1024 * 1024;
const DEADLINE_MS = 5000;
const CHUNK = 65536;

/** Drains standard input until its end or the deadline, and returns its first `MAX_BYTES`. */
export async function readStdin(): Promise<string> {
  // Grown on demand: a buffer of the full size would set off a garbage collection at every start.
  let buffer = new Uint8Array(2 * CHUNK);
  let size = 0;
  const drain = async (): Promise<void> => {
    for (;;) {
      if (size + CHUNK > buffer.length) {
        const larger = new Uint8Array(Math.min(4 * buffer.length, MAX_BYTES + CHUNK));
        larger.set(buffer);
        buffer = larger;
      }
      const count = await Deno.stdin.read(buffer.subarray(size, size + CHUNK));
      if (count === null) return;
      size = Math.min(size + count, MAX_BYTES);
    }
  };
  await Promise.race([drain(), new Promise((resolve) => setTimeout(resolve, DEADLINE_MS))]);
  const text = new TextDecoder().decode(buffer.subarray(0, size));
  // A shell drops NUL bytes on the way through the shim, and both ways in must agree.
  return text.includes("\0") ? text.replace(/\0+/g, "") : text;
}

/** Writes all of `text`, since one write may take only part of it. */
export function writeAll(stream: { writeSync(bytes: Uint8Array): number }, text: string): void {
  const bytes = new TextEncoder().encode(text);
  for (let done = 0; done < bytes.length;) done += stream.writeSync(bytes.subarray(done));
}

/** The most that is read of a payload or a saved result. */
export const MAX_BYTES = 64 * 1024 * 1024;
const DEADLINE_MS = 5000;

/** Drains standard input until its end or the deadline, and returns its first `MAX_BYTES`. */
export async function readStdin(): Promise<string> {
  // The system maps pages as they are written, so a small payload costs a small buffer.
  const buffer = new Uint8Array(MAX_BYTES + 65536);
  let size = 0;
  const drain = async (): Promise<void> => {
    for (;;) {
      const count = await Deno.stdin.read(buffer.subarray(size, size + 65536));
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

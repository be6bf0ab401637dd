import type { Notice } from "../clients/wire.ts";
import { env, readRegular, resolved } from "../system/io.ts";

/** The result that a notice names, if that is a regular file in the client's own place for them. */
export function readSavedResult({ file, folder, name }: Notice): string | undefined {
  try {
    const temp = env("TMPDIR") ?? env("TMP") ?? env("TEMP") ?? "/tmp";
    const root = `${resolved(typeof folder === "string" ? folder : temp)}/`;
    const real = resolved(file);
    if (real.startsWith(root) && name.test(real.slice(root.length))) return readRegular(real);
  } catch {
    // The file is gone or unreadable: the response itself may still hold findings.
  }
}

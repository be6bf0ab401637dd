import gte from "semver/functions/gte.js";
import type { Client } from "../clients/client.ts";
import { withScratch } from "../system/files.ts";
import { runBounded } from "../system/process.ts";

/** What `program --version` says, with these variables pointed at a scratch folder. */
export async function readVersion(
  program: string,
  variables: string[] = [],
): Promise<string | undefined> {
  const ask = (scratch?: string) =>
    runBounded([program, "--version"], {
      env: Object.fromEntries(scratch ? variables.map((name) => [name, scratch]) : []),
    });
  let outcome = await (variables.length > 0 ? withScratch(ask) : ask());
  // A version manager's launcher may need the real folders to find the program at all.
  if (variables.length > 0 && outcome?.code) outcome = await ask();
  if (outcome?.code !== 0) return;
  return /(?<![\d.])\d{1,9}\.\d{1,9}\.\d{1,15}/.exec(outcome.stdout || outcome.stderr)?.[0];
}

export function inRange({ range }: Client, version: string | undefined): boolean {
  // The library's own ranges take longer to set up than a whole plan.
  const [, from, below = Infinity] = /^>=(\S+)(?: <(\d+))?$/.exec(range)!;
  return version !== undefined && gte(version, from, { loose: true }) &&
    parseInt(version) < Number(below);
}

/** Why `version` does not serve, if it does not. */
export function versionFault(client: Client, program?: string, version?: string): string | false {
  const seen = !program
    ? `\`${client.program}\` is not on PATH`
    : version
    ? `found ${version}`
    : `\`${client.program} --version\` gave no version`;
  return !inRange(client, version) && `needs version ${client.range}; ${seen}`;
}

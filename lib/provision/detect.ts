import satisfies from "semver/functions/satisfies.js";
import type { Client } from "../providers/client.ts";
import { attempt, findPrograms, locate, type Machine } from "./machine.ts";
import { runBounded } from "./process.ts";

/** What was found of one client. */
export interface Detection {
  client: Client;
  detected: boolean;
  /** Undefined when it was not asked for or could not be read. */
  version?: string;
  inRange: boolean;
}

/** Looks for each client, and asks those that `needsVersion` picks, all at once. */
export function detect(
  clients: Client[],
  machine: Machine,
  needsVersion: (client: Client) => boolean,
): Promise<Detection[]> {
  const versions = new Map<string, Promise<string | undefined>>();
  return Promise.all(clients.map(async (client) => {
    const also = client.programFolder ? [locate(client.programFolder, client, machine)] : [];
    const [program] = findPrograms(client.program, machine, also);
    const folder = attempt(() => Deno.statSync(locate("", client, machine)));
    if (program && needsVersion(client) && !versions.has(program)) {
      versions.set(program, readVersion(program, client.scratch));
    }
    const version = await versions.get(program);
    const inRange = version !== undefined && satisfies(version, client.range);
    return { client, detected: Boolean(program || folder?.isDirectory), version, inRange };
  }));
}

async function readVersion(program: string, variables: string[] = []): Promise<string | undefined> {
  const scratch = variables.length > 0 ? attempt(() => Deno.makeTempDirSync()) : undefined;
  const env = Object.fromEntries(scratch ? variables.map((name) => [name, scratch]) : []);
  let outcome = await runBounded([program, "--version"], { env });
  if (scratch) attempt(() => Deno.removeSync(scratch, { recursive: true }));
  // A version manager's launcher may need the real folders to find the program at all.
  if (scratch && outcome?.code) outcome = await runBounded([program, "--version"]);
  if (outcome?.code !== 0) return;
  return /(?<![\d.])\d+\.\d+\.\d+/.exec(outcome.stdout || outcome.stderr)?.[0];
}

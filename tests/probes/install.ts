// The real clients, installed from npm into the user's cache.
import { join } from "node:path";
import { cached, run } from "../../scripts/support.ts";
import { RECIPES } from "./recipes.ts";

/** Returns the path of the client's executable. */
export async function installClient(id: string, version: string): Promise<string> {
  const { package: name, bin } = RECIPES[id];
  const spec = `${name}@${version}`;
  const prefix = await cached(
    `clients/${spec.replace("/", "+")}`,
    (folder) => run(["npm", "install", "--ignore-scripts", "--prefix", folder, spec]),
  );
  return join(prefix, "node_modules", bin);
}

/** The words that run a command with no network but loopback, and let no process of it outlive it. */
export const ISOLATE = [
  "unshare",
  ...Deno.uid() === 0 ? [] : ["--map-root-user"],
  ...["--net", "--pid", "--fork", "--mount-proc"],
  ...["sh", "-c", 'ip link set lo up && "$@"', "sh"],
];

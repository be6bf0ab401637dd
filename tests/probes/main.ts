// Usage: deno task probe [ID[@VERSION]...]. Needs Linux, npm, micromamba, `unshare` and `ip`.
import { join } from "node:path";
import { table } from "../../lib/cli/text.ts";
import { CLIENTS } from "../../lib/providers/clients.ts";
import { compileProgram } from "../../scripts/compile.ts";
import { cached, condaPackage, run, runScript } from "../../scripts/support.ts";
import { type Recipe, RECIPES } from "./recipes.ts";
import { type Scenario, SCENARIOS } from "./scenarios.ts";
import { type Job, NO_FEEDBACK } from "./session.ts";

const ROWS = [...SCENARIOS.map(({ id }) => id), "instructions", "status", "control"];
// Its own PID namespace as well, so that no background service outlives a session.
const ISOLATE = [
  "unshare",
  ...Deno.uid() === 0 ? [] : ["--map-root-user"],
  "--net",
  "--pid",
  "--fork",
  "--mount-proc",
]
  .concat("sh", "-c", 'ip link set lo up && "$@"', "sh");

/** The scenarios that apply to a client, grouped by the session that they need. */
function sessionsOf(recipe: Recipe): Scenario[][] {
  const groups = Object.groupBy(
    SCENARIOS.filter(({ way }) => !way || recipe[way]),
    ({ moved, way }) => moved ? "moved" : way === "script" && recipe.scriptEnv ? "script" : "usual",
  );
  return Object.values(groups);
}

/** Each row's fault for one client; null is a pass. */
async function probe(
  job: Omit<Job, "scenarios" | "hooked">,
): Promise<Record<string, string | null>> {
  const faults: Record<string, string | null> = { control: null };
  for (const scenarios of sessionsOf(RECIPES[job.id])) {
    const [hooked, control] = await Promise.all([true, false].map(async (hooked) => {
      const root = join(job.root, `${scenarios[0].id}${hooked ? "" : "-control"}`);
      await Deno.mkdir(root, { recursive: true });
      const session: Job = { ...job, root, hooked, scenarios: scenarios.map(({ id }) => id) };
      const script = join(import.meta.dirname!, "session.ts");
      return JSON.parse(
        await run([...ISOLATE, Deno.execPath(), "run", "-A", script, JSON.stringify(session)]),
      );
    }));
    for (const row in hooked) faults[row] ??= hooked[row];
    // Without the hook, each positive scenario has to fail, and only for want of feedback.
    const odd = scenarios.find(({ id, silent }) => control[id] !== (silent ? null : NO_FEEDBACK));
    if (odd) faults.control = `${odd.id} without the hook: ${control[odd.id] ?? "passed"}`;
    if (!control.instructions) faults.control = "the instructions came without sync";
  }
  return faults;
}

await runScript(async () => {
  const wanted = (Deno.args.length > 0 ? Deno.args : CLIENTS.map(({ id }) => id)).map((arg) => {
    const [id, version] = arg.split("@");
    const client = CLIENTS.find((client) => client.id === id);
    if (!client) {
      throw new Error(`No client ${id}. Choose from: ${Object.keys(RECIPES).join(", ")}`);
    }
    return { id, version: version ?? client.probed };
  });
  const binary = Deno.env.get("FINDINGS_BINARY") ?? await compileProgram();
  const node = join(await condaPackage("nodejs", "24"), "bin/node");
  const root = await Deno.makeTempDir({ prefix: "probe-" });
  const server = join(root, "server.mjs");
  await run([
    Deno.execPath(),
    "bundle",
    "--output",
    server,
    join(import.meta.dirname!, "server.ts"),
  ]);

  const columns: string[][] = [];
  let failed = 0;
  for (const { id, version } of wanted) {
    const { package: name, bin, open = [] } = RECIPES[id];
    const spec = `${name}@${version}`;
    const prefix = await cached(
      `clients/${spec.replace("/", "+")}`,
      (folder) => run(["npm", "install", "--ignore-scripts", "--prefix", folder, spec]),
    );
    console.error(`Probing ${spec}`);
    const program = join(prefix, "node_modules", bin);
    const faults = await probe({
      id,
      binary,
      program,
      node,
      server,
      root: join(root, `${id}-${version}`),
    });
    columns.push([
      version,
      ...ROWS.map((row) => {
        if (!faults[row]) return row in faults ? "pass" : "-";
        if (open.includes(row) && faults[row] === NO_FEEDBACK) return "open";
        console.error(`  ${row}: ${faults[row]}`);
        failed++;
        return "FAIL";
      }),
    ]);
  }

  const rows = ["version", ...ROWS].map((row, at) => [row, ...columns.map((column) => column[at])]);
  console.log(table(["", ...wanted.map(({ id }) => id)], rows));
  console.log(
    `\n${columns.flat().filter((cell) => cell === "pass").length} passed, ${failed} failed`,
  );
  if (failed > 0) throw new Error(`Logs and model requests are in ${root}`);
  await Deno.remove(root, { recursive: true });
});

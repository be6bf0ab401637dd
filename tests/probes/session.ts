// One headless session of a real client. It runs inside the loopback-only namespace.
// Usage: session.ts JOB, where JOB is JSON. Prints each scenario's fault, or null, as JSON.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { dirname, join } from "node:path";
import { CLIENTS } from "../../lib/providers/clients.ts";
import { attempt, locate } from "../../lib/provision/machine.ts";
import { run } from "../../scripts/support.ts";
import { type Call, conversation, type Reply, serveModel } from "./model.ts";
import { RECIPES, SCRIPT_OUTPUT, type Stage } from "./recipes.ts";
import { trapsOf, USERS_TEXT } from "./traps.ts";
import { EXTRA_TOOL, hashOf, lineOf, type Scenario, SCENARIOS } from "./scenarios.ts";

export interface Job {
  id: string;
  scenarios: string[];
  /** False for the control run, which has no `sync`. */
  hooked: boolean;
  /** The name of one of the client's traps, to set for this session. */
  trap?: string;
  binary: string;
  program: string;
  node: string;
  server: string;
  /** An empty folder for the session. */
  root: string;
}

export const NO_FEEDBACK = "the feedback came 0 times";
const TIME_LIMIT_MS = 180_000;

async function runSession(job: Job): Promise<Record<string, string | null>> {
  if (Deno.networkInterfaces().some(({ name }) => name !== "lo")) throw new Error("not isolated");
  const client = CLIENTS.find(({ id }) => id === job.id)!;
  const recipe = RECIPES[job.id];
  const scenarios = SCENARIOS.filter(({ id }) => job.scenarios.includes(id));

  const main = conversation("PROBE-MAIN make the writes", [...recipe.warmUp ?? []]);
  const sub = conversation("PROBE-SUB make the write", []);
  const lastCalls = scenarios.map(({ id, tool, way }): Call => {
    const server = way === "oddServer" ? recipe.oddServer[1] : way === "direct" ? "plain" : "kb";
    const calls = (way === "direct" || way === "script" ? recipe[way]! : recipe.call)(
      server,
      tool,
      { id },
    );
    main.calls.push(...way === "subagent" ? recipe.subagent!(sub.prompt) : calls);
    if (way === "subagent") sub.calls.push(...calls);
    return calls.at(-1)!;
  });
  const model = serveModel([main, sub]);

  const [home, project, temp, bin] = ["it's a $HOME & é", "project", "tmp", "bin"].map((name) => {
    Deno.mkdirSync(join(job.root, name));
    return join(job.root, name);
  });
  Deno.symlinkSync(job.program, join(bin, client.program));
  const env: Record<string, string> = {
    HOME: home,
    TMPDIR: temp,
    PATH: `${bin}:${dirname(job.node)}:/usr/bin:/bin`,
    ...scenarios[0].moved && { [/\w+/.exec(client.folder[0])![0]]: join(job.root, "moved") },
    ...scenarios[0].way === "script" && recipe.scriptEnv,
  };
  const place = (name: string): string =>
    locate(name, client, { windows: false, home, project, env: (name) => env[name] });
  const folder = place("");
  const trap = job.trap ? trapsOf(client)[job.trap] : {};
  const log = join(job.root, "calls.log");
  const server = { command: job.node, args: [job.server, log] };
  const stage: Stage = {
    program: job.program,
    url: `http://127.0.0.1:${model.addr.port}`,
    prompt: main.prompt,
    servers: { kb: server, [recipe.oddServer[0]]: server, ...recipe.direct && { plain: server } },
    env,
    folder,
    write(file, content) {
      const text = typeof content === "string" ? content : JSON.stringify(content, null, 2);
      [folder, dirname(join(folder, file))].forEach((path) =>
        Deno.mkdirSync(path, { recursive: true })
      );
      Deno.writeTextFileSync(join(folder, file), text);
    },
  };
  const start = recipe.start(stage);
  Object.assign(env, start.env);

  const faults: Record<string, string | null> = {};
  trap.before?.(place);
  if (job.hooked) {
    const config =
      `write_findings_clients: {${job.id}: true}\nwrite_findings_tools: [${EXTRA_TOOL}]\n`;
    Deno.writeTextFileSync(join(home, ".cartographer.yaml"), config);
    const options = { env, clearEnv: true, cwd: project };
    await run([job.binary, "sync", "--client", job.id], options);
    await recipe.approve?.(stage);
    trap.after?.(place);
    const { stdout } = await new Deno.Command(job.binary, {
      ...options,
      args: ["status", "--json"],
    }).output();
    const status = JSON.parse(new TextDecoder().decode(stdout)).clients[CLIENTS.indexOf(client)];
    faults.status = status.fires && status.current && status.version
      ? null
      : JSON.stringify(status);
  }

  const output = Deno.createSync(join(job.root, "client.log"));
  const options = { env, cwd: project, timeout: TIME_LIMIT_MS, killSignal: "SIGKILL" } as const;
  const child = spawn(job.program, start.args, { ...options, stdio: ["ignore", "pipe", "pipe"] });
  for (const stream of [child.stdout, child.stderr]) {
    stream.on("data", (bytes) => output.writeSync(bytes));
  }
  await once(child, "exit");
  const requests = JSON.stringify({ main: main.requests, sub: sub.requests }, null, 1);
  Deno.writeTextFileSync(join(job.root, "requests.json"), requests);

  const called = attempt(() => Deno.readTextFileSync(log).split("\n")) ?? [];
  for (const [at, scenario] of scenarios.entries()) {
    const reply = main.replies.get(lastCalls[at]) ?? sub.replies.get(lastCalls[at]);
    faults[scenario.id] = judge(scenario, reply, called.filter((id) => id === scenario.id).length);
  }
  const told = count(main.requests[0], "A write is done when its response has no findings");
  faults.instructions = told === 1 ? null : `the instructions came ${told} times`;
  if (trap.before) {
    faults.user = count(main.requests.at(-1), USERS_TEXT) ? null : "the user's own text is hidden";
  }
  return faults;
}

/** What is wrong with the model's next request after a scenario's call, if anything. */
function judge(
  { id, way, silent, isError, blocks }: Scenario,
  reply: Reply | undefined,
  calls: number,
): string | null {
  if (calls !== 1) return `the tool ran ${calls} times`;
  if (!reply) return "the model got no result";
  if (reply.isError && !isError) return "the result is marked as an error";
  // Some clients give a file's name in place of a large result, with or without a hook.
  const signs = way === "script"
    ? [SCRIPT_OUTPUT]
    : [hashOf(id), ...id.endsWith("-kb") ? ["aved to"] : []];
  if (!signs.some((sign) => count(reply.result, sign))) return "the result is lost";
  const notes = count(reply.request, lineOf(id));
  if (notes !== (silent ? 0 : 1)) return `the feedback came ${notes} times`;
  const total = new Set(blocks(id).join().match(/probe\/[\w-]+\.md/g)).size;
  return silent || count(reply.request, `: ${total} lint findings.`) ? null : "the count is wrong";
}

function count(value: unknown, text: string): number {
  return JSON.stringify(value ?? "").split(text).length - 1;
}

if (import.meta.main) {
  console.log(JSON.stringify(await runSession(JSON.parse(Deno.args[0]))));
  Deno.exit(0);
}

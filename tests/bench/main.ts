// Usage: deno task bench. Needs jq, bash and GNU time. The method is in docs/performance.md.
import { spawnSync } from "node:child_process";
import { pathToFileURL } from "node:url";
import { table } from "../../lib/cli/text.ts";
import { compile } from "../../scripts/compile.ts";
import { COMMAND_CLIENTS, commandOf, Home, ROOT, SHIM, which } from "../support.ts";
import { CLEAN, large, THREE } from "./payloads.ts";

const JQ = `[.tool_response[].text | fromjson? | .findings[]?] | select(length > 0)
  | "\\(length) findings", (.[:10][] | "\\(.check) \\(.path): \\(.message)")`;

using home = new Home().with();
// Both in one folder: where a binary lies moves its start by more than the hook's own work.
const [binary, emptyProgram] = ["cartographer-findings", "empty"].map(home.path);
await compile(`${ROOT}/main.ts`, binary);
const runtime = await compile(home.write("main.ts", "export {};"), emptyProgram);
const emptyScript = home.script("empty.sh", "");
const jqShim = home.script(
  "jq.sh",
  `out=$(jq -r '${JQ}'); [ -z "$out" ] || { echo "$out" >&2; exit 2; }`,
);
home.config("write_findings_clients: {kilo: true}\n");
home.exec([binary, "sync"]);
Deno.env.set("LC_ALL", "C.UTF-8");

const [claude, codex] = COMMAND_CLIENTS.map((client) => commandOf(home, client));
const jobs = new Map();

/** Registers a whole process to time, and returns a function that gives its median in ms. */
function job(command, input = "", expected = 0) {
  const key = JSON.stringify([command, input]);
  const bytes = new TextEncoder().encode(input);
  const once = command[0] === binary
    ? () =>
      new Deno.Command(command[0], { args: command.slice(1), env: home.env, clearEnv: true })
        .outputSync().code
    : () => spawnSync(command[0], command.slice(1), { input: bytes }).status;
  if (!jobs.has(key)) {
    jobs.set(key, { command, once, expected, every: bytes.length > 5e6 ? 10 : 1, times: [] });
  }
  const { times } = jobs.get(key);
  return () => times.toSorted((a, b) => a - b)[times.length >> 1];
}

const sh = (command, ...rest) => job(["/bin/sh", "-c", command], ...rest);
const bash = (...args) => ["bash", ...args];
const script = ["empty script", sh(emptyScript)];
const program = ["empty program", sh(emptyProgram)];
const rows = [];

for (const [name, input] of Object.entries(CLEAN)) {
  rows.push([name, sh(claude, input), script, sh(jqShim, input)]);
}
const [, small, , , big] = Object.values(CLEAN);
rows.push(["clean, 3 KB, Codex's command", job(bash("-c", codex), small), [
  "empty script, same form",
  job(bash("-c", `${emptyScript} || true`)),
]]);
for (const [size, input] of [["3 KB", small], ["500 KB", big]]) {
  rows.push([`clean, ${size}, shim under bash`, job(bash(home.path(SHIM)), input), [
    "empty script under bash",
    job(bash(emptyScript)),
  ]]);
}
rows.push(["3 findings", sh(claude, THREE, 2), program, sh(jqShim, THREE, 2)]);
rows.push(["3 findings, binary alone", sh(`${binary} hook write-findings`, THREE, 2), program]);
const [one, ten] = [large(1e6), large(1e7)];
for (const [at, [shape, input]] of one.entries()) {
  rows.push([`1 MB, ${shape}`, sh(claude, input, 2), program, at === 0 && sh(jqShim, input, 2)]);
}
rows.push(["1 MB, shim under bash", job(bash(home.path(SHIM)), one[0][1], 2), program]);
for (const [at, [shape, input]] of ten.entries()) {
  rows.push([`10 MB, ${shape}`, sh(claude, input, 2), ["its 1 MB", sh(claude, one[at][1], 2)]]);
}
const direct = ["empty program", job([emptyProgram])];
rows.push(["sync, nothing to change", job([binary, "sync"]), direct]);
rows.push(["status", job([binary, "status"], "", 1), direct]);

for (let round = 0; round < 100; round++) {
  const order = [...jobs.values()].map((each) => [Math.random(), each]).sort(([a], [b]) => a - b);
  for (const [, { command, once, expected, every, times }] of order) {
    if (round % every) continue;
    const start = performance.now();
    const code = once();
    times.push(performance.now() - start);
    if (code !== expected) throw new Error(`${command.join(" ")} exited ${code}`);
  }
}

const ms = (median) => median ? median().toFixed(1) : "";
console.log(`\nMedian ms of whole processes, on Deno ${runtime}\n`);
console.log(table(
  ["WORK", "MS", "BASELINE", "MS", "RATIO", "JQ MS"],
  rows.map((
    [name, ours, [baseline, base], jq],
  ) => [name, ms(ours), baseline, ms(base), (ours() / base()).toFixed(2), ms(jq)]),
));

const peakBytes = (command, input) => {
  home.exec([which("time"), "-qf", "%M", "-o", home.path("peak"), "/bin/sh", "-c", command], {
    input,
  });
  return Number(home.read("peak")) * 1024;
};
const floor = peakBytes(emptyProgram, "");
console.log(
  `\nPeak memory above the empty program's ${
    (floor / 1e6).toFixed(0)
  } MB, as a multiple of the payload\n`,
);
console.log(
  table(
    ["10 MB", "RATIO"],
    ten.map(([shape, input]) => [shape, ((peakBytes(claude, input) - floor) / 1e7).toFixed(1)]),
  ),
);

// The shim is swapped for one that leaves a mark, to count the processes that a plugin starts.
home.write(SHIM, `#!/bin/sh\necho >>${home.path("starts")}`);
const { afterTool } = (await import(pathToFileURL(home.hookFile("cline")).href)).default.hooks;
const calls = [["kb__concept_write", "clean write"], ["kb__lint", "other tool"]];
console.log("\nIn a plugin, over 10,000 calls\n");
const pluginRows = [];
for (const [toolName, name] of calls) {
  home.write("starts", "");
  const call = {
    toolCall: { toolName },
    result: { output: { content: JSON.parse(small).tool_response } },
  };
  const start = performance.now();
  for (let count = 0; count < 10_000; count++) await afterTool(call);
  pluginRows.push([
    name,
    ((performance.now() - start) / 10).toFixed(1),
    String(home.read("starts").length),
  ]);
}
console.log(table(["CALL", "µS EACH", "PROCESSES"], pluginRows));

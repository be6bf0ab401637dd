import assert from "node:assert/strict";
import * as fc from "fast-check";
import { command } from "../../lib/clients/command.ts";
import { DEFAULTS } from "../../lib/config/config.ts";
import { answer } from "../../lib/hook/run.ts";
import { shimFile } from "../../lib/sync/contents.ts";
import { mangled, pathPart, wrapped } from "../support/generators.ts";
import { DATA, Home, SHIM } from "../support/home.ts";
import { finding, fixture, payload, write } from "../support/payloads.ts";
import { lacks, runs, which } from "../support/process.ts";

const shimFor = (file, config) =>
  shimFile(SHIM, { file, runner: [] }, { ...DEFAULTS, ...config }).add({});

/** Notices of saved files, and a list of findings with white space at each place in its key. */
const MUST_REACH = [
  fixture("claude/large-300k"),
  fixture("copilot/big60"),
  payload({ llmContent: "Tool output was too large and" }),
  JSON.stringify(
    { tool_input: Array(12_000).fill(0), tool_response: { findings: ["x"] } },
    null,
    1,
  ),
  write([finding()]).replace("{", `{${"\n".repeat(10_001)}`),
  write([finding()], { a: 1 }).replace("{", `{"b":[${"\n{},".repeat(10_001)}\n{}],`),
  payload("… The full result is saved to"),
  payload('superseded\nfindings:\n["x"]'),
  payload('{"f\\u0069ndings":["x"]}'),
  payload('{"findings":\n["x"]}').replace("\\n", "\\u000a"),
  '{"tool_input":{}\n,"tool_response":{"findings":[\n{"check":"a"},\n{"check":"b"}]}}',
].concat(
  [" ", "  ", "\n", " \n", "\t"]
    .flatMap((gap) => [`${gap}:[`, `:${gap}[`, `:[${gap}`, `: [${gap}`])
    .map((middle) => `{"findings"${middle}"x"]}`)
    .flatMap((result) => [payload(result), payload("@").replace('"@"', result)]),
);

for (const [shell, ...args] of [["dash"], ["bash"], ["busybox", "sh"], ["zsh"]]) {
  Deno.test(
    `${shell}: whatever the hook would answer reaches it whole`,
    { ignore: lacks(shell) },
    async () => {
      using home = new Home();
      const shim = home.write("shim.sh", shimFor(home.script("echo", "cat")));
      const env = { ...home.env, LC_ALL: "C.UTF-8" };
      for (const input of MUST_REACH) {
        const { stdout } = home.exec([which(shell), ...args, shim], { input, env });
        assert.deepEqual(JSON.parse(stdout), JSON.parse(input));
      }
      const reply = (input) => answer(["write-findings"], input.toWellFormed());
      await fc.assert(
        fc.property(fc.oneof(mangled, wrapped.map(({ input }) => input)), (input) => {
          const { code, stdout, stderr } = home.exec([which(shell), ...args, shim], { input, env });
          assert.deepEqual([code, stderr, reply(stdout)], [0, "", reply(input)]);
        }),
        runs(300),
      );
    },
  );

  Deno.test(`${shell}: any path and tool name stays text`, { ignore: lacks(shell) }, async () => {
    await fc.assert(
      fc.property(pathPart, pathPart, (name, tool) => {
        using home = new Home(name);
        const program = home.write("program", '#!/bin/sh\nprintf "%s|" "$@"', 0o755);
        home.write(SHIM, shimFor(program, { extraTools: [tool], mute: [tool], log: true }));
        for (const [channel, more] of [["stderr", ""], ["context", "--channel|context|"]]) {
          const { stdout } = home.exec([which(shell), ...args, "-c", command("x", channel, "sh")], {
            input: write([finding()]),
          });
          const controls = `--mute=${tool}|--log=${home.path(DATA)}`;
          assert.equal(stdout, `hook|write-findings|--tool=${tool}|${controls}|--client|x|${more}`);
        }
      }),
      runs(40),
    );
  });
}

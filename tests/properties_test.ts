import assert from "node:assert/strict";
import * as fc from "fast-check";
import { parse } from "jsonc-parser";
import { CHANNELS } from "../lib/clients/channels.ts";
import { command, handlerFor } from "../lib/clients/command.ts";
import { entryEdit, handlersOf } from "../lib/clients/entry.ts";
import { DEFAULTS } from "../lib/config/config.ts";
import { answer } from "../lib/hook/run.ts";
import { JsonScanner } from "../lib/note/json_values.ts";
import { toolPattern } from "../lib/note/tools.ts";
import { shimFile } from "../lib/sync/contents.ts";
import { instructionsBlock } from "../lib/sync/instructions.ts";
import { mangled, pathPart, settings, trickyText, wrapped } from "./generators.ts";
import {
  DATA,
  finding,
  fixture,
  Home,
  lacks,
  payload,
  PROGRAM,
  runs,
  SHARED_CLIENTS,
  SHIM,
  which,
  write,
} from "./support.ts";

const shimFor = (file, config) =>
  shimFile(SHIM, { file, runner: [] }, { ...DEFAULTS, ...config }).add({});
const comments = (text) => text.match(/\/\/ c,\]|\/\* \} \*\/|\/\/ d/g)?.length;

function isSubsequence(part, whole) {
  let at = 0;
  for (let each = 0; each < whole.length; each++) if (whole[each] === part[at]) at++;
  return at === part.length;
}

for (const { id, hook } of SHARED_CLIENTS) {
  Deno.test(`${id}: adding is idempotent, keeps every byte, and is undone by removing`, async () => {
    const { add, remove } = entryEdit(hook, hook.keys, handlerFor(id, hook, false), []);
    const ourHandlers = (text, keys) => handlersOf(text, keys).filter(({ isOurs }) => isOurs);
    const read = (text) => parse(text.replace("\uFEFF", "")) ?? {};
    await fc.assert(
      fc.property(settings(hook), fc.boolean(), (text, linked) => {
        const added = add({ text, linked });
        assert.equal(add({ text: added, linked }), added);
        assert.equal(ourHandlers(added, hook.keys).length, 1);
        assert.ok(isSubsequence(text, added));

        const removed = remove({ text: added, linked });
        assert.ok(removed !== undefined || text === "" && !linked);
        const value = read(text);
        const [outer, inner] = hook.keys;
        if (
          !value[outer] || value[outer][inner]?.length ||
          !value[outer][inner] && Object.keys(value[outer]).length
        ) {
          return assert.equal(removed ?? "", text);
        }
        // The exception: an empty list or object went with our entry. Nothing else may have.
        const rest = (value) =>
          JSON.stringify({ ...value, [outer]: undefined }) + JSON.stringify(value[outer]?.Stop);
        assert.ok(isSubsequence(removed, text));
        assert.deepEqual([rest(read(removed)), comments(removed)], [rest(value), comments(text)]);
        assert.equal(ourHandlers(add({ text: removed, linked }), hook.keys).length, 1);
      }),
      runs(300),
    );
  });
}

Deno.test("the instructions block comes and goes without a trace, whatever follows it", async () => {
  const { add, remove } = instructionsBlock(["orphan"]);
  await fc.assert(
    fc.property(trickyText, (text) => {
      const added = add({ text });
      assert.equal(add({ text: added }), added);
      assert.equal(remove({ text: added }), text);
      const later = remove({ text: `${added}Later` });
      assert.ok(later.startsWith(text) && /(^|\n)Later$/.test(later) && !later.includes("<!--"));
    }),
    runs(500),
  );
});

Deno.test("findings in any supported shape come back out", async () => {
  await fc.assert(
    fc.property(wrapped, ({ list, input }) => {
      const text = answer(["write-findings"], input)?.stderr;
      if (list.length === 0) return assert.equal(text, undefined);
      assert.match(text, new RegExp(`^mcp__kb__concept_write: ${list.length} lint finding`));
      const shown = list.filter(({ check, path }) => text.includes(` ${check} ${path}`));
      assert.equal(shown.length, Math.min(list.length, 10));
    }),
    runs(1000),
  );
});

Deno.test("any fix decodes to the server's value", async () => {
  await fc.assert(
    fc.property(trickyText, fc.string({ unit: "binary" }), (from, to) => {
      const note = answer(["write-findings"], write([finding(0, { fix: { from, to } })])).stderr;
      const [, json] = /^- orphan ops\/0\.md: no inbound links \(fix: (.*)\)$/m.exec(note);
      assert.deepEqual(JSON.parse(json), { from, to });
    }),
    runs(500),
  );
});

Deno.test("an unknown key anywhere outside a finding never changes the note", async () => {
  const key = fc.oneof(
    fc.constantFrom("resultType", "result_type", "error", "status", "_meta"),
    fc.string().map((text) => `x${text}`),
  );
  const value = fc.oneof(
    fc.constantFrom("complete", "failure", { findings: ["x"] }),
    fc.jsonValue(),
  );
  await fc.assert(
    fc.property(wrapped, key, value, ({ input }, key, value) => {
      // In Copilot's and Gemini's own envelopes, the marks of failure are no unknown keys.
      const isMark = (object) =>
        key[0] !== "x" && ("textResultForLlm" in object || "llmContent" in object);
      const widen = (text) =>
        JSON.stringify(JSON.parse(text, (_, item) => {
          if (typeof item === "string" && /^\{\s*"(content_hash|results)"/.test(item)) {
            try {
              return widen(item);
            } catch {
              return item;
            }
          }
          const isObject = item?.constructor === Object && !("check" in item) && !isMark(item);
          return isObject ? { [key]: value, ...item } : item;
        }));
      assert.deepEqual(answer(["write-findings"], widen(input)), answer(["write-findings"], input));
    }),
    runs(500),
  );
});

Deno.test("JSON values in any text are found as JSON.parse reads them", async () => {
  const long = fc.tuple(trickyText, fc.nat(600)).map(([text, times]) => text.repeat(times));
  const value = fc.record({ list: fc.array(fc.oneof(fc.jsonValue(), long), { maxLength: 4 }) });
  const prose = fc.constantFrom("", "\n", " said [so] ", '\n["cut\n');
  await fc.assert(
    fc.property(fc.array(fc.tuple(prose, value, fc.nat(2)), { maxLength: 4 }), (parts) => {
      const texts = parts.map(([, value, indent]) => JSON.stringify(value, null, indent));
      const found = new JsonScanner().valuesIn(
        texts.map((text, at) => parts[at][0] + text).join(""),
      );
      assert.deepEqual([...found].map(({ value }) => value), texts.map((text) => JSON.parse(text)));
    }),
    runs(200),
  );
});

function checkAnswer(channel, { code, stdout, stderr }) {
  assert.equal(code, channel === "stderr" || channel === "plugin" ? 2 : 0);
  const output = code ? { additionalContext: stderr } : JSON.parse(stdout.split("\n").at(-2));
  const message = (output.hookSpecificOutput ?? output).additionalContext;
  assert.ok(new TextEncoder().encode(message).length <= 4000 && message.isWellFormed());
  assert.ok(message.trimEnd().split("\n").length <= 13);
  assert.doesNotMatch(
    message.replaceAll("\n", "|"),
    /[\p{Cc}\p{Bidi_Control}\u2028\u2029]|[<>]/u,
  );
}

const channel = fc.constantFrom(...Object.keys(CHANNELS));

Deno.test("any text gets silence or a valid answer, without an exception", async () => {
  await fc.assert(
    fc.property(mangled, channel, (input, channel) => {
      const reply = answer(["write-findings", "--channel", channel], input);
      if (reply) checkAnswer(channel, reply);
    }),
    runs(2000),
  );
});

Deno.test("any bytes get the same valid answer from the program and from the shim", async () => {
  using home = new Home().with("claude");
  home.ok("sync");
  await fc.assert(
    fc.property(
      fc.oneof(fc.uint8Array(), mangled, wrapped.map(({ input }) => input)),
      channel,
      (input, channel) => {
        const direct = home.exec([...PROGRAM, "hook", "write-findings", "--channel", channel], {
          input,
        });
        assert.deepEqual(home.exec([home.path(SHIM), "--channel", channel], { input }), direct);
        if (direct.code || direct.stdout || direct.stderr) checkAnswer(channel, direct);
      },
    ),
    runs(40),
  );
});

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

Deno.test("any tool name stays text in a pattern", async () => {
  await fc.assert(
    fc.property(pathPart, (tool) => {
      const pattern = new RegExp(toolPattern([tool]));
      assert.match(`mcp__kb__${tool}`, pattern);
      for (const other of ["kb_lint", `kb_${tool}y`, `kb_x${"y".repeat(tool.length)}`]) {
        assert.doesNotMatch(other, pattern);
      }
    }),
    runs(500),
  );
});

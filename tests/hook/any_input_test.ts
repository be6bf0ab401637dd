import assert from "node:assert/strict";
import * as fc from "fast-check";
import { CHANNELS } from "../../lib/clients/channels.ts";
import { answer } from "../../lib/hook/run.ts";
import { mangled, wrapped } from "../support/generators.ts";
import { Home, SHIM } from "../support/home.ts";
import { posixOnly, PROGRAM, runs } from "../support/process.ts";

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

Deno.test(
  "any bytes get the same valid answer from the program and from the shim",
  posixOnly,
  async () => {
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
  },
);

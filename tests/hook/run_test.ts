import assert from "node:assert/strict";
import { Home, SHIM } from "../support/home.ts";
import { blocks, INPUT, payload, SILENCE } from "../support/payloads.ts";
import { HOOK, posixOnly, PROGRAM } from "../support/process.ts";

/** Runs a command while `feed` writes to it. A broken pipe rejects. */
async function fed([program, ...args], env, feed) {
  const child = new Deno.Command(program, {
    args,
    env,
    clearEnv: true,
    stdin: "piped",
    stderr: "null",
  }).spawn();
  const stdin = child.stdin.getWriter();
  await feed((text) => stdin.write(new TextEncoder().encode(text)), () => stdin.close());
  const { code } = await child.status;
  await stdin.close().catch(() => {});
  return code;
}

Deno.test("each channel answers in its own form", () => {
  using home = new Home();
  const call = (...args) => home.exec([...HOOK, ...args], { input: INPUT });
  const { code, stdout, stderr } = call();
  assert.deepEqual([code, stdout], [2, ""]);
  const systemMessage = "cartographer: 1 finding after concept_write";
  const additionalContext = stderr.trimEnd();
  assert.match(additionalContext, /orphan ops\/0\.md: no inbound links/);
  for (
    const [channel, output] of [
      ["context", {
        hookSpecificOutput: { hookEventName: "PostToolUse", additionalContext },
        systemMessage,
      }],
      ["gemini", {
        hookSpecificOutput: { hookEventName: "AfterTool", additionalContext },
        systemMessage,
      }],
    ]
  ) {
    assert.deepEqual(call("--channel", channel), {
      ...SILENCE,
      stdout: `${JSON.stringify(output)}\n`,
    });
  }
  assert.deepEqual(call("--channel", "copilot"), {
    ...SILENCE,
    stdout: `{"type":"progress","message":"${systemMessage}"}\n` +
      `${JSON.stringify({ additionalContext })}\n`,
  });
  assert.deepEqual(call("--channel", "plugin"), { code: 2, stdout: `${systemMessage}\n`, stderr });
});

Deno.test("a usage error under hook is silence", () => {
  using home = new Home();
  for (
    const args of [[], ["other"], ["write-findings", "--channel"], [
      "write-findings",
      "--channel=constructor",
    ], ["write-findings", "-x"]]
  ) {
    assert.deepEqual(home.exec([...PROGRAM, "hook", ...args], { input: INPUT }), SILENCE);
  }
});

Deno.test(
  "a slow payload is read, and one that never ends is answered at the deadline",
  posixOnly,
  async () => {
    using home = new Home().with("claude");
    home.ok("sync");
    const slowly = async (send, close) => {
      await send(INPUT.slice(0, 40));
      await new Promise((resolve) => setTimeout(resolve, 2000));
      await send(INPUT.slice(40));
      await close();
    };
    const codes = await Promise.all([
      fed(HOOK, home.env, slowly),
      fed([home.path(SHIM)], home.env, slowly),
      fed(HOOK, home.env, (send) => send(INPUT)),
    ]);
    assert.deepEqual(codes, [2, 2, 2]);
  },
);

Deno.test("no early exit breaks the pipe", posixOnly, async () => {
  using home = new Home().with("claude");
  home.ok("sync");
  home.env.PATH = "/usr/bin:/bin";
  const big = "x".repeat(8 << 20);
  const withoutProgram = home.read(SHIM).replace('if [ "$found" ]', "if false");
  const shims = [
    home.path(SHIM),
    home.write("no-program.sh", withoutProgram),
    home.write("no-program-no-grep.sh", withoutProgram.replace("exec grep", "exec no-grep")),
    home.write("crlf.sh", withoutProgram.replaceAll("\n", "\r\n")),
  ].map((shim) => ["/bin/sh", shim]);
  for (
    const command of [HOOK, [...PROGRAM, "hook"], [...HOOK, "--bad"], ...shims]
  ) {
    for (const input of [big, payload(blocks(big), { tool_name: "Read" })]) {
      assert.equal(await fed(command, home.env, (send, close) => send(input).then(close)), 0);
    }
  }
});

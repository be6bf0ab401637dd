import assert from "node:assert/strict";
import * as fc from "fast-check";
import { mangled, wrapped } from "../support/generators.ts";
import { Home, syncedHome } from "../support/home.ts";
import { finding, fixture, ONE, payload, write } from "../support/payloads.ts";
import { needsShell, PROGRAM, runs } from "../support/process.ts";

Deno.test("explain gives the note, or the reason for silence", () => {
  using home = new Home();
  home.config("write_findings_mute: [stale_claim]\nwrite_findings_tools: [scan]");
  for (
    const [silent, input] of [
      ["other tool", write([finding()], { tool_name: "kb_lint" })],
      ["failed", fixture("gemini/error")],
      ["failed", fixture("claude/iserror-PostToolUseFailure")],
      ["failed", payload("write_gate: refused")],
      ["clean", fixture("codex/clean")],
      ["muted", write([finding(0, { check: "stale_claim" })], { tool_name: "cms_scan" })],
      ["unreadable", fixture("claude/large-300k")],
      ["unreadable", payload('{"findings":[{"check":"cut')],
      ["unreadable", ""],
    ]
  ) {
    const file = home.write("payload.json", input);
    assert.deepEqual(JSON.parse(home.ok("explain", file, "--json")), { silent });
    assert.ok(home.ok("explain", file).startsWith(`No note (${silent}): `));
  }
  const file = home.write("payload.json", `\uFEFF${write([finding()])}\r\n`);
  const { tool, findings, note } = JSON.parse(home.ok("explain", "--json", file));
  assert.deepEqual([tool, findings], ["mcp__kb__concept_write", [{ ...finding(), severity: "" }]]);
  assert.equal(home.ok("explain", file), `${note}\n`);

  for (
    const [file, cause] of [[
      "absent",
      /absent: cannot be read: (no such file|.*not found|.*cannot find)/,
    ], [
      ".",
      /\.: cannot be read: /,
    ]]
  ) {
    const { code, stdout, stderr } = home.run("explain", file);
    assert.deepEqual([code, stdout], [1, ""]);
    assert.match(stderr, cause);
  }
});

Deno.test("explain and the installed hook agree on any payload", needsShell, async () => {
  using home = syncedHome("write_findings_mute: [orphan]");
  await fc.assert(
    fc.property(fc.oneof(mangled, wrapped.map(({ input }) => input)), (input) => {
      const { code, stdout } = home.exec([...PROGRAM, "explain", "--json"], { input });
      const { note } = JSON.parse(stdout);
      assert.deepEqual([code, home.call("claude", input).stderr], [0, note ? `${note}\n` : ""]);
    }),
    runs(40),
  );
});

Deno.test("explain says how to wrap a server's response, and that works", () => {
  using home = new Home();
  const explain = (input) => home.exec([...PROGRAM, "explain"], { input }).stdout;
  const wrapper = explain(ONE).trimEnd().split("\n").at(-1);
  assert.match(explain(wrapper.replace("RESPONSE", ONE)), /^concept_write: 1 lint finding/);
});

import assert from "node:assert/strict";
import { ROOT } from "../../scripts/support.ts";
import { Home } from "../support/home.ts";
import { blocks, finding, fixture, ONE, payload, say, write } from "../support/payloads.ts";
import { PROGRAM } from "../support/process.ts";

Deno.test("captured payloads give their one finding, or silence", () => {
  let seen = 0;
  for (const client of ["claude", "codex", "copilot", "droid", "gemini", "qwen"]) {
    for (const { name } of Deno.readDirSync(`${ROOT}/tests/fixtures/${client}`)) {
      const text = say(fixture(`${client}/${name.slice(0, -5)}`));
      seen++;
      if (/clean|error|large|big/.test(name)) assert.equal(text, undefined, name);
      else {assert.match(
          text,
          /: 1 lint finding\. .*\n- \[info\] orphan ops\/a\.md: no inbound links/,
          name,
        );}
    }
  }
  assert.equal(seen, 35);
});

Deno.test("other programs that load our entries get silence", () => {
  for (
    const other of [
      { timestamp: "2026-01-01T00:00:00Z", tool_name: "mcp_kb_concept_write", tool_response: ONE }, // VS Code
      { cursor_version: "2", tool_name: "MCP:concept_write", tool_output: ONE },
      {
        tool_name: "mcp__kb__concept_write",
        tool_response: { success: true, output: ONE, error: null },
      }, // Devin
    ]
  ) assert.equal(say(JSON.stringify({ hook_event_name: "PostToolUse", ...other })), undefined);
  assert.ok(say(payload(ONE, { timestamp: "2026-01-01T00:00:00Z" })));
});

Deno.test("a client's mark of failure counts in its own envelope alone", () => {
  const copilot = (resultType) =>
    JSON.stringify({ toolName: "kb-supersede", toolResult: { resultType, textResultForLlm: ONE } });
  assert.equal(say(copilot("failure")), undefined);
  for (
    const input of [
      copilot("success"),
      payload({ resultType: "complete", content: blocks(ONE) }),
      payload(blocks(JSON.stringify({ error: "sync is late", findings: [finding()] }))),
    ]
  ) assert.match(say(input), /1 lint finding/, input);
});

Deno.test("a name that the client cut is known by its exact twin", () => {
  using home = new Home();
  const input = write([finding()], {
    tool_name: "mcp_k...rite",
    mcp_context: { tool_name: "concept_write" },
  });
  assert.equal(home.exec([...PROGRAM, "hook", "write-findings"], { input }).code, 2);
});

Deno.test("a client with permission_mode is not taken for VS Code, whatever its tool's name", () => {
  const likeVsCode = { timestamp: "2026-01-01T00:00:00Z", tool_name: "mcp_kb_concept_write" };
  assert.equal(say(payload(ONE, likeVsCode)), undefined);
  assert.match(say(payload(ONE, { ...likeVsCode, permission_mode: "default" })), /1 lint finding/);
});

import assert from "node:assert/strict";
import { Home } from "../support/home.ts";
import { blocks, fixture, ONE, payload, say } from "../support/payloads.ts";
import { exec } from "../support/process.ts";

Deno.test("a saved result is read only from its client's own place", {
  ignore: Deno.build.os === "windows",
}, () => {
  using home = new Home("my home");
  const copilotFolder = Deno.env.get("TMPDIR") || "/tmp";
  const cases = [
    [
      ".claude/p/s.jsonl",
      ".claude/p/s/tool-results/r 1.txt",
      (file) =>
        JSON.parse(fixture("claude/large-300k")).tool_response.replace(/\/home\S+txt/, () => file),
    ],
    [
      "",
      `${copilotFolder}/${Deno.pid}-copilot-tool-output-0f.txt`,
      (file) =>
        JSON.parse(fixture("copilot/big60")).toolResult.textResultForLlm.replace(
          /\/var\S+txt/,
          () => file,
        ),
    ],
    [
      ".qwen/projects/p/chats/s.jsonl",
      ".qwen/tmp/h/r.output",
      (file) =>
        `Tool output was too large and has been truncated.\nThe full output has been saved to: ${file}\nTo read`,
    ],
    [
      ".factory/sessions/p/s.jsonl",
      ".factory/artifacts/tool-outputs/r.log",
      (file) =>
        `{"findings":[${
          " ".repeat(40_000)
        }\n[... truncated ...]\nThe full result is saved to ${file}. When your`,
    ],
  ];
  const envelopes = [
    (text) => ({ tool_response: text }),
    (text) => ({ toolResult: { textResultForLlm: text } }),
    (text) => ({ tool_response: { llmContent: text } }),
    (text) => ({ tool_response: text }),
    (text) => ({ tool_response: { llmContent: text }, hook_event_name: "AfterTool" }),
    (text) => ({ tool_response: { content: blocks(text) } }),
  ];
  for (const [at, [transcript, place, notice]] of cases.entries()) {
    const follow = (file, from = at) => {
      // Claude Code and Droid differ by their transcript alone.
      const transcript_path = home.path(from === 0 || from === 3 ? cases[from][0] : transcript);
      return say(payload(undefined, { ...envelopes[from](notice(file)), transcript_path }));
    };
    const outside = home.write(`elsewhere/${place.split("/").at(-1)}`, ONE);
    assert.equal(follow(outside), undefined, place);
    assert.match(
      follow(home.write(place, blocks(ONE))),
      /1 lint finding\. The write succeeded/,
      place,
    );
    for (const other of envelopes.keys()) {
      if (other !== at) {
        assert.equal(follow(home.path(place), other), undefined, `${place} in ${other}`);
      }
    }
    home.remove(place);
    home.link(place, outside);
    assert.equal(follow(home.path(place)), undefined, `link ${place}`);
    home.remove(place);
    exec(["mkfifo", home.path(place)]);
    assert.equal(follow(home.path(place)), undefined, `pipe ${place}`);
    home.remove(place);
  }
});

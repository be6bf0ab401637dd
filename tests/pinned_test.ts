// Expected values that are written out, so that a wrong declaration cannot agree with itself.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { pathToFileURL } from "node:url";
import { registration } from "../lib/artifacts/shim.ts";
import { COMMAND_CLIENTS, finding, fixture, Home, PROGRAM, ROOT, SHIM, write } from "./support.ts";

const FILES = {
  "claude": [".claude/rules/cartographer-findings.md", ".claude/settings.json"],
  "codex": [".codex/AGENTS.md", ".codex/hooks.json"],
  "opencode": [".config/opencode/AGENTS.md", ".config/opencode/plugins/cartographer-findings.js"],
  "opencode-1": [
    ".config/opencode/AGENTS.md",
    ".config/opencode/plugins/cartographer-findings-1.js",
  ],
  "kilo": [".config/kilo/AGENTS.md", ".config/kilo/plugins/cartographer-findings.js"],
  "copilot": [
    ".copilot/hooks/cartographer-findings.json",
    ".copilot/instructions/cartographer-findings.instructions.md",
  ],
  "gemini": [".gemini/GEMINI.md", ".gemini/settings.json"],
  "qwen": [".qwen/rules/cartographer-findings.md", ".qwen/settings.json"],
  "droid": [".factory/AGENTS.md", ".factory/settings.json"],
  "cline": [".cline/plugins/cartographer-findings.js", ".cline/rules/cartographer-findings.md"],
  "pi": [".pi/agent/AGENTS.md", ".pi/agent/extensions/cartographer-findings.js"],
};

for (const [id, files] of Object.entries(FILES)) {
  Deno.test(`${id} gets exactly its expected files`, () => {
    using home = new Home().with(id);
    home.config(`write_findings_clients: {${id}: true}`);
    home.ok("sync");
    assert.deepEqual(
      Object.keys(home.files()).sort(),
      [".cartographer.yaml", SHIM, ...files].sort(),
    );
    for (const file of files) {
      const expected = fs.readFileSync(`${ROOT}/tests/fixtures/799a0e0/${file}`, "utf8");
      assert.equal(home.read(file).replaceAll(home.dir, "/home/user"), expected);
    }
  });
}

Deno.test("a client is found by its folder alone, and each change names its action", () => {
  using home = new Home();
  home.write(".claude/settings.json", "{}");
  const actions = () =>
    JSON.parse(home.ok("sync", "--json")).clients[0].changes.map(({ action }) => action);
  assert.deepEqual(actions(), ["update", "create"]);
  home.config("write_findings_hook: false");
  assert.deepEqual(actions(), ["update", "delete"]);
});

Deno.test("no entry is written without the shim", () => {
  using home = new Home().with("claude", "pi");
  home.write(".local/share", "a file");
  assert.equal(home.run("sync").code, 1);
  assert.deepEqual(home.files(), { ".local/share": "a file" });
});

Deno.test("a name that the client cut is known by its exact twin", async () => {
  using home = new Home().with("pi");
  home.ok("sync");
  const input = write([finding()], {
    tool_name: "mcp_k...rite",
    mcp_context: { tool_name: "concept_write" },
  });
  assert.equal(home.exec([...PROGRAM, "hook", "write-findings"], { input }).code, 2);

  let handler;
  (await import(pathToFileURL(home.hookFile("pi")).href)).default({
    on: (_, each) => handler = each,
  });
  const { content } = await handler({
    ...JSON.parse(fixture("pi/findings")),
    toolName: "mcp__k_0a1b",
  });
  assert.match(content[1].text, /1 lint finding/);
});

Deno.test("the handlers on Windows", () => {
  const setup = { windows: true, shim: "C:\\s.cmd", extraTools: [] };
  const context = "& 'C:/s.cmd' --channel context; exit 0";
  const name = "cartographer-findings";
  assert.deepEqual(COMMAND_CLIENTS.map(({ hook }) => registration(hook, setup).handler), [
    { type: "command", command: "'C:/s.cmd'", timeout: 10 },
    { type: "command", command: context, timeout: 10 },
    { type: "command", powershell: "& 'C:/s.cmd' --channel copilot; exit 0", timeoutSec: 10 },
    { type: "command", command: "& 'C:/s.cmd' --channel gemini; exit 0", name, timeout: 10000 },
    { type: "command", command: context, name, timeout: 10, shell: "powershell" },
    { type: "command", command: "'C:/s.cmd' --channel context || true", timeout: 10 },
  ]);
});

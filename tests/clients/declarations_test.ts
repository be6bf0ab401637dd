import assert from "node:assert/strict";
import { CLIENTS } from "../../lib/clients/declarations.ts";
import { pathIn } from "../../lib/clients/place.ts";
import { ROOT } from "../../scripts/support.ts";
import { RECIPES } from "../probes/recipes.ts";
import { slashed } from "../support/home.ts";

Deno.test("every client has a probe recipe and a current row in the docs", () => {
  assert.deepEqual(Object.keys(RECIPES).sort(), CLIENTS.map(({ id }) => id).sort());
  const rows = Deno.readTextFileSync(`${ROOT}/docs/clients.md`).split("\n");
  for (const { id, probed, hook, limits } of CLIENTS) {
    const row = rows.find((row) => row.includes(`(\`${id}\`)`));
    for (const fact of [probed, hook.file, hook.channel ?? "plugin", ...limits]) {
      assert.ok(row.includes(fact), `${id}: ${fact}`);
    }
  }
});

Deno.test("each platform's system folders", () => {
  const folders = (os) =>
    CLIENTS.filter(({ system }) => system).map((client) =>
      slashed(pathIn({ client, machine: { os } }, "@/x")).slice(0, -2)
    );
  assert.deepEqual(
    folders("linux"),
    ["claude-code", "codex", "github-copilot", "gemini-cli", "qwen-code", "factory"].map((name) =>
      `/etc/${name}`
    ),
  );
  const names = ["ClaudeCode", "", "GitHubCopilot", "GeminiCli", "QwenCode", "Factory"];
  assert.deepEqual(
    folders("darwin"),
    names.map((name) => name ? `/Library/Application Support/${name}` : "/etc/codex"),
  );
  assert.deepEqual(folders("windows"), [
    "C:/Program Files/ClaudeCode",
    "C:/ProgramData/OpenAI/Codex",
    "C:/Program Files/GitHubCopilot",
    "C:/ProgramData/gemini-cli",
    "C:/ProgramData/qwen-code",
    "C:/Program Files/Factory",
  ]);
});

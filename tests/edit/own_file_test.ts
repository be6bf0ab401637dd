import assert from "node:assert/strict";
import { Home } from "../support/home.ts";
import { unfolded } from "../support/process.ts";

Deno.test("a file with our name that is not ours is left alone and reported", () => {
  using home = new Home().with("claude", "pi", "copilot");
  home.write(".claude/rules/cartographer-findings.md", "mine");
  home.write(home.hookFile("pi"), "// mine");
  home.write(home.hookFile("copilot"), { version: 1, hooks: { postToolUse: [{ bash: "mine" }] } });
  const before = home.files();
  const { code, stdout } = home.run("sync");
  assert.deepEqual([code, unfolded(stdout).match(/was not written by/g).length], [1, 3]);
  home.ok("uninstall");
  assert.deepEqual(home.files(), before);
});

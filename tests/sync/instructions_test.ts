import assert from "node:assert/strict";
import { Home } from "../support/home.ts";
import { needsShell } from "../support/process.ts";
import { BLOCK } from "../support/settings.ts";

Deno.test("instructions never hide the user's own", needsShell, () => {
  for (
    const [id, users] of [["opencode-1", "~/.claude/CLAUDE.md"], ["kilo", "~/.claude/CLAUDE.md"], [
      "codex",
      "AGENTS.override.md",
    ], ["pi", "CLAUDE.md"]]
  ) {
    using home = new Home().with(id);
    home.config(`write_findings_clients: {${id}: true, claude: false}`);
    home.ok("sync");
    assert.match(home.read(home.place(id, "AGENTS.md")), BLOCK);
    const file = home.write(home.place(id, users), "Mine\n");
    const codes = [...new Set(home.status(id).problems.map(({ code }) => code))].sort();
    assert.deepEqual(
      codes.filter((code) => code !== "untrusted"),
      id === "codex" ? ["missing", "unwanted"] : ["hides", "missing"],
    );
    home.ok("sync");
    assert.ok(!home.has(home.place(id, "AGENTS.md")), id);
    assert.match(home.read(file), BLOCK);
    home.ok("uninstall");
    assert.equal(home.read(file), "Mine\n");
  }
  using home = new Home().with("codex");
  home.write(".codex/AGENTS.override.md", "\n");
  home.ok("sync");
  assert.equal(home.read(".codex/AGENTS.override.md"), "\n");
});

Deno.test("the instructions name the muted checks, for as long as they are muted", () => {
  using home = new Home().with("claude", "codex");
  home.write(".codex/AGENTS.md", "Mine\n");
  const files = [".claude/rules/cartographer-findings.md", ".codex/AGENTS.md"];
  home.ok("sync");
  const unmuted = files.map(home.read);
  for (
    const [checks, names] of [["stale_claim, orphan", "`orphan`, `stale_claim`"], ["a.b", "`a.b`"]]
  ) {
    home.config(`write_findings_mute: [${checks}]`);
    home.ok("sync");
    const line =
      `\n\nThe user has muted these checks, so leave their findings as they are: ${names}.\n`;
    for (const file of files) assert.ok(home.read(file).includes(line), file);
  }
  home.config("");
  home.ok("sync");
  assert.deepEqual(files.map(home.read), unmuted);

  home.config("write_findings_mute: [orphan]");
  home.ok("sync");
  home.ok("uninstall");
  assert.equal(home.read(".codex/AGENTS.md"), "Mine\n");
});

import assert from "node:assert/strict";
import { Home } from "../support/home.ts";
import { unfolded } from "../support/process.ts";
import { BLOCK } from "../support/settings.ts";

Deno.test("a version outside the declared range is a warning", () => {
  using home = new Home().with("claude");
  home.script("claude", "echo '1.0.3 (Claude Code)'");
  home.ok("sync");
  assert.match(home.ok("status"), /version 1\.0\.3 is outside the declared range/);
});

Deno.test("OpenCode's version decides which plugin, and the other is pruned", () => {
  using home = new Home().with("opencode");
  const plugins = () => [home.hookFile("opencode"), home.hookFile("opencode-1")].map(home.has);
  for (
    const [body, reason] of [["echo 1.19.5", /found 1\.19\.5[^]*opencode-1: true/], [
      "echo hello",
      /gave no version/,
    ], ["echo 2.2.5; exit 1", /gave no version/]]
  ) {
    home.script("opencode", "echo opencode v2.2.5");
    home.ok("sync");
    assert.deepEqual(plugins(), [true, false]);
    home.script("opencode", body);
    assert.match(unfolded(home.ok("sync")), reason);
    assert.deepEqual(home.files(), {});
  }
  home.config("write_findings_clients: {opencode-1: yes}");
  home.remove(`${home.bin}/opencode`);
  for (
    const [version, expected] of [["1.3.2", [false, false]], ["1.14.34", [false, true]], ["3.0.0", [
      true,
      false,
    ]]]
  ) {
    home.write(".opencode/bin/opencode", `#!/bin/sh\necho ${version}`, 0o755);
    home.ok("sync");
    assert.deepEqual(plugins(), expected, version);
  }
  home.ok("uninstall", "--client", "opencode-1");
  assert.match(home.read(".config/opencode/AGENTS.md"), BLOCK);
});

Deno.test("with OpenCode off PATH, its install stays, and none is made", () => {
  using home = new Home().with("opencode");
  home.ok("sync");
  const installed = home.files();
  home.remove(`${home.bin}/opencode`);
  home.ok("sync");
  assert.deepEqual(home.files(), installed);
  home.ok("uninstall");
  assert.match(home.ok("sync"), /`opencode` is not on PATH/);
  assert.deepEqual(home.files(), {});
});

Deno.test("a version query leaves no files, and only a deciding one runs", () => {
  using home = new Home().with("opencode", "claude");
  home.script("claude", `: >"$HOME/asked"`);
  home.script("opencode", `: >"\${XDG_CONFIG_HOME:-$HOME}/litter"; echo 2.2.5`);
  assert.match(home.ok("sync", "--dry-run"), /opencode +would install/);
  assert.deepEqual(home.files(), {});
  home.script("opencode", `[ -z "$XDG_DATA_HOME" ] && echo 2.2.5`);
  assert.match(home.ok("sync", "--dry-run"), /opencode +would install/);
});

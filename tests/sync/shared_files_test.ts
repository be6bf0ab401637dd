import assert from "node:assert/strict";
import { Home } from "../support/home.ts";
import { INPUT } from "../support/payloads.ts";
import { needsLinks, needsShell, unfolded } from "../support/process.ts";
import { BLOCK, usersGroup } from "../support/settings.ts";

const BEGIN = "<!-- cartographer-findings:begin -->";

Deno.test(
  "one file linked from several clients has one block while any needs it",
  needsLinks,
  () => {
    using home = new Home().with("codex", "gemini");
    home.write(".codex/AGENTS.md", "Mine\n");
    home.link(".gemini/GEMINI.md", ".codex/AGENTS.md");
    const before = home.files();
    home.ok("sync");
    home.ok("uninstall", "--client", "codex");
    assert.equal(home.read(".codex/AGENTS.md").split(BLOCK).length, 2);
    home.ok("uninstall");
    assert.deepEqual(home.files(), before);
  },
);

Deno.test(
  "Droid's entry goes where it neither hides the user's hooks nor is hidden",
  needsShell,
  () => {
    using home = new Home().with("droid");
    const settings = home.write(".factory/settings.json", {
      hooks: { PostToolUse: [usersGroup()] },
    });
    const original = home.read(settings);
    home.write(".factory/hooks.json", { PreToolUse: [usersGroup()] });
    home.ok("sync");
    assert.equal(home.json(settings).hooks.PostToolUse.length, 2);
    assert.deepEqual(Object.keys(home.json(".factory/hooks.json")), ["PreToolUse"]);

    home.write(".factory/hooks.json", { PostToolUse: [usersGroup()] });
    assert.equal(home.status("droid").fires, false);
    home.ok("sync");
    assert.equal(home.json(".factory/hooks.json").PostToolUse.length, 2);
    assert.equal(home.read(settings), original);

    // Once the user's hook has left that list, ours alone would hide their settings.
    home.write(".factory/hooks.json", {
      PostToolUse: home.json(".factory/hooks.json").PostToolUse.slice(1),
    });
    assert.equal(home.status("droid").code, 1);
    home.ok("sync");
    assert.deepEqual(
      [home.json(".factory/hooks.json"), home.json(settings).hooks.PostToolUse.length],
      [{}, 2],
    );
  },
);

Deno.test(
  "clients that share a settings file or a plugin folder share one hook",
  needsLinks,
  () => {
    for (
      const [first, second, link, target] of [
        [
          "claude",
          "droid",
          ".factory/settings.json",
          (home) => home.write(".claude/settings.json", "{}"),
        ],
        [
          "opencode",
          "kilo",
          ".config/kilo/plugins",
          (home) => home.write(".config/opencode/plugins/mine.js", "").slice(0, -8),
        ],
      ]
    ) {
      using home = new Home().with(first, second);
      home.config("write_findings_clients: {kilo: true}");
      home.link(link, target(home));
      const before = home.files();
      home.ok("sync");
      const installed = home.files();
      for (const args of [[], ["--client", first], ["--client", second]]) {
        assert.match(home.ok("sync", ...args), /Nothing to change/);
      }
      for (const id of [first, second]) {
        assert.equal(home.status(id).fires, true);
        assert.match(unfolded(home.ok("uninstall", "--client", id)), /keeps the hook, since/);
        assert.equal(
          home.read(home.hookFile(id)).length,
          installed[home.hookFile(first).slice(home.dir.length + 1)].length,
        );
        home.ok("sync");
      }
      home.config(`write_findings_clients: {kilo: true, ${first}: false}`);
      home.ok("sync");
      assert.equal(home.status(second).fires, true);
      home.config("write_findings_clients: {kilo: true}");
      home.ok("uninstall");
      assert.deepEqual(home.files(), before);
    }
  },
);

Deno.test("a list that several clients read never has the command that exits 2", needsLinks, () => {
  using home = new Home().with("claude", "codex");
  home.link(".codex/hooks.json", home.write(".claude/settings.json", "{}"));
  home.ok("sync");
  assert.equal(home.json(".claude/settings.json").hooks.PostToolUse.length, 1);
  const { code, stdout } = home.call("claude", INPUT);
  assert.deepEqual([code, stdout.includes("orphan")], [0, true]);
  assert.notEqual(home.status("claude").lastCalled, null);
});

Deno.test(
  "Claude Code reads the instructions once where its CLAUDE.md is another's file",
  needsLinks,
  () => {
    using home = new Home().with("claude", "codex");
    home.link(".claude/CLAUDE.md", home.write(".codex/AGENTS.md", "Mine\n"));
    const told =
      () => [home.read(".claude/CLAUDE.md").split(BEGIN).length - 1, home.has(".claude/rules")];
    home.ok("sync");
    assert.deepEqual(told(), [1, false]);
    home.ok("uninstall", "--client", "codex");
    assert.deepEqual(told(), [1, false]);
    home.ok("uninstall");
    assert.deepEqual(told(), [0, false]);
  },
);

Deno.test(
  "a file of our making stays once a link leads to it, whoever's link that is",
  needsLinks,
  () => {
    for (const args of [[], ["--client", "codex"]]) {
      using home = new Home().with("codex");
      home.ok("sync");
      home.link(".gemini/GEMINI.md", ".codex/AGENTS.md");
      home.ok("uninstall", ...args);
      assert.equal(home.read(".gemini/GEMINI.md"), "");
    }
  },
);

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import * as fs from "node:fs";
import { CLIENTS } from "../lib/providers/clients.ts";
import { BINARY, Home, SHIM } from "./support.ts";

/** Asserts that `status` fails with a problem that matches, and returns the client's report. */
function trouble(home, id, pattern) {
  const { code, stdout } = home.run("status", "--json");
  const report = JSON.parse(stdout).clients.find((client) => client.id === id);
  assert.equal(code, 1);
  assert.match(report.problems.map(({ message, fix }) => `${message} ${fix}`).join("\n"), pattern);
  return report;
}

Deno.test("before sync nothing fires; after it, all but the unapproved Codex", () => {
  using home = new Home().with();
  assert.equal(trouble(home, "claude", /is missing.*cartographer-findings sync/).fires, false);
  home.config("write_findings_clients: {kilo: true}");
  assert.match(home.ok("sync"), /codex: .*\n.*\/hooks.*approve/);
  const { clients } = JSON.parse(home.run("status", "--json").stdout);
  assert.deepEqual(clients.filter(({ fires }) => !fires).map(({ id }) => id), [
    "codex",
    "opencode-1",
  ]);
  assert.ok(!home.has(".codex/config.toml"));
});

Deno.test("Codex's trust is read by position and hash", () => {
  using home = new Home().with("codex");
  home.ok("sync");
  const [{ matcher, hooks: [{ command }] }] = home.json(".codex/hooks.json").hooks.PostToolUse;
  const identity = {
    event_name: "post_tool_use",
    hooks: [{ async: false, command, timeout: 10, type: "command" }],
    matcher,
  };
  const hash = createHash("sha256").update(JSON.stringify(identity)).digest("hex");
  const trust = (position, hash, more = "") =>
    home.write(
      ".codex/config.toml",
      `[hooks.state."${
        home.hookFile("codex")
      }:post_tool_use:${position}"]\ntrusted_hash = "sha256:${hash}"\n${more}`,
    );
  trust("0:0", hash);
  assert.match(home.ok("status"), /codex +0\.177\.4 +yes +yes +yes/);
  for (
    const [state, pattern] of [
      [["1:0", hash], /until you trust it/],
      [["0:0", "00"], /until you trust it/],
      [["0:0", hash, "enabled = false"], /disabled/],
      [["0:0", hash, "[features]\nhooks = false"], /features\.hooks/],
      [["0:0", hash, "sk-SECRET ="], /^(?!.*SECRET).*not valid TOML/],
    ]
  ) {
    trust(...state);
    assert.equal(trouble(home, "codex", pattern).fires, false);
  }
});

Deno.test("each declared off switch is found", () => {
  for (const { id, switches = [] } of CLIENTS.filter(({ id }) => id !== "codex")) {
    for (const { files, keys, off } of switches) {
      using home = new Home().with(id);
      const value = typeof off === "string" ? ["other", off] : off;
      const file = home.place(id, files.at(-1));
      home.ok("sync");
      const setting = keys.reduceRight((inner, key) => ({ [key]: inner }), value);
      home.write(file, { ...home.has(file) && home.json(file), ...setting });
      assert.match(home.ok("sync"), /turns the hook off/);
      assert.equal(trouble(home, id, new RegExp(keys.at(-1))).fires, false);
    }
  }
  using home = new Home().with("claude");
  home.write(".claude/settings.json", { disableAllHooks: true });
  home.write(`${home.project}/.claude/settings.local.json`, { disableAllHooks: false });
  home.ok("sync");
  home.ok("status");
});

Deno.test("damage is found, and sync repairs it", () => {
  using home = new Home().with("claude", "pi");
  home.ok("sync");
  const good = home.files();
  const edit = (file, change) => home.write(file, change(home.read(file)));
  for (
    const [id, damage] of [
      ["claude", () => home.remove(SHIM)],
      ["claude", () => edit(SHIM, (text) => text.slice(0, 500))],
      ["pi", () => edit(SHIM, () => "")],
      ["pi", () => fs.chmodSync(home.path(SHIM), 0o644)],
      ["pi", () => edit(home.hookFile("pi"), (text) => text.slice(0, 500))],
      ["pi", () => home.remove(home.hookFile("pi"))],
      ["claude", () => edit(home.hookFile("claude"), (text) => text.replace("concept_write", "x"))],
    ]
  ) {
    damage();
    assert.equal(trouble(home, id, /cartographer-findings sync/).fires, false, String(damage));
    home.ok("sync");
    assert.deepEqual(home.files(), good);
    home.ok("status");
  }
});

Deno.test("a rejected settings file and duplicates are found", () => {
  using home = new Home().with("claude", "copilot");
  home.ok("sync");
  const settings = home.json(".claude/settings.json");
  home.write(`${home.project}/.claude/settings.json`, settings);
  home.ok("status");
  home.write(".copilot/hooks/copy.json", home.read(home.hookFile("copilot")));
  trouble(home, "copilot", /copy\.json has a duplicate/);
  home.write(".claude/settings.json", { ...settings, cleanupPeriodDays: "x" });
  assert.equal(trouble(home, "claude", /cleanupPeriodDays.*ignores this file/).fires, false);
  settings.hooks.PostToolUse.push(settings.hooks.PostToolUse[0]);
  home.write(".claude/settings.json", settings);
  trouble(home, "claude", /duplicated/);
});

Deno.test("a version outside the declared range is a warning", () => {
  using home = new Home().with("claude");
  home.script("claude", "echo '1.0.3 (Claude Code)'");
  home.ok("sync");
  assert.match(home.ok("status"), /version 1\.0\.3 is outside the declared range/);
});

Deno.test("a moved, upgraded or deleted binary", { ignore: !BINARY }, () => {
  using home = new Home().with("claude");
  const link = `${home.bin}/cartographer-findings`;
  const [first, second] = ["1", "2"].map((version) => `${home.root}/cellar-${version}`);
  fs.copyFileSync(BINARY, first);
  home.exec([first, "sync"]);
  fs.renameSync(first, second);
  assert.equal(trouble(home, "claude", /binary.*missing/).fires, false);

  home.link(link, second);
  home.exec([link, "sync"]);
  assert.equal(home.json(".claude/settings.json").hooks.PostToolUse.length, 1);
  fs.renameSync(second, first);
  fs.rmSync(link);
  home.link(link, first);
  assert.equal(home.exec([link, "status"]).code, 0);
});

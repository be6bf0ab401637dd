import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import * as fs from "node:fs";
import { BINARY, finding, Home, lacks, SHIM, unfolded, write } from "./support.ts";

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
    hooks: [{
      async: false,
      command,
      statusMessage: "cartographer-findings",
      timeout: 10,
      type: "command",
    }],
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
      [["0:0", hash, "[features]\ncodex_hooks = false"], /features\.codex_hooks/],
      [["0:0", hash, "sk-SECRET ="], /^(?!.*SECRET).*not valid TOML/],
    ]
  ) {
    trust(...state);
    assert.equal(trouble(home, "codex", pattern).fires, false);
  }

  trust("0:0", hash, '[[hooks.Stop]]\nhooks = [{type = "command", command = "mine"}]');
  assert.deepEqual(home.status("codex").warnings.map(({ code }) => code), ["two-files"]);

  // A project's settings count from any folder of its repository, once it is trusted.
  const root = home.project;
  home.write(`${root}/.codex/config.toml`, "[features]\nhooks = false");
  home.write(`${root}/.git`, "");
  fs.mkdirSync(home.project = `${root}/sub`);
  trust("0:0", hash, `[projects."${root}"]\ntrust_level = "untrusted"`);
  assert.equal(home.status("codex").fires, true);
  trust("0:0", hash, `[projects."${root}"]\ntrust_level = "trusted"`);
  assert.equal(trouble(home, "codex", /in this project with features\.hooks/).fires, false);
});

Deno.test("each off switch is found and named", () => {
  const NAME = "cartographer-findings";
  for (
    const [id, file, setting, cause] of [
      ["claude", ".claude/settings.json", { disableAllHooks: true }, "disableAllHooks"],
      ["claude", "../project/.claude/settings.json", { disableAllHooks: true }, "in this project"],
      ["copilot", `.copilot/hooks/${NAME}.json`, { disableAllHooks: true }, "disableAllHooks"],
      [
        "gemini",
        ".gemini/settings.json",
        { hooksConfig: { enabled: false } },
        "hooksConfig.enabled",
      ],
      [
        "gemini",
        ".gemini/settings.json",
        { hooksConfig: { disabled: ["a", NAME] } },
        `Remove "${NAME}" from`,
      ],
      ["gemini", ".gemini/settings.json", { tools: { sandbox: "docker" } }, "tools.sandbox"],
      ["gemini", "system.json", { hooksConfig: { enabled: false } }, "Ask an administrator"],
      ["qwen", ".qwen/settings.json", { disableAllHooks: true }, "disableAllHooks"],
      ["droid", ".factory/hooks.json", { hooksDisabled: true }, "hooksDisabled"],
      ["opencode", ".config/opencode/opencode.json", { plugins: [`-${NAME}`] }, "plugins"],
      ["pi", ".pi/agent/settings.json", { extensions: [`-extensions/${NAME}.js`] }, "extensions"],
      ["claude", undefined, { CLAUDE_CODE_SIMPLE: "1" }, "Unset CLAUDE_CODE_SIMPLE"],
    ]
  ) {
    using home = new Home().with(id);
    home.env.GEMINI_CLI_SYSTEM_SETTINGS_PATH = home.path("system.json");
    home.ok("sync");
    if (file) home.write(file, { ...home.has(file) && home.json(file), ...setting });
    else Object.assign(home.env, setting);
    assert.deepEqual(
      home.report(id, "sync").warnings.map(({ code }) => code),
      ["switched-off"],
      cause,
    );
    assert.equal(trouble(home, id, new RegExp(cause)).fires, false);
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
    const [id, word, damage] of [
      ["claude", "shim is missing", () => home.remove(SHIM)],
      ["claude", "shim is edited", () => edit(SHIM, (text) => text.slice(0, 500))],
      ["pi", "no proper answer", () => edit(SHIM, () => "")],
      ["pi", "hook is edited", () => edit(home.hookFile("pi"), (text) => text.slice(0, 500))],
      ["pi", "hook is missing", () => home.remove(home.hookFile("pi"))],
      [
        "claude",
        "hook is edited",
        () => edit(home.hookFile("claude"), (text) => text.replace("concept_write", "x")),
      ],
      [
        "claude",
        "hook is edited",
        () =>
          edit(home.hookFile("claude"), (text) => text.replace('"timeout"', '"async": true, $&')),
      ],
    ]
  ) {
    damage();
    const { code, stdout } = home.run("status");
    assert.match(
      unfolded(stdout),
      new RegExp(`${id} +[\\d.]+ +\\w+ +no +no [^]*${word}[^]*cartographer-findings sync`),
    );
    assert.equal(code, 1);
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
  for (
    const [key, setting] of [
      ["cleanupPeriodDays", { cleanupPeriodDays: "x" }],
      ["statusLine", { statusLine: "echo hi" }],
      ["permissions.defaultMode", { permissions: { defaultMode: "yolo" } }],
      ["hooks.PreToolUse.0.matcher", {
        hooks: { ...settings.hooks, PreToolUse: [{ matcher: { tools: ["Bash"] } }] },
      }],
    ]
  ) {
    home.write(".claude/settings.json", { ...settings, ...setting });
    assert.equal(
      trouble(home, "claude", new RegExp(`for ${key}, so the client ignores this file`)).fires,
      false,
    );
  }
  settings.hooks.PostToolUse.push(settings.hooks.PostToolUse[0]);
  home.write(".claude/settings.json", settings);
  assert.equal(trouble(home, "claude", /hook is duplicated/).fires, true);
});

Deno.test("with a longer timeout, or after a change of config, the hook goes on firing", () => {
  using home = new Home().with("claude", "pi");
  home.ok("sync");
  const settings = home.read(".claude/settings.json");
  home.write(".claude/settings.json", settings.replace('"timeout": 10', '"timeout": 30'));
  assert.equal(trouble(home, "claude", /hook is edited/).fires, true);
  home.write(".claude/settings.json", settings);
  home.config("write_findings_tools: [scan]");
  for (const id of ["claude", "pi"]) {
    assert.equal(trouble(home, id, /hook is out of date/).fires, true);
  }
});

Deno.test("a shell that prints at its start is named", { ignore: lacks("bash") }, () => {
  using home = new Home().with("gemini", "claude");
  home.ok("sync");
  home.env.BASH_ENV = home.write("env.sh", "echo SECRET");
  assert.equal(
    trouble(home, "gemini", /^(?!.*SECRET).*bash prints text of its own.*BASH_ENV/).fires,
    false,
  );
  assert.equal(home.status("claude").fires, true);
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

Deno.test(
  "a binary in a version manager's folder outlasts its upgrade",
  { ignore: !BINARY },
  () => {
    using home = new Home().with("claude");
    const folder = (version) => home.path(`.local/share/mise/installs/it's ours/${version}`);
    fs.mkdirSync(`${folder("0.9.0")}/bin`, { recursive: true });
    fs.copyFileSync(BINARY, `${folder("0.9.0")}/bin/cartographer-findings`);
    assert.equal(home.exec([`${folder("0.9.0")}/bin/cartographer-findings`, "sync"]).code, 0);
    fs.renameSync(folder("0.9.0"), folder("0.10.0"));
    assert.equal(home.call("claude", write([finding()])).code, 2);
  },
);

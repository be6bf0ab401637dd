import assert from "node:assert/strict";
import { codes, DATA, Home, SHIM, syncedHome, trouble } from "../support/home.ts";
import { write } from "../support/payloads.ts";
import { needsShell, posixOnly, unfolded } from "../support/process.ts";

Deno.test("before sync nothing fires; after it, all but the unapproved Codex", needsShell, () => {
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

Deno.test("damage is found, and sync repairs it", needsShell, () => {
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
      new RegExp(`${id} +- +(blocked|missing) [^]*${word}[^]*cartographer-findings sync`),
    );
    assert.equal(code, 1);
    home.ok("sync");
    assert.deepEqual(home.files(), good);
    home.ok("status");
  }
});

Deno.test("a rejected settings file and duplicates are found", needsShell, () => {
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

Deno.test(
  "with a longer timeout, or after a change of config, the hook goes on firing",
  needsShell,
  () => {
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
  },
);

Deno.test("the table has a state for each client, and says what ready means", needsShell, () => {
  using home = new Home().with("claude", "codex", "gemini", "qwen", "kilo");
  home.config("write_findings_clients: {gemini: false}");
  home.ok("sync");
  home.remove(".qwen/settings.json");
  home.call("claude", write([]));
  assert.deepEqual(home.run("status").stdout.split("\n").slice(0, 8), [
    "CLIENT  VERSION  STATE    LAST CALLED",
    "claude  -        ready    just now",
    "codex   -        blocked  not yet",
    "kilo    -        off      -",
    "gemini  -        off      -",
    "qwen    -        missing  -",
    "",
    "ready means installed, tried on a sample, and nothing known stops it.",
  ]);
  const { version, clients } = JSON.parse(home.run("status", "--json").stdout);
  assert.equal(`cartographer-findings ${version}\n`, home.ok("--version"));
  assert.deepEqual([clients[0].state, clients[0].fires], ["ready", true]);
});

Deno.test("an earlier release's hook is outdated: it is not what the trial ran", posixOnly, () => {
  using home = syncedHome("");
  home.write(".claude/settings.json", home.read(".claude/settings.json").replace("cd /; ", ""));
  const { code, state, fires } = home.status("claude");
  assert.deepEqual([code, state, fires], [1, "outdated", false]);
});

Deno.test(
  "status --client fails for a client without a hook, and status alone does not",
  needsShell,
  () => {
    for (
      const [id, config] of [
        ["claude", "write_findings_hook: false"],
        ["claude", "write_findings_clients: {claude: false}"],
        ["kilo", ""],
      ]
    ) {
      using home = new Home().with(id);
      home.config(config);
      home.ok("sync");
      home.ok("status");
      const { code, state, problems } = home.status(id);
      assert.deepEqual([code, state, codes(problems)], [1, "off", ["no-hook"]], config);
    }
  },
);

Deno.test("a mark goes with its client's install", needsShell, () => {
  using home = new Home().with("claude", "gemini");
  home.ok("sync");
  for (const id of ["claude", "gemini"]) home.call(id, write([]));
  home.ok("uninstall", "--client", "claude");
  assert.ok(!home.has(`${DATA}/called-claude`));
  // A session that was still open calls once more.
  home.write(`${DATA}/called-claude`, "");
  home.ok("sync");
  assert.equal(home.status("claude").lastCalled, null);
  assert.notEqual(home.status("gemini").lastCalled, null);
});

Deno.test("a hook that is yet to be removed is not called ready", () => {
  using home = new Home().with("pi");
  home.ok("sync");
  home.write(home.hookFile("pi"), home.read(home.hookFile("pi")).slice(0, 500));
  home.config("write_findings_clients: {pi: false}");
  const { code, state } = home.status("pi");
  assert.deepEqual([code, state], [1, "outdated"]);
});

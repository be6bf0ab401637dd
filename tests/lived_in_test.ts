// Several profiles, shared files and the user's own text: nothing is lost, leaked or left dead.
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import * as fs from "node:fs";
import { DATA, finding, Home, SHIM, unfolded, usersGroup, write } from "./support.ts";

const INPUT = write([finding()]);
const BEGIN = "<!-- cartographer-findings:begin -->";
const END = "<!-- cartographer-findings:end -->";
const codes = (problems) => problems.map(({ code }) => code);

function twoProfiles() {
  const home = new Home();
  home.script("claude", "echo 2.1.358");
  for (const name of "ab") {
    home.env.CLAUDE_CONFIG_DIR = home.path(name);
    home.ok("sync");
  }
  delete home.env.CLAUDE_CONFIG_DIR;
  return home;
}

Deno.test("uninstall and an opt-out clean every profile, whatever the environment says", () => {
  using home = twoProfiles();
  home.ok("uninstall", "--client", "claude");
  assert.deepEqual([home.files(), home.folders()], [{}, []]);
  for (const config of ["write_findings_hook: false", "write_findings_clients: {claude: false}"]) {
    using home = twoProfiles();
    home.config(config);
    home.ok("sync");
    assert.deepEqual(Object.keys(home.files()), [".cartographer.yaml"]);
  }
});

Deno.test("sync and status cover every profile, also with the client off PATH", () => {
  using home = twoProfiles();
  home.remove(`${home.bin}/claude`);
  const before = home.files();
  home.ok("sync");
  assert.deepEqual(home.files(), before);

  home.remove("a/settings.json");
  const { fires, profiles } = home.status("claude");
  const states = profiles.map(({ folder, fires }) => [folder.slice(home.dir.length), fires]);
  assert.deepEqual([fires, states], [false, [["/.claude", false], ["/a", false], ["/b", true]]]);
  assert.match(home.run("status").stdout, /no +no +no +in ~\/a\n +yes +yes +yes +in ~\/b\n/);
  home.ok("sync");
  assert.deepEqual(home.files(), before);
});

Deno.test("a missing or damaged list is no error, and no reason to delete the shim", () => {
  for (const content of [undefined, "{", '{"profiles": {"claude": [1, "x"], "y": 2}, "made": 3}']) {
    using home = twoProfiles();
    home.remove(`${home.bin}/claude`);
    if (content) home.write(`${DATA}/folders.json`, content);
    else home.remove(`${DATA}/folders.json`);
    home.ok("status");
    home.ok("sync");
    assert.ok(home.has(SHIM));
  }
});

Deno.test("while an entry cannot be removed, the shim stays", () => {
  const utf16 = (text) => Buffer.from(`\uFEFF${text}`, "utf16le");
  for (
    const [cause, damage] of [
      [/is read-only/, (home, file) => fs.chmodSync(home.path(file), 0o444)],
      [/not UTF-8/, (home, file) => home.write(file, utf16(home.read(file)))],
      [/not valid JSON/, (home, file) => home.write(file, `${home.read(file)}}`)],
      [
        /line 9: has our command/,
        (home, file) => home.write(file, home.read(file).replace("PostToolUse", "Stop")),
      ],
    ]
  ) {
    using home = new Home().with("claude", "pi");
    home.ok("sync");
    damage(home, ".claude/settings.json");
    for (const args of [["--dry-run"], []]) {
      const { code, stdout } = home.run("uninstall", ...args);
      assert.match(unfolded(stdout), cause);
      assert.deepEqual([code, stdout.includes("Removed."), home.has(SHIM)], [1, false, true]);
    }
    assert.ok(!home.has(home.hookFile("pi")));
  }
});

Deno.test("an entry under a duplicate key is hidden: sync moves it, and uninstall finds it", () => {
  using home = new Home().with("claude");
  const hide = () => {
    home.write(".claude/settings.json", '{"model": "x"}');
    home.ok("sync");
    home.write(
      ".claude/settings.json",
      home.read(".claude/settings.json").replace(/\}$/, ',"hooks":{"Stop":[]}}'),
    );
  };
  hide();
  assert.equal(home.status("claude").fires, false);
  home.ok("sync");
  assert.equal(home.read(".claude/settings.json").split("--client").length, 2);
  assert.equal(home.status("claude").fires, true);
  hide();
  home.ok("uninstall");
  assert.deepEqual(home.files(), { ".claude/settings.json": '{"model": "x","hooks":{"Stop":[]}}' });
});

Deno.test("a user's hook that mentions the shim is never changed, printed or run", () => {
  using home = new Home().with("claude");
  const ran = home.path("ran");
  const commands = [
    `TOKEN=SECRET true >${ran}; '${home.path(SHIM)}'`,
    `'/bin/touch' '${ran}' 'SECRET' '${home.path(SHIM)}'`,
    `f=~/${SHIM}; set -- --client claude; [ ! -r "$f" ] || . "$f" # SECRET`,
  ];
  home.write(".claude/settings.json", { hooks: { PostToolUse: commands.map(usersGroup) } });
  const before = home.files();
  const lines = [
    "sync --dry-run",
    "sync --json",
    "status",
    "status --json",
    "uninstall --dry-run",
    "uninstall",
  ];
  const printed = lines.map((line) => home.ok(...line.split(" "))).join();
  assert.doesNotMatch(printed, /SECRET/);
  assert.match(unfolded(printed), /a hook of yours that mentions the shim/);
  assert.deepEqual(home.files(), before);
});

Deno.test("what the user adds to our entry or our files is not printed", () => {
  using home = new Home().with("claude", "pi");
  home.ok("sync");
  const edit = (file, from, to) => home.write(file, home.read(file).replace(from, to));
  edit(".claude/settings.json", '"timeout"', '"env": {"TOKEN": "SECRET"}, $&');
  edit(home.hookFile("pi"), /$/, "// SECRET");
  edit(".pi/agent/AGENTS.md", END, "SECRET\n$&");
  for (const line of ["sync --dry-run --json", "status --json", "uninstall --dry-run"]) {
    assert.doesNotMatch(home.run(...line.split(" ")).stdout, /SECRET/);
  }
});

Deno.test("the user's text in our block is kept and reported; an indented block is still one", () => {
  using home = new Home().with("gemini");
  const file = home.write(".gemini/GEMINI.md", "Mine\n");
  home.ok("sync");
  const installed = home.read(file);

  home.write(file, installed.replace(END, "Never repeat it as it was.\n$&"));
  const { code, problems } = home.report("gemini", "sync");
  assert.deepEqual([code, codes(problems)], [1, ["foreign-text"]]);
  assert.match(problems[0].message, /GEMINI\.md, line 9: /);
  assert.equal(home.status("gemini").fires, true);
  home.ok("uninstall");
  assert.equal(home.read(file), "Mine\nNever repeat it as it was.\n");

  const indented = installed.replace(/^(?!Mine|$)/gm, "  ").replace("can return", "can\n  return");
  home.write(file, indented);
  home.ok("sync");
  assert.equal(home.read(file), indented);
  home.ok("uninstall");
  assert.equal(home.read(file), "Mine\n");
});

Deno.test("a comment in our entry, and our markers in an example, are the user's", () => {
  using home = new Home().with("gemini");
  home.ok("sync");
  const settings = home.read(".gemini/settings.json").replace("10000", "10000 // mine");
  home.write(".gemini/settings.json", settings);
  const example = home.read(
    home.write(".gemini/GEMINI.md", `An example:\n${BEGIN}\n...\n${END}\n`),
  );
  assert.match(unfolded(home.run("uninstall").stdout), /line 4: has a comment inside our entry/);
  assert.deepEqual([".gemini/settings.json", ".gemini/GEMINI.md"].map(home.read), [
    settings,
    example,
  ]);
});

Deno.test("a folder of our making is private, and goes again; the user's empty one stays", () => {
  using home = new Home();
  home.script("copilot", "echo 1.0.102");
  fs.mkdirSync(home.path(".claude/rules"), { recursive: true });
  home.ok("sync");
  for (const folder of [".copilot", ".copilot/hooks", ".local", DATA]) {
    assert.equal(fs.statSync(home.path(folder)).mode & 0o777, 0o700, folder);
  }
  home.ok("uninstall");
  assert.deepEqual(home.folders(), [".claude", ".claude/rules"]);
});

Deno.test("clients that share a settings file or a plugin folder share one hook", () => {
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
});

Deno.test("a list that several clients read never has the command that exits 2", () => {
  using home = new Home().with("claude", "codex");
  home.link(".codex/hooks.json", home.write(".claude/settings.json", "{}"));
  home.ok("sync");
  assert.equal(home.json(".claude/settings.json").hooks.PostToolUse.length, 1);
  const { code, stdout } = home.call("claude", INPUT);
  assert.deepEqual([code, stdout.includes("orphan")], [0, true]);
  assert.notEqual(home.status("claude").lastCalled, null);
});

Deno.test("Claude Code reads the instructions once where its CLAUDE.md is another's file", () => {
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
});

Deno.test("a file of our making stays once a link leads to it, whoever's link that is", () => {
  for (const args of [[], ["--client", "codex"]]) {
    using home = new Home().with("codex");
    home.ok("sync");
    home.link(".gemini/GEMINI.md", ".codex/AGENTS.md");
    home.ok("uninstall", ...args);
    assert.equal(home.read(".gemini/GEMINI.md"), "");
  }
});

Deno.test("null stands for an empty list or object", () => {
  for (const content of ['{"hooks":{"PostToolUse":null}}', '{\n  "hooks": null\n}']) {
    using home = new Home().with("claude");
    home.write(".claude/settings.json", content);
    home.ok("sync");
    assert.equal(home.call("claude", INPUT).code, 2);
    home.ok("uninstall");
    assert.deepEqual(home.json(".claude/settings.json"), {});
  }
});

Deno.test("a dry run and status foresee a refusal, with advice that fits", () => {
  for (
    const [code, advice, damage] of [
      ["read-only", /^Make it writable/, (file) => fs.chmodSync(file, 0o444)],
      [
        "read-only-folder",
        /^Make that folder writable/,
        (file) => fs.chmodSync(`${file.slice(0, -14)}`, 0o555),
      ],
      ["hard-link", /^Use a symlink/, (file) => fs.linkSync(file, `${file}.2`)],
    ]
  ) {
    using home = new Home().with("gemini");
    damage(home.write(".gemini/settings.json", "{}"));
    for (const args of [["sync", "--dry-run"], ["status"], ["sync"]]) {
      const report = home.report("gemini", ...args);
      assert.deepEqual([report.code, report.problems[0].code], [1, code]);
      assert.match(report.problems[0].fix, advice);
      assert.ok(!report.changes.some(({ path }) => path.endsWith("settings.json")));
    }
    fs.chmodSync(home.path(".gemini"), 0o755);
  }
});

Deno.test("Antigravity's folder is not Gemini CLI", () => {
  using home = new Home();
  home.write(".gemini/antigravity/state", "");
  assert.equal(home.report("gemini", "sync").detected, false);
  home.write(".gemini/projects.json", "{}");
  assert.equal(home.report("gemini", "sync").installed, true);
});

Deno.test("--client installs ahead of the client, unless its version decides", () => {
  using home = new Home();
  const { code, problems } = home.report("opencode", "sync", "--client", "opencode");
  assert.deepEqual([code, codes(problems), home.files()], [1, ["version"], {}]);
  home.ok("sync", "--client", "claude");
  assert.equal(home.call("claude", INPUT).code, 2);
  assert.match(home.ok("sync"), /claude +up to date/);
});

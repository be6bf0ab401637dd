// Which clients get what.
import assert from "node:assert/strict";
import { CLIENTS } from "../lib/clients/declarations.ts";
import { RECIPES } from "./probes/recipes.ts";
import {
  COMMAND_CLIENTS,
  commandOf,
  finding,
  Home,
  lacks,
  listOf,
  ROOT,
  SHIM,
  unfolded,
  usersGroup,
  which,
  write,
} from "./support.ts";

const BLOCK = /cartographer-findings:begin/;
const VARIABLES = [
  "CLAUDE_CONFIG_DIR",
  "CODEX_HOME",
  "OPENCODE_CONFIG_DIR",
  "COPILOT_HOME",
  "GEMINI_CLI_HOME",
  "QWEN_HOME",
  "FACTORY_HOME_OVERRIDE",
  "CLINE_DIR",
  "PI_CODING_AGENT_DIR",
  "XDG_DATA_HOME",
];
const client = (id) => CLIENTS.find((client) => client.id === id);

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

Deno.test("sync installs everywhere, then changes nothing; uninstall leaves no file", () => {
  using home = new Home().with();
  home.config("write_findings_clients: {kilo: true}");
  const before = home.files();
  assert.match(home.ok("sync", "--dry-run"), /would install[^]*\n\+.*"matcher"/);
  home.run("status");
  assert.deepEqual(home.files(), before);

  home.ok("sync");
  const installed = home.files();
  assert.equal(Object.keys(installed).length, 1 + 2 + 2 * 10);
  assert.doesNotMatch(
    Object.values(installed).join(),
    /hooks\/cartographer-write-findings\/|cartographer-hook:|cartographer:instructions/,
  );
  const inodes = () => Object.keys(installed).map((file) => Deno.statSync(home.path(file)).ino);
  const first = inodes();
  assert.ok(
    JSON.parse(home.ok("sync", "--json")).clients.every(({ changes }) => changes.length === 0),
  );
  home.ok("uninstall", "--dry-run");
  assert.deepEqual([home.files(), inodes()], [installed, first]);

  home.ok("uninstall");
  assert.deepEqual(home.files(), before);
  assert.ok(!home.has(".claude/rules") && home.has(".claude"));
});

Deno.test("each registered command runs from an odd home, and is harmless without the shim", () => {
  using home = new Home("it's $HOME & é \"`x`\\ $&").with();
  home.ok("sync");
  const call = (each) =>
    home.exec(["/bin/sh", "-c", commandOf(home, each)], {
      input: write([finding()]),
      env: { ...home.env, PATH: "/usr/bin:/bin" },
    });
  for (const each of COMMAND_CLIENTS) {
    const { code, stdout, stderr } = call(each);
    assert.equal(code, each.hook.channel === "stderr" ? 2 : 0);
    assert.match(stdout + stderr, /1 lint finding/, each.id);
  }
  assert.equal(listOf(home, client("gemini"))[0].hooks[0].timeout, 10_000);
  home.remove(SHIM);
  for (const each of COMMAND_CLIENTS) {
    assert.deepEqual(call(each), { code: 0, stdout: "", stderr: "" });
  }
});

Deno.test("folder variables are honoured, and empty means unset", () => {
  for (const value of ["moved", ""]) {
    using home = new Home();
    for (const name of VARIABLES) home.env[name] = value && home.path(`moved/${name}`);
    home.with().ok("sync");
    const files = Object.keys(home.files());
    assert.equal(files.length, 20);
    assert.equal(files.filter((file) => file.startsWith("moved/")).length, value ? 18 : 0);
    assert.ok(home.has(SHIM));
  }
});

Deno.test("opting out prunes, and --client leaves the others and their shim", () => {
  using home = new Home().with("claude", "pi");
  home.ok("sync");
  home.ok("uninstall", "--client", "claude");
  assert.deepEqual([home.hookFile("claude"), home.hookFile("pi"), SHIM].map(home.has), [
    false,
    true,
    true,
  ]);
  home.config("write_findings_clients:\n  pi: off\n");
  home.ok("sync");
  assert.deepEqual([home.hookFile("claude"), home.hookFile("pi")].map(home.has), [true, false]);
  home.config("write_findings_hook: false\n");
  home.ok("sync");
  assert.deepEqual(Object.keys(home.files()), [".cartographer.yaml"]);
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

Deno.test("instructions never hide the user's own", () => {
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
    const codes = home.status(id).problems.map(({ code }) => code).sort();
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

Deno.test("one file linked from several clients has one block while any needs it", () => {
  using home = new Home().with("codex", "gemini");
  home.write(".codex/AGENTS.md", "Mine\n");
  home.link(".gemini/GEMINI.md", ".codex/AGENTS.md");
  const before = home.files();
  home.ok("sync");
  home.ok("uninstall", "--client", "codex");
  assert.equal(home.read(".codex/AGENTS.md").split(BLOCK).length, 2);
  home.ok("uninstall");
  assert.deepEqual(home.files(), before);
});

Deno.test("Droid's entry goes where it neither hides the user's hooks nor is hidden", () => {
  using home = new Home().with("droid");
  const settings = home.write(".factory/settings.json", { hooks: { PostToolUse: [usersGroup()] } });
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
});

Deno.test("we stand aside only for a Go hook that can run, and never touch it", () => {
  for (const { id, hook, goClient } of CLIENTS.filter(({ goClient }) => goClient)) {
    using home = new Home().with(id);
    const command = home.write(
      home.place(id, `${goClient.shimFolder}/cartographer-write-findings/write-findings.sh`),
      "",
    );
    const entry = hook.header ? { type: "command", bash: command } : usersGroup(command);
    home.write(home.place(id, goClient.file), { hooks: { [hook.keys[1]]: [entry] } });
    const before = home.files();
    assert.match(home.ok("sync"), /installed/);
    home.script("cartographer", "");
    assert.match(home.ok("sync"), /Go client/);
    assert.deepEqual(home.files(), before);
    home.config(`write_findings_clients: {${id}: true}`);
    assert.match(home.ok("sync"), /installed/);
  }
});

Deno.test("an extra tool reaches the matcher and the hook", () => {
  using home = new Home().with("claude");
  home.config("write_findings_tools: [page.publish]");
  home.ok("sync");
  const tool_name = "mcp__cms__page_publish";
  assert.match(tool_name, new RegExp(listOf(home, client("claude"))[0].matcher));
  const input = write([{ message: "no alt text", line: 4 }], { tool_name });
  assert.match(
    home.exec([home.path(SHIM)], { input }).stderr,
    /^mcp__cms__page_publish: 1 lint finding.*\n- no alt text \(line: 4\)/,
  );
});

Deno.test(
  "without HOME, no command reaches a script in the project",
  { ignore: lacks("dash") },
  () => {
    using home = new Home().with();
    home.ok("sync");
    home.write(`${home.project}/~/${SHIM}`, `: >'${home.root}/ran'`, 0o755);
    for (const env of [{}, { HOME: "" }, { HOME: "~" }]) {
      for (const each of COMMAND_CLIENTS) {
        const result = home.exec([which("dash"), "-c", commandOf(home, each)], { env });
        assert.deepEqual(result, { code: 0, stdout: "", stderr: "" }, each.id);
        assert.ok(!home.has(`${home.root}/ran`), each.id);
      }
    }
  },
);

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

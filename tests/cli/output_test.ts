import assert from "node:assert/strict";
import { Home, SHIM } from "../support/home.ts";
import { lacks, needsShell, PROGRAM_LINE, unfolded, which } from "../support/process.ts";

Deno.test("colour is for terminals without NO_COLOR", {
  ignore: lacks("script") || Deno.build.os !== "linux",
}, () => {
  using home = new Home().with("claude");
  const line = `${PROGRAM_LINE} sync`;
  const inTerminal = (env) =>
    home.exec([which("script"), "-qec", line, "/dev/null"], { env: { ...home.env, ...env } })
      .stdout;
  assert.ok(inTerminal({}).includes("\x1b[32minstalled"));
  assert.match(inTerminal({ NO_COLOR: "1" }), /claude +up to date/);
  home.remove(SHIM);
  assert.match(home.ok("sync"), /shim +installed\n +created ~\/\.local/);
});

Deno.test(
  "output fits 80 columns, says each fix once, and names a new file of ours in one line",
  needsShell,
  () => {
    using home = new Home().with();
    const [status, dryRun] = [["status"], ["sync", "--dry-run"]].map((args) =>
      home.run(...args).stdout
    );
    assert.equal(status.split("cartographer-findings sync").length, 2);
    assert.match(
      unfolded(status),
      /^claude, codex, opencode, copilot, .*, pi: the hook is missing$/m,
    );
    assert.match(dryRun, /^create ~\/\.cline\/plugins\/cartographer-findings\.js\ncreate /m);
    assert.match(dryRun, /^create ~\/\.gemini\/settings\.json, in hooks\.AfterTool\n\+\{/m);
    assert.ok(dryRun.split("\n").length < 150);
    const commands = [
      "sync",
      "status",
      "uninstall",
      "clients",
      "help",
      "help sync",
      "help hook",
      "snyc",
    ];
    const outputs = commands.map((line) => home.run(...line.split(" "))).map(({ stdout, stderr }) =>
      stdout + stderr
    );
    assert.deepEqual(
      [status, dryRun, ...outputs].join("\n").split("\n").filter((line) =>
        line.length > 80 && line.trim().includes(" ")
      ),
      [],
    );
  },
);

Deno.test("uninstall says which files it edited and which it deleted", () => {
  using home = new Home().with("claude");
  home.write(".claude/settings.json", { model: "x" });
  home.ok("sync");
  assert.deepEqual(home.ok("uninstall").split("\n").slice(0, 4), [
    "CLIENT  RESULT",
    "claude  uninstalled",
    "  edited ~/.claude/settings.json",
    "  deleted ~/.claude/rules/cartographer-findings.md",
  ]);
});

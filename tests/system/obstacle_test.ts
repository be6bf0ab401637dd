import assert from "node:assert/strict";
import * as fs from "node:fs";
import { Home, mounted, reportOf } from "../support/home.ts";
import { BINARY, exec, needsRoot, posixOnly } from "../support/process.ts";

Deno.test("a dry run and status foresee a refusal, with advice that fits", posixOnly, () => {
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

Deno.test("a write that a mount stops gets advice that fits", needsRoot("unshare"), () => {
  for (
    const [code, command, script] of [
      ["read-only-mount", ["sync", "--dry-run"], "mount --bind -o ro .gemini .gemini"],
      ["read-only-mount", ["status"], "mount --bind -o ro .gemini .gemini"],
      ["read-only-mount", ["sync"], "mount --bind -o ro .gemini .gemini"],
      ["bind-mount", ["sync"], "mount --bind other .gemini/settings.json"],
      [
        "full-disk",
        ["sync"],
        "mount -t tmpfs -o size=4k x .gemini; cp other .gemini/settings.json",
      ],
    ]
  ) {
    using home = new Home("my home").with("gemini");
    for (const file of ["other", ".gemini/settings.json"]) home.write(file, "{}");
    const { problems } = reportOf("gemini", mounted(home, script, [BINARY, ...command, "--json"]));
    assert.equal(problems[0].code, code);
    assert.doesNotMatch(problems[0].fix, /writable/);
    assert.equal(home.read("other"), "{}");
  }
});

Deno.test("a writable home under a read-only mount is written to", needsRoot("unshare"), () => {
  using home = new Home().with("claude");
  const script = `cd ..; mkdir early top; mount --bind home early
    mount -t tmpfs x top; mkdir top/home; mount -o remount,ro top; mount --move early top/home`;
  const env = { ...home.env, INNER: `${home.root}/top/home` };
  const sync = ["/bin/sh", "-c", 'HOME=$INNER "$0" sync', BINARY];
  assert.equal(mounted(home, script, sync, { env }).code, 0);
  assert.ok(home.has(".claude/settings.json"));
});

const MACOS = Deno.build.os === "darwin";

Deno.test("a locked file is refused, also by a dry run, and no copy of it stays", {
  ignore: !MACOS && needsRoot("chattr").ignore,
}, () => {
  using home = new Home().with("claude");
  const file = home.write(".claude/settings.json", "{}");
  const [lock, unlock] = MACOS
    ? [["chflags", "uchg"], ["chflags", "nouchg"]]
    : [["chattr", "+i"], ["chattr", "-i"]];
  assert.equal(exec([...lock, file]).code, 0);
  try {
    for (const command of [["sync", "--dry-run"], ["status"], ["sync"]]) {
      const { code, problems } = home.report("claude", ...command);
      assert.deepEqual([code, problems[0].code], [1, "locked"]);
      assert.match(problems[0].fix, /^Unlock it/);
    }
    assert.deepEqual(fs.readdirSync(home.path(".claude")).sort(), ["rules", "settings.json"]);
  } finally {
    exec([...unlock, file]);
  }
});

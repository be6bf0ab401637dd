import assert from "node:assert/strict";
import { codes, Home, SHIM, trouble } from "../support/home.ts";
import { lacks, posixOnly, WINDOWS } from "../support/process.ts";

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

Deno.test("a client's shell that fails is named, and sync is not the advice", posixOnly, () => {
  using home = new Home().with("gemini", "claude");
  home.ok("sync");
  home.script("bash", "exit 1");
  const { state, problems } = home.status("gemini");
  assert.deepEqual([state, codes(problems)], ["blocked", ["shell"]]);
  assert.ok(problems[0].message.includes(`${home.bin}/bash`));
  assert.doesNotMatch(problems[0].fix, /sync/);
  assert.equal(home.status("claude").state, "ready");
});

if (WINDOWS) {
  Deno.test(
    "Windows: without PowerShell, Claude Code is blocked by name, and Droid and Pi are ready",
    () => {
      using home = new Home().with("claude", "droid", "pi");
      home.ok("sync");
      home.env.PATH = home.bin;
      const { state, problems: [{ message, fix }] } = home.status("claude");
      assert.equal(state, "blocked");
      assert.match(message, /runs its hooks in powershell, which is missing/);
      assert.doesNotMatch(fix, /sync/);
      assert.deepEqual(["droid", "pi"].map((id) => home.status(id).state), ["ready", "ready"]);
    },
  );
}

Deno.test(
  "the trial runs the entry that is there, also where it is another client's",
  posixOnly,
  () => {
    using home = new Home().with("claude", "droid");
    home.link(".factory/settings.json", home.write(".claude/settings.json", "{}"));
    home.ok("sync");
    home.write(SHIM, `echo "$@" >>'${home.root}/calls'`);
    home.status("claude");
    assert.equal(home.read(`${home.root}/calls`), "--client droid --channel context\n");
  },
);

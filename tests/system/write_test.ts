import assert from "node:assert/strict";
import * as fs from "node:fs";
import { dirname } from "node:path";
import { Home, roundTrip } from "../support/home.ts";
import { needsLinks, posixOnly, unfolded } from "../support/process.ts";
import { SHARED_IDS } from "../support/settings.ts";

const OURS = /cartographer-write-findings\.sh/g;

Deno.test("links stay, their targets change, and modes are kept", posixOnly, () => {
  for (const content of ["", "{}\n", '{"description": "x"}']) {
    using home = new Home().with(...SHARED_IDS);
    for (const id of SHARED_IDS) {
      home.link(home.hookFile(id), home.write(`dotfiles/${id}.json`, content, 0o640));
    }
    fs.renameSync(home.path(".qwen"), home.path("dotfiles/qwen"));
    home.link(".qwen", "dotfiles/qwen");
    fs.mkdirSync(home.path("dotfiles/rules"));
    home.link(".claude/rules", "dotfiles/rules");
    roundTrip(home, (text, { id }) => {
      assert.ok(fs.lstatSync(home.hookFile(id)).isSymbolicLink());
      assert.equal(fs.statSync(home.hookFile(id)).mode & 0o777, 0o640);
      assert.equal(text.match(OURS).length, 1);
    });
  }
  using home = new Home().with("gemini");
  fs.mkdirSync(home.path("dotfiles"));
  fs.symlinkSync("../dotfiles/not-yet.json", home.path(".gemini/settings.json"));
  home.ok("sync");
  home.ok("uninstall");
  assert.equal(home.read("dotfiles/not-yet.json"), "{}\n");
});

Deno.test(
  "a read-only or hard-linked file is not replaced, and the entry to add is shown",
  posixOnly,
  () => {
    using home = new Home().with(...SHARED_IDS);
    for (const id of SHARED_IDS.slice(1)) {
      home.link(home.hookFile(id), home.write(`store/${id}.json`, "{}", 0o444));
    }
    fs.linkSync(home.write("store/hard.json", "{}"), home.hookFile(SHARED_IDS[0]));
    const { code, stdout } = home.run("sync");
    assert.equal(code, 1);
    const advice =
      /(is read-only Make it writable|hard link.* Use a symlink).*put this in the list hooks\..*\n\{ "matcher"/g;
    assert.equal(unfolded(stdout).match(advice).length, SHARED_IDS.length);
    for (const id of SHARED_IDS) assert.equal(home.read(home.hookFile(id)), "{}");
  },
);

Deno.test(
  "a link into a folder that is not there is refused by name, and no folder is made",
  needsLinks,
  () => {
    for (
      const [link, target] of [
        [".claude/settings.json", "../dotfiles/claude/settings.json"],
        [".claude/settings.json", "nope/../settings.json"],
        [".claude/settings.json", "nope/../other.json"],
        [".claude/rules", "../dotfiles/rules"],
        [".claude", "dotfiles"],
      ]
    ) {
      using home = new Home();
      home.script("claude", "");
      fs.mkdirSync(dirname(home.path(link)), { recursive: true });
      fs.symlinkSync(target, home.path(link));
      for (const command of [["sync", "--dry-run"], ["sync"], ["status"]]) {
        const { code, problems } = home.report("claude", ...command);
        assert.deepEqual([code, problems[0].code], [1, "dangling-link"], target);
        assert.ok(problems[0].message.includes(`the link ${home.path(link)} leads to ${target}`));
      }
      home.ok("uninstall");
      assert.deepEqual(home.files(), { [link]: `-> ${target}` });
      assert.deepEqual(home.folders().filter((folder) => folder !== ".claude"), []);
    }
  },
);

import assert from "node:assert/strict";
import { Home } from "../support/home.ts";
import { exec, lacks, needsRoot, unfolded } from "../support/process.ts";

Deno.test("a replaced file keeps its ACL, and gains none from its folder", {
  ignore: lacks("setfacl"),
}, () => {
  for (const [flags, path] of [["-m", ".claude/settings.json"], ["-dm", ".claude"]]) {
    using home = new Home().with("claude");
    const file = home.write(".claude/settings.json", "{}", flags === "-m" ? 0o600 : 0o640);
    assert.equal(exec(["setfacl", flags, "u:nobody:rw", home.path(path)]).code, 0);
    const before = exec(["getfacl", "-p", file]);
    for (const command of ["sync", "uninstall"]) {
      assert.match(home.ok(command), /settings\.json/);
      assert.deepEqual(exec(["getfacl", "-p", file]), before);
    }
  }
});

Deno.test("sync into another user's home is refused", needsRoot(), () => {
  using home = new Home().with("claude");
  exec(["chown", "-R", "65534:65534", home.dir]);
  const { code, stderr } = home.run("sync");
  assert.deepEqual([code, home.files(), home.folders()], [1, {}, [".claude"]]);
  assert.match(unfolded(stderr), /belongs to another user.*without sudo/);
});

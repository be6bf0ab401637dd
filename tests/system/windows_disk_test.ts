// Windows Deno under wine, on a disk that Linux has filled. See `.ci/wine-deno`.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { ROOT } from "../../scripts/support.ts";
import { Home } from "../support/home.ts";
import { exec, unfolded } from "../support/process.ts";

const WINDOWS_DENO = Deno.env.get("FINDINGS_WINDOWS_DENO");

Deno.test("on Windows, a full disk leaves the settings as they were, and is named", {
  ignore: !WINDOWS_DENO && !Deno.env.get("FINDINGS_STRICT"),
}, () => {
  using home = new Home();
  // Wine sets the profile's variables itself, so they are set again from inside.
  const main = home.write(
    `${home.root}/main.js`,
    `Deno.env.set("USERPROFILE", "Z:${home.dir}");
    Deno.env.set("LOCALAPPDATA", "Z:${home.dir}/local");
    await import("file:///Z:${ROOT}/main.ts");`,
  );
  const run = ["run", "-qA", "--cached-only", `--config=Z:${ROOT}/deno.json`, `Z:${main}`];
  const sync = () =>
    exec([WINDOWS_DENO, ...run, "sync", "--client", "claude"], {
      env: { HOME: home.root, PATH: "/usr/bin:/bin", DENO_DIR: `Z:${home.env.DENO_DIR}` },
    });
  const settings = JSON.stringify({ env: { KEY: "k".repeat(4000) } });
  const folder = home.path(".claude");
  fs.mkdirSync(folder);
  assert.equal(exec(["mount", "-t", "tmpfs", "-o", "size=4k", "tmpfs", folder]).code, 0);
  try {
    home.write(".claude/settings.json", settings);
    const { code, stdout } = sync();
    assert.equal(home.read(".claude/settings.json"), settings);
    assert.equal(code, 1);
    assert.match(unfolded(stdout), /settings\.json: cannot be written: the disk is full/);
    assert.deepEqual(fs.readdirSync(folder).filter((name) => name.endsWith(".tmp")), []);

    exec(["mount", "-o", "remount,size=1m", folder]);
    assert.equal(sync().code, 0);
    assert.deepEqual(Object.keys(home.json(".claude/settings.json")), ["env", "hooks"]);
  } finally {
    exec(["umount", "--lazy", folder]);
  }
});

// Deno 2 opens some paths only with every permission. The binary may be on Deno 1, so these run the source.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { Home } from "../support/home.ts";
import { INPUT } from "../support/payloads.ts";
import { PERMISSIONS, SOURCE, unfolded } from "../support/process.ts";

const onLinux = { ignore: Deno.build.os !== "linux" };

Deno.test("the program has no permission for the network", () => {
  assert.deepEqual(PERMISSIONS, ["--allow-read", "--allow-write", "--allow-env", "--allow-run"]);
});

Deno.test("explain reads /dev/stdin as standard input", onLinux, () => {
  using home = new Home();
  const { stdout } = home.exec([...SOURCE, "explain", "/dev/stdin"], { input: INPUT });
  assert.match(stdout, /1 lint finding/);
});

Deno.test("a path that Deno refuses gets a message that a user can act on", onLinux, () => {
  using home = new Home().with("claude");
  const folder = Deno.makeTempDirSync({ dir: "/dev/shm" });
  home.link("linked", folder);
  try {
    for (
      const [variables, ...args] of [
        [{ HOME: folder }, "sync"],
        [{ HOME: folder }, "status"],
        [{ HOME: folder }, "uninstall"],
        [{ HOME: home.path("linked") }, "sync"],
        [{ CLAUDE_CONFIG_DIR: folder }, "sync"],
        [{}, "explain", "/dev/fd/63"],
      ]
    ) {
      const env = { ...home.env, ...variables };
      const { code, stdout, stderr } = home.exec([...SOURCE, ...args], { env });
      assert.equal(code, 1);
      assert.match(unfolded(stdout + stderr), /out of \/dev, .*elsewhere/);
      assert.doesNotMatch(stdout + stderr, /allow-all/);
    }
    assert.deepEqual(fs.readdirSync(folder), []);
  } finally {
    fs.rmSync(folder, { recursive: true });
  }
});

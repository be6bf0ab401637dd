import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import * as fs from "node:fs";
import { dirname } from "node:path";
import { DEFAULTS } from "../../lib/config/config.ts";
import { apply } from "../../lib/sync/apply.ts";
import { plan } from "../../lib/sync/plan.ts";
import { select } from "../../lib/sync/select.ts";
import { DATA, Home, homeWithSettings, SHIM } from "../support/home.ts";
import { posixOnly, PROGRAM, unfolded } from "../support/process.ts";
import { listOf, SHARED_CLIENTS, SHARED_IDS, usersGroup, withList } from "../support/settings.ts";

Deno.test("no entry is written without the shim", () => {
  for (const inTheWay of [dirname(DATA), `${SHIM}/file`]) {
    using home = new Home().with("claude", "pi");
    home.write(inTheWay, "a file");
    assert.equal(home.run("sync").code, 1);
    assert.deepEqual(Object.keys(home.files()).filter((file) => !file.endsWith("folders.json")), [
      inTheWay,
    ]);
  }
});

Deno.test("a change between our read and our write is kept", async () => {
  using home = homeWithSettings(() => "{}");
  const request = { machine: home.machine, config: DEFAULTS, named: [] };
  const intent = {
    ...request,
    choices: await select(request),
    program: { file: "/bin/x", runner: [] },
  };
  const planned = plan(intent);
  for (const id of SHARED_IDS) home.write(home.hookFile(id), { description: "meanwhile" });
  assert.deepEqual(apply(intent, planned).last.steps.flatMap(({ unmet }) => unmet), []);
  assert.deepEqual(Object.keys(home.files()).filter((file) => file.endsWith(".tmp")), []);
  for (const client of SHARED_CLIENTS) {
    assert.equal(home.json(home.hookFile(client.id)).description, "meanwhile");
    assert.equal(listOf(home, client).length, 1);
  }
});

Deno.test("several syncs at once all succeed, with one entry each", async () => {
  using home = homeWithSettings((client) => withList(client, [usersGroup()]));
  const command = new Deno.Command(PROGRAM[0], {
    args: [...PROGRAM.slice(1), "sync"],
    env: home.env,
    clearEnv: true,
  });
  const results = await Promise.all(Array.from({ length: 4 }, () => command.output()));
  assert.deepEqual(results.map(({ code }) => code), [0, 0, 0, 0]);
  for (const client of SHARED_CLIENTS) assert.equal(listOf(home, client).length, 2);
  assert.ok(!Object.keys(home.files()).some((file) => file.endsWith(".tmp")));
});

Deno.test("while an entry cannot be removed, the shim stays", posixOnly, () => {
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
      assert.deepEqual([code, stdout.includes("Done."), home.has(SHIM)], [1, false, true]);
    }
    assert.ok(!home.has(home.hookFile("pi")));
  }
});

Deno.test(
  "a folder of our making is private, and goes again; the user's empty one stays",
  posixOnly,
  () => {
    using home = new Home();
    home.script("copilot", "echo 1.0.102");
    fs.mkdirSync(home.path(".claude/rules"), { recursive: true });
    home.ok("sync");
    for (const folder of [".copilot", ".copilot/hooks", ".local", DATA]) {
      assert.equal(fs.statSync(home.path(folder)).mode & 0o777, 0o700, folder);
    }
    home.ok("uninstall");
    assert.deepEqual(home.folders(), [".claude", ".claude/rules"]);
  },
);

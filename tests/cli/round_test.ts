// The whole round with this platform's own shim and shell. It also runs on Windows.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { join } from "node:path";
import { ROOT } from "../../scripts/support.ts";
import { Home } from "../support/home.ts";
import { finding, write } from "../support/payloads.ts";
import { PROGRAM, PROGRAM_LINE } from "../support/process.ts";

Deno.test("sync, a write with findings, status and uninstall", async () => {
  using home = new Home("my home");
  const windows = Deno.build.os === "windows";
  const system = ["PATH", "PATHEXT", "SystemRoot", "ComSpec", "TEMP"].map((
    name,
  ) => [name, Deno.env.get(name) ?? ""]);
  const env = {
    ...home.env,
    ...windows &&
      {
        ...Object.fromEntries(system),
        USERPROFILE: home.dir,
        LOCALAPPDATA: join(home.dir, "local"),
      },
  };
  const run = async ([program, ...args], input = "") => {
    const pipes = { stdin: "piped", stdout: "piped" };
    const child = new Deno.Command(program, {
      args,
      env,
      clearEnv: true,
      cwd: home.project,
      ...pipes,
    }).spawn();
    await new Blob([input]).stream().pipeTo(child.stdin);
    const { code, stdout } = await child.output();
    assert.equal(code, 0);
    return new TextDecoder().decode(stdout);
  };
  const ours = (...args) => run([...PROGRAM, ...args, "--client", "gemini"]);

  home.write(".gemini/settings.json", '{"theme": "é"}');
  const before = home.files();
  await ours("sync");
  const { command } = home.json(".gemini/settings.json").hooks.AfterTool[0].hooks[0];
  const shell = windows ? ["powershell", "-NoProfile", "-Command"] : ["/bin/sh", "-c"];
  assert.match(
    await run([...shell, command], write([finding()])),
    /orphan ops\/0\.md: no inbound links/,
  );
  assert.match(await ours("status"), /ready +just now/);
  await ours("uninstall");
  assert.deepEqual(home.files(), before);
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

Deno.test("the documented recipe for an image works where no client is yet", () => {
  using home = new Home();
  home.script("cartographer-findings", `exec ${PROGRAM_LINE} "$@"`);
  const page = fs.readFileSync(`${ROOT}/docs/machines.md`, "utf8");
  const lines = [...page.matchAll(/^(?:RUN )?(cartographer-findings .*)/gm)].map(([, line]) =>
    line
  );
  assert.equal(lines.length, 2);
  for (const line of lines) assert.equal(home.exec(["/bin/sh", "-c", line]).code, 0, line);
  assert.equal(home.call("claude", write([finding()])).code, 2);
});

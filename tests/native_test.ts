// The whole round with this platform's own shim and shell. It also runs on Windows.
import assert from "node:assert/strict";
import { join } from "node:path";
import { finding, Home, PROGRAM, write } from "./support.ts";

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
  assert.match(await ours("status"), /yes +yes +yes +last called/);
  await ours("uninstall");
  assert.deepEqual(home.files(), before);
});

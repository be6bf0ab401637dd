import assert from "node:assert/strict";
import { handlerFor } from "../../lib/clients/command.ts";
import { CLIENTS } from "../../lib/clients/declarations.ts";
import { Home, mounted, SHIM } from "../support/home.ts";
import { finding, SILENCE, write } from "../support/payloads.ts";
import { BINARY, lacks, needsRoot, posixOnly, which, WINDOWS } from "../support/process.ts";
import { clientOf, COMMAND_CLIENTS, commandOf, listOf } from "../support/settings.ts";

Deno.test(
  "each registered command runs from an odd home, and is harmless without the shim",
  posixOnly,
  () => {
    using home = new Home("it's $HOME & é \"`x`\\ $&").with();
    home.ok("sync");
    const call = (each) =>
      home.exec(["/bin/sh", "-c", commandOf(home, each)], {
        input: write([finding()]),
        env: { ...home.env, PATH: "/usr/bin:/bin" },
      });
    for (const each of COMMAND_CLIENTS) {
      const { code, stdout, stderr } = call(each);
      assert.equal(code, each.hook.channel === "stderr" ? 2 : 0);
      assert.match(stdout + stderr, /1 lint finding/, each.id);
    }
    assert.equal(listOf(home, clientOf("gemini"))[0].hooks[0].timeout, 10_000);
    home.remove(SHIM);
    for (const each of COMMAND_CLIENTS) {
      assert.deepEqual(call(each), { code: 0, stdout: "", stderr: "" });
    }
  },
);

Deno.test(
  "without HOME, no command reaches a script in the project",
  { ignore: lacks("dash") },
  () => {
    using home = new Home().with();
    home.ok("sync");
    home.write(`${home.project}/~/${SHIM}`, `: >'${home.root}/ran'`, 0o755);
    for (const env of [{}, { HOME: "" }, { HOME: "~" }]) {
      for (const each of COMMAND_CLIENTS) {
        const result = home.exec([which("dash"), "-c", commandOf(home, each)], { env });
        assert.deepEqual(result, { code: 0, stdout: "", stderr: "" }, each.id);
        assert.ok(!home.has(`${home.root}/ran`), each.id);
      }
    }
  },
);

Deno.test("the hook works from a noexec home", needsRoot("unshare"), () => {
  using home = new Home().with("claude", "gemini");
  home.ok("sync");
  const script = "mount --bind . .; mount -o remount,bind,noexec ~";
  assert.equal(mounted(home, script, [BINARY, "status"]).code, 0);
  for (const client of CLIENTS.filter(({ id }) => id === "claude" || id === "gemini")) {
    const { stdout, stderr } = mounted(home, script, ["/bin/sh", "-c", commandOf(home, client)], {
      input: write([finding()]),
    });
    assert.match(stdout + stderr, /1 lint finding/);
  }
});

Deno.test(
  "the handlers on Windows; one file serves WSL too where the client has two fields",
  posixOnly,
  () => {
    const shim =
      "(Join-Path ([Environment]::GetEnvironmentVariable('LOCALAPPDATA')) 'cartographer-findings/cartographer-write-findings.cmd')";
    const powershell = (args) => `try { & ${shim} --client ${args} } catch {}; exit 0`;
    const posix = (args) =>
      `cd /; /bin/sh ~/.local/share/cartographer-findings/cartographer-write-findings.sh --client ${args} 2>/dev/null || true`;
    const path = String.raw`"%LOCALAPPDATA%\cartographer-findings\cartographer-write-findings.cmd"`;
    const [type, name, shell] = ["command", "cartographer-findings", "powershell"];
    const [codex, copilot] = ["codex --channel context", "copilot --channel copilot"];
    assert.deepEqual(COMMAND_CLIENTS.map(({ id, hook }) => handlerFor(id, hook, true)), [
      {
        type,
        command: powershell("claude; if ($LASTEXITCODE -eq 2) { exit 2 }"),
        timeout: 10,
        shell,
      },
      {
        type,
        command: posix(codex),
        commandWindows: powershell(codex),
        statusMessage: name,
        timeout: 10,
      },
      { type, bash: posix(copilot), powershell: powershell(copilot), timeoutSec: 10 },
      { type, command: powershell("gemini --channel gemini"), name, timeout: 10000 },
      { type, command: powershell("qwen --channel context"), name, timeout: 10, shell },
      {
        type,
        command:
          `if defined LOCALAPPDATA if exist ${path} ${path} --client droid --channel context 2>nul`,
        timeout: 10,
      },
    ]);
  },
);

if (WINDOWS) {
  Deno.test("Windows: the command for cmd is silent without the shim", () => {
    using home = new Home().with("droid");
    home.ok("sync");
    home.remove(SHIM);
    assert.deepEqual(home.call("droid", ""), SILENCE);
  });
}

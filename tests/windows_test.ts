// The Windows forms, run as far as Linux can: cmd.exe under wine, and bash and PowerShell as such.
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { pluginFile } from "../lib/artifacts/plugin.ts";
import { registration, shimFile } from "../lib/artifacts/shim.ts";
import { pathPart } from "./generators.ts";
import { COMMAND_CLIENTS, exec, Home, lacks, runs, which } from "./support.ts";

/** A Windows node.exe: it stands in for the binary, and it hosts a plugin. */
const NODE = Deno.env.get("FINDINGS_WINDOWS_NODE");
const onWindows = (path) => `Z:${path.replaceAll("/", "\\")}`;
// Prints its arguments and its input, and exits with the number in the input.
const ECHO = `const input = require("fs").readFileSync(0, "utf8");
require("fs").writeSync(2, JSON.stringify([process.argv.slice(2), input]));
process.exit(Number(/\\d+/.exec(input)));`;

Deno.test("the .cmd is CRLF and ASCII, also under a user name that is not", () => {
  const shim = "C:\\Users\\é\\AppData\\Local\\cartographer-findings\\x.cmd";
  const text = shimFile({
    windows: true,
    shim,
    program: ["C:\\Users\\é\\bin\\x.exe"],
    extraTools: [],
  }).add({});
  assert.match(text, /^([ -~]*\r\n)+$/);
  assert.ok(text.includes('"%~dp0..\\..\\..\\bin\\x.exe" hook write-findings %*'));
});

Deno.test("the .cmd shim under wine", {
  ignore: lacks("wine") || !NODE && !Deno.env.get("FINDINGS_STRICT"),
}, async (t) => {
  using base = new Home();
  const env = { ...base.env, PATH: "/usr/bin:/bin", WINEDEBUG: "-all", LC_ALL: "C.UTF-8" };
  // Wine gives a Windows program usable standard handles for files, but not for sockets.
  const wine = (args, input = "", more = {}) => {
    const files = ["in", "err"].map((name) => base.write(name, name === "in" ? input : ""));
    const script = 'a=$1 b=$2; shift 2; wine "$@" <"$a" >"$b" 2>&1';
    const { code } = exec(["/bin/sh", "-c", script, "sh", ...files, ...args], {
      env: { ...env, ...more },
    });
    return { code, output: base.read("err") };
  };
  wine(["winecfg", "-v", "win10"]);
  const install = (name, extraTools = []) => {
    const shim = onWindows(base.path(`${name}/data/shim.cmd`));
    const program = [NODE, base.write(`${name}/bin/echo.cjs`, ECHO)].map(onWindows);
    const setup = { windows: true, shim, program, extraTools };
    base.write(`${name}/data/shim.cmd`, shimFile(setup).add({}));
    return setup;
  };

  await t.step("keeps exit 2 alone, and passes arguments and stdin", () => {
    const { shim } = install("plain", ["a.b"]);
    for (const code of [0, 1, 2, 3, 101]) {
      assert.deepEqual(wine(["cmd", "/c", shim, "--channel", "context"], `é ${code}`), {
        code: code === 2 ? 2 : 0,
        output: JSON.stringify([
          ["hook", "write-findings", "--tool=a.b", "--channel", "context"],
          `é ${code}`,
        ]),
      });
    }
    base.remove("plain/bin");
    assert.deepEqual(wine(["cmd", "/c", shim], "2"), { code: 0, output: "" });
  });

  await t.step("is started by a plugin, from any home path", async () => {
    const host = base.write(
      "host.mjs",
      `const { afterTool } = (await import("./plugin.mjs")).default.hooks;
      const call = { toolCall: { toolName: "kb__supersede" }, result: { output: { findings: [2] } } };
      console.log((await afterTool(call))?.appendContext);`,
    );
    // Never % together with é: wine's cmd expands the text of %~dp0 a second time.
    const name = fc.stringMatching(/^([ &^!%()',;=$`]{1,6}|[ &^!()é]{1,6})$/).map((text) =>
      `a${text}z`
    );
    await fc.assert(
      fc.property(name, (name) => {
        base.write("plugin.mjs", pluginFile({ source: "cline" }, install(name)).add({}));
        assert.match(
          wine([NODE, onWindows(host)]).output,
          /^\[\["hook","write-findings"\],".*kb__supersede/,
        );
      }),
      { ...runs(8), examples: [["Jo O'Neil & é (x)"], ["100%PATH%"]], endOnFailure: true },
    );
  });
  exec(["wineserver", "--kill"], { env });
});

for (
  const [shell, program, ...args] of [["bash", "bash", "-c"], [
    "powershell",
    "pwsh",
    "-NoProfile",
    "-Command",
  ]]
) {
  Deno.test(`the Windows command forms under ${shell}`, { ignore: lacks(program) }, async () => {
    const call = (home, channel) => {
      const hook = { ...COMMAND_CLIENTS[0].hook, channel, windows: { shell } };
      const setup = {
        windows: true,
        shim: home.path("shim.cmd").replaceAll("/", "\\"),
        extraTools: [],
      };
      const { command } = registration(hook, setup).handler;
      const env = {
        ...home.env,
        HOME: home.root,
        PATH: "/usr/bin:/bin",
        LC_ALL: "C.UTF-8",
        POWERSHELL_TELEMETRY_OPTOUT: "1",
        POWERSHELL_UPDATECHECK: "Off",
      };
      const { code, stdout } = home.exec([which(program), ...args, command], {
        input: "é in",
        env,
      });
      return [code, stdout];
    };
    await fc.assert(
      fc.property(pathPart, (name) => {
        using home = new Home(name.replace(/[\\<>:"|?*\p{Cc}]/gu, ""));
        home.write("shim.cmd", '#!/bin/sh\nprintf "%s|" "$@"; cat; exit 2', 0o755);
        assert.deepEqual(call(home, "stderr"), [2, "|é in"]);
        assert.deepEqual(call(home, "context"), [0, "--channel|context|é in"]);
        home.remove("shim.cmd");
        assert.deepEqual(call(home, "gemini"), [0, ""]);
      }),
      { ...runs(6), examples: [["it's ‘a’ $HOME & `é` [x]"]] },
    );
  });
}

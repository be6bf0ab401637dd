import assert from "node:assert/strict";
import { DATA, Home, SHIM } from "../support/home.ts";

const VARIABLES = [
  "CLAUDE_CONFIG_DIR",
  "CODEX_HOME",
  "OPENCODE_CONFIG_DIR",
  "COPILOT_HOME",
  "GEMINI_CLI_HOME",
  "QWEN_HOME",
  "FACTORY_HOME_OVERRIDE",
  "CLINE_DIR",
  "PI_CODING_AGENT_DIR",
  "XDG_DATA_HOME",
];
function twoProfiles() {
  const home = new Home();
  home.script("claude", "echo 2.1.358");
  for (const name of "ab") {
    home.env.CLAUDE_CONFIG_DIR = home.path(name);
    home.ok("sync");
  }
  delete home.env.CLAUDE_CONFIG_DIR;
  return home;
}

Deno.test("folder variables are honoured, and empty means unset", () => {
  for (const value of ["moved", ""]) {
    using home = new Home();
    for (const name of VARIABLES) home.env[name] = value && home.path(`moved/${name}`);
    home.with().ok("sync");
    const files = Object.keys(home.files());
    assert.equal(files.length, 20);
    assert.equal(files.filter((file) => file.startsWith("moved/")).length, value ? 18 : 0);
    assert.ok(home.has(SHIM));
  }
});

Deno.test("uninstall and an opt-out clean every profile, whatever the environment says", () => {
  using home = twoProfiles();
  home.ok("uninstall", "--client", "claude");
  assert.deepEqual([home.files(), home.folders()], [{}, []]);
  for (const config of ["write_findings_hook: false", "write_findings_clients: {claude: false}"]) {
    using home = twoProfiles();
    home.config(config);
    home.ok("sync");
    assert.deepEqual(Object.keys(home.files()), [".cartographer.yaml"]);
  }
});

Deno.test("sync and status cover every profile, also with the client off PATH", () => {
  using home = twoProfiles();
  home.remove(`${home.bin}/claude`);
  const before = home.files();
  home.ok("sync");
  assert.deepEqual(home.files(), before);

  home.remove("a/settings.json");
  const { fires, profiles } = home.status("claude");
  const states = profiles.map(({ folder, fires }) => [folder.slice(home.dir.length), fires]);
  assert.deepEqual([fires, states], [false, [["/.claude", false], ["/a", false], ["/b", true]]]);
  assert.match(home.run("status").stdout, /missing +in ~\/a\n +ready +in ~\/b\n/);
  home.ok("sync");
  assert.deepEqual(home.files(), before);
});

Deno.test("a missing or damaged list is no error, and no reason to delete the shim", () => {
  for (const content of [undefined, "{", '{"profiles": {"claude": [1, "x"], "y": 2}, "made": 3}']) {
    using home = twoProfiles();
    home.remove(`${home.bin}/claude`);
    if (content) home.write(`${DATA}/folders.json`, content);
    else home.remove(`${DATA}/folders.json`);
    home.ok("status");
    home.ok("sync");
    assert.ok(home.has(SHIM));
  }
});

import assert from "node:assert/strict";
import * as fs from "node:fs";
import { codes, DATA, Home, SHIM, slashed } from "../support/home.ts";
import { needsShell, unfolded } from "../support/process.ts";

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

Deno.test("sync and status cover every profile, also with the client off PATH", needsShell, () => {
  using home = twoProfiles();
  home.remove(home.program("claude"));
  const before = home.files();
  home.ok("sync");
  assert.deepEqual(home.files(), before);

  home.remove("a/settings.json");
  const { fires, profiles } = home.status("claude");
  const states = profiles.map((
    { folder, fires },
  ) => [slashed(folder.slice(home.dir.length)), fires]);
  assert.deepEqual([fires, states], [false, [["/.claude", false], ["/a", false], ["/b", true]]]);
  assert.match(home.run("status").stdout, /missing +in ~\/a\n +ready +in ~\/b\n/);
  home.ok("sync");
  assert.deepEqual(home.files(), before);
});

Deno.test(
  "a missing or damaged list is no error, and no reason to delete the shim",
  needsShell,
  () => {
    for (
      const content of [undefined, "{", '{"profiles": {"claude": [1, "x"], "y": 2}, "made": 3}']
    ) {
      using home = twoProfiles();
      home.remove(home.program("claude"));
      if (content) home.write(`${DATA}/folders.json`, content);
      else home.remove(`${DATA}/folders.json`);
      home.ok("status");
      home.ok("sync");
      assert.ok(home.has(SHIM));
    }
  },
);

/** A profile in `disk`, and a function that unmounts that disk until its result is called. */
function profileOnDisk(profile) {
  const home = new Home();
  home.script("claude", "");
  home.env.CLAUDE_CONFIG_DIR = home.path(profile);
  home.write(`${profile}/settings.json`, "{}");
  home.ok("sync");
  const unmount = () => {
    fs.renameSync(home.path("disk"), `${home.root}/unmounted`);
    fs.mkdirSync(home.path("disk"));
    return () => {
      fs.rmdirSync(home.path("disk"));
      fs.renameSync(`${home.root}/unmounted`, home.path("disk"));
    };
  };
  return { home, unmount };
}

for (const profile of ["disk", "disk/claude"]) {
  Deno.test(`uninstall names a profile in ${profile} that is out of sight, and finds it later`, () => {
    const { home, unmount } = profileOnDisk(profile);
    using _ = home;
    delete home.env.CLAUDE_CONFIG_DIR;
    const mount = unmount();
    const { code, stdout } = home.run("uninstall");
    assert.equal(code, 1);
    assert.match(unfolded(stdout), /disk\S* is missing or empty/);
    mount();
    home.ok("uninstall");
    assert.deepEqual(home.files(), { [`${profile}/settings.json`]: "{}" });
  });

  Deno.test(`sync writes nothing where ${profile} is not mounted, and does not forget it`, () => {
    const { home, unmount } = profileOnDisk(profile);
    using _ = home;
    const mount = unmount();
    for (const variable of [home.path(profile), ""]) {
      home.env.CLAUDE_CONFIG_DIR = variable;
      assert.deepEqual(codes(home.report("claude", "sync").warnings), ["out-of-sight"]);
      assert.deepEqual(fs.readdirSync(home.path("disk")), []);
    }
    mount();
    home.ok("uninstall");
    assert.deepEqual(home.files(), { [`${profile}/settings.json`]: "{}" });
  });
}

Deno.test("a profile that is gone for good can be forgotten, or be set up again", () => {
  using home = twoProfiles();
  for (const profile of "ab") home.remove(profile);
  home.env.CLAUDE_CONFIG_DIR = home.path("a");
  home.ok("sync");
  assert.deepEqual([home.has("a/settings.json"), home.has("b")], [true, false]);
  const ledger = `${DATA}/folders.json`;
  home.write(ledger, home.read(ledger).replace(/.*~.+b".*\n/, ""));
  assert.deepEqual(home.report("claude", "sync").warnings, []);
  home.ok("uninstall");
  assert.deepEqual(home.files(), {});
});

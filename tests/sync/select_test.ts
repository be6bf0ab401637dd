import assert from "node:assert/strict";
import { CLIENTS } from "../../lib/clients/declarations.ts";
import { codes, Home, SHIM } from "../support/home.ts";
import { INPUT } from "../support/payloads.ts";
import { needsShell, unfolded } from "../support/process.ts";
import { usersGroup } from "../support/settings.ts";

Deno.test("a client is found by its folder alone, and each change names its action", () => {
  using home = new Home();
  home.write(".claude/settings.json", "{}");
  const actions = () =>
    JSON.parse(home.ok("sync", "--json")).clients[0].changes.map(({ action }) => action);
  assert.deepEqual(actions(), ["update", "create"]);
  home.config("write_findings_hook: false");
  assert.deepEqual(actions(), ["update", "delete"]);
});

Deno.test("opting out prunes, and --client leaves the others and their shim", () => {
  using home = new Home().with("claude", "pi");
  home.ok("sync");
  home.ok("uninstall", "--client", "claude");
  assert.deepEqual([home.hookFile("claude"), home.hookFile("pi"), SHIM].map(home.has), [
    false,
    true,
    true,
  ]);
  home.config("write_findings_clients:\n  pi: off\n");
  home.ok("sync");
  assert.deepEqual([home.hookFile("claude"), home.hookFile("pi")].map(home.has), [true, false]);
  home.config("write_findings_hook: false\n");
  home.ok("sync");
  assert.deepEqual(Object.keys(home.files()), [".cartographer.yaml"]);
});

Deno.test("we stand aside only for a Go hook that can run, and never touch it", needsShell, () => {
  for (const { id, hook, goClient } of CLIENTS.filter(({ goClient }) => goClient)) {
    using home = new Home().with(id);
    const command = home.write(
      home.place(id, `${goClient.shimFolder}/cartographer-write-findings/write-findings.sh`),
      "",
    );
    const entry = hook.header ? { type: "command", bash: command } : usersGroup(command);
    home.write(home.place(id, goClient.file), { hooks: { [hook.keys[1]]: [entry] } });
    const before = home.files();
    assert.match(home.ok("sync"), /installed/);
    home.script("cartographer", "");
    assert.match(home.ok("sync"), /Go client/);
    assert.deepEqual(home.files(), before);
    home.config("write_findings_mute: [orphan]\nwrite_findings_log: true");
    const status = unfolded(home.ok("status", "--client", id));
    assert.match(status, /stands aside[^]*our muting and our log do not apply/);
    assert.doesNotMatch(status, /Muted|Log/);
    home.config(`write_findings_clients: {${id}: true}`);
    assert.match(home.ok("sync"), /installed/);
  }
});

Deno.test("Antigravity's folder is not Gemini CLI", () => {
  using home = new Home();
  home.write(".gemini/antigravity/state", "");
  assert.equal(home.report("gemini", "sync").detected, false);
  home.write(".gemini/projects.json", "{}");
  assert.equal(home.report("gemini", "sync").installed, true);
});

Deno.test("--client installs ahead of the client, unless its version decides", needsShell, () => {
  using home = new Home();
  const { code, problems } = home.report("opencode", "sync", "--client", "opencode");
  assert.deepEqual([code, codes(problems), home.files()], [1, ["version"], {}]);
  home.ok("sync", "--client", "claude");
  assert.equal(home.call("claude", INPUT).code, 2);
  assert.match(home.ok("sync"), /claude +up to date/);
});

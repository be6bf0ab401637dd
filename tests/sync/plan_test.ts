// The plan itself: which files it changes, and in what order.
import assert from "node:assert/strict";
import { Refusal } from "../../lib/base/refusal.ts";
import { DEFAULTS } from "../../lib/config/config.ts";
import { pendingChanges, plan } from "../../lib/sync/plan.ts";
import { select } from "../../lib/sync/select.ts";
import { DATA, Home, SHIM, syncedHome } from "../support/home.ts";
import { needsLinks } from "../support/process.ts";
import { clientOf } from "../support/settings.ts";

const OPT_OUT = { config: { ...DEFAULTS, enabled: false } };

async function planFor(home, more = {}, progress = undefined) {
  const request = { machine: home.machine, config: DEFAULTS, named: [], ...more };
  const program = { file: "/bin/x", runner: [] };
  return plan({ ...request, choices: await select(request), program }, progress);
}

/** Each change as its goal and its role, in order. */
const changesOf = (planned) =>
  pendingChanges(planned).map(({ owner }) => `${owner.goal} ${owner.role}`);
const unmetOf = ({ steps }) =>
  steps.flatMap(({ unmet }) => unmet).map(({ want, issue }) => `${want.role} ${issue.code}`);
const failing = (path) => ({
  failed: new Map([[path, new Refusal("full-disk", "")]]),
  retires: false,
});

Deno.test("a new folder is recorded first, and the shim comes before any entry", async () => {
  using home = new Home().with("claude");
  assert.deepEqual(changesOf(await planFor(home)), [
    "add ledger",
    "add shim",
    "add hook",
    "add instructions",
  ]);
});

Deno.test("with no new folder to record, the shim still comes before any entry", async () => {
  using home = syncedHome("");
  home.remove(SHIM);
  home.remove(".claude/settings.json");
  assert.deepEqual(changesOf(await planFor(home)), ["add shim", "add hook"]);
});

Deno.test("the shim goes after the last entry, and the ledger after the shim", async () => {
  using home = syncedHome("");
  const planned = await planFor(home, OPT_OUT);
  assert.deepEqual(changesOf(planned), [
    "remove hook",
    "remove instructions",
    "remove shim",
    "remove ledger",
  ]);
  assert.equal(planned.retires, true);
});

Deno.test("the shim stays for a client that was not named, or whose entry cannot go", async () => {
  using home = new Home().with("claude", "gemini");
  home.ok("sync");
  for (
    const planned of [
      await planFor(home, { ...OPT_OUT, named: [clientOf("claude")] }),
      await planFor(home, OPT_OUT, failing(home.hookFile("gemini"))),
    ]
  ) {
    assert.equal(planned.retires, false);
    assert.ok(changesOf(planned).includes("remove hook"));
    assert.ok(!changesOf(planned).includes("remove shim"));
  }
});

Deno.test("without the shim or the ledger, no entry is planned", async () => {
  using home = new Home().with("claude");
  for (const [role, file] of [["shim", SHIM], ["ledger", `${DATA}/folders.json`]]) {
    const planned = await planFor(home, {}, failing(home.path(file)));
    assert.deepEqual(unmetOf(planned), [
      `${role} full-disk`,
      "hook no-shim",
      "instructions no-shim",
    ]);
    assert.ok(!changesOf(planned).includes("add hook"));
  }
});

Deno.test(
  "a file that two clients share is decided once, for the one without exit 2",
  needsLinks,
  async () => {
    using home = new Home().with("claude", "droid");
    home.link(".factory/settings.json", home.write(".claude/settings.json", "{}"));
    const { steps } = await planFor(home);
    const [step, ...more] = steps.filter(({ file }) => file.real === home.hookFile("claude"));
    assert.deepEqual([more.length, step.changes.length], [0, 1]);
    assert.deepEqual(step.changes[0].wants.map(({ site }) => site.client.id), ["claude", "droid"]);
    assert.equal(step.changes[0].owner.site.client.id, "droid");
  },
);

Deno.test("planning writes nothing", async () => {
  using home = new Home().with();
  const folders = home.folders();
  assert.equal(changesOf(await planFor(home)).length, 20);
  assert.deepEqual([home.files(), home.folders()], [{}, folders]);
});

import assert from "node:assert/strict";
import * as fs from "node:fs";
import { DATA, SHIM, syncedHome } from "../support/home.ts";
import { finding, payload, write } from "../support/payloads.ts";
import { needsShell, posixOnly } from "../support/process.ts";

const SECRET = { path: "SECRET.md", message: "SECRET", fix: { kind: "SECRET" } };
const MIXED = write([
  finding(0, SECRET),
  finding(1, { check: "stale_claim" }),
  finding(2, { check: "a SECRET" }),
]);

const LOG = `${DATA}/log.jsonl`;

Deno.test(
  "a muted check is silent, status shows it, and its trial is not muted or logged",
  needsShell,
  () => {
    using home = syncedHome("write_findings_mute: [orphan, stale_claim]\nwrite_findings_log: true");
    const before = home.files();
    assert.match(
      home.ok("status"),
      /ready[^]*Muted .*: orphan, stale_claim\.\nLog .*: ~.*log\.jsonl/,
    );
    assert.deepEqual(home.files(), before);
    assert.deepEqual(home.call("claude", write([finding()])), { code: 0, stdout: "", stderr: "" });
    assert.match(home.call("claude", MIXED).stderr, /: 1 lint finding\./);
  },
);

Deno.test(
  "the log has a private line for each call, and no page text; it is off by default",
  posixOnly,
  () => {
    using home = syncedHome("");
    home.call("claude", MIXED);
    assert.ok(!home.has(LOG));
    home.config("write_findings_log: true\nwrite_findings_mute: [stale_claim]");
    home.ok("sync");
    const muted = write([finding(1, { check: "stale_claim" })]);
    const inputs = [
      MIXED,
      muted,
      write([]),
      payload({ isError: true }),
      payload("", { tool_name: "Read" }),
      "SECRET",
    ];
    for (const input of inputs) home.call("claude", input);

    const lines = home.read(LOG).trimEnd().split("\n").map((line) => JSON.parse(line));
    assert.ok(lines.every(({ time }) => Date.parse(time) > 0));
    const [client, tool] = ["claude", "mcp__kb__concept_write"];
    assert.deepEqual(lines.map(({ time: _, ...rest }) => rest), [
      {
        client,
        tool,
        outcome: "note",
        checks: { "orphan": 1, "(other)": 1, "stale_claim": 1 },
        muted: 1,
      },
      { client, tool, outcome: "muted", checks: { stale_claim: 1 }, muted: 1 },
      { client, tool, outcome: "clean", checks: {}, muted: 0 },
      { client, tool, outcome: "failed", checks: {}, muted: 0 },
      { client, tool: "Read", outcome: "other tool", checks: {}, muted: 0 },
      { client, outcome: "unreadable", checks: {}, muted: 0 },
    ]);
    assert.equal(fs.statSync(home.path(LOG)).mode & 0o777, 0o600);
    home.ok("uninstall");
    assert.deepEqual([Object.keys(home.files()), home.folders()], [[".cartographer.yaml"], [
      ".claude",
    ]]);
  },
);

Deno.test(
  "the log is bounded and whole under parallel calls, and changes nothing if unwritable",
  posixOnly,
  async () => {
    using home = syncedHome("write_findings_log: true");
    const expected = home.call("claude", MIXED);
    home.write(LOG, "{}\n".repeat(200_000));
    const options = {
      args: ["-c", 'echo "$1" | "$0"', home.path(SHIM), MIXED],
      env: home.env,
      clearEnv: true,
    };
    home.call("claude", MIXED);
    await Promise.all(
      Array.from({ length: 12 }, () => new Deno.Command("/bin/sh", options).output()),
    );
    assert.deepEqual(
      home.read(LOG).trimEnd().split("\n").map((line) => JSON.parse(line).outcome),
      Array(13).fill("note"),
    );

    home.remove(LOG);
    home.link(LOG, home.write("mine", "mine"));
    assert.deepEqual([home.call("claude", MIXED), home.read("mine")], [expected, "mine"]);
    home.remove(LOG);
    fs.mkdirSync(home.path(LOG));
    assert.deepEqual(home.call("claude", MIXED), expected);
    home.remove(LOG);
    home.ok("uninstall");
    assert.ok(!home.has(DATA));
  },
);

// The whole round with this platform's own shim and shell. It also runs on Windows.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { ROOT } from "../../scripts/support.ts";
import { Home } from "../support/home.ts";
import { finding, write } from "../support/payloads.ts";
import { needsShell, posixOnly, PROGRAM_LINE } from "../support/process.ts";

for (
  const [id, file, options] of [["gemini", ".gemini/settings.json", needsShell], [
    "droid",
    ".factory/settings.json",
    {},
  ]]
) {
  Deno.test(`${id}: sync, a write with findings, status and uninstall`, options, () => {
    using home = new Home("my home");
    home.write(file, '{"theme": "é"}');
    const before = home.files();
    home.ok("sync");
    const { code, stdout } = home.call(
      id,
      write([finding(0, { message: "no inbound links to é" })]),
    );
    assert.equal(code, 0);
    assert.match(stdout, /orphan ops\/0\.md: no inbound links to é/);
    assert.match(home.ok("status"), /ready +just now/);
    home.ok("uninstall");
    assert.deepEqual(home.files(), before);
  });
}

Deno.test(
  "sync installs everywhere, then changes nothing; uninstall leaves no file",
  posixOnly,
  () => {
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
  },
);

Deno.test("the documented recipe for an image works where no client is yet", posixOnly, () => {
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

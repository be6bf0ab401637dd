import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { ROOT } from "../../scripts/support.ts";
import { Home } from "../support/home.ts";
import { lacks, which } from "../support/process.ts";

Deno.test("deno install -g from a clone does the whole job", {
  ignore: lacks("git") || !existsSync(`${ROOT}/.git`),
}, () => {
  using home = new Home().with("claude");
  const env = { ...home.env, PATH: `${home.bin}:/usr/bin:/bin` };
  home.config("write_findings_tools: [scan]");
  home.link(`${home.bin}/deno`, Deno.execPath());
  assert.equal(home.exec([which("git"), "clone", `file://${ROOT}`, "clone"], { env }).code, 0);
  const documented = /deno install .*/.exec(Deno.readTextFileSync(`${ROOT}/docs/commands.md`))[0];
  const script =
    `cd clone && ${documented} && cd .. && ~/.deno/bin/cartographer-findings sync --client claude`;
  const { code, stderr } = home.exec(["/bin/sh", "-c", script], { env });
  assert.equal(code, 0, stderr);
  assert.match(
    home.exec([home.path(".deno/bin/cartographer-findings"), "status"]).stdout,
    /claude .* ready/,
  );
});

import assert from "node:assert/strict";
import { Home } from "../support/home.ts";
import { needsShell, unfolded } from "../support/process.ts";

Deno.test("help, version and the list of clients", needsShell, () => {
  using home = new Home();
  for (const command of ["sync", "status", "uninstall", "clients", "explain", "hook"]) {
    assert.match(home.ok(command, "--help"), new RegExp(`Usage: cartographer-findings ${command}`));
  }
  assert.equal(home.ok(), home.ok("--help"));
  assert.match(home.ok("--version"), /^cartographer-findings \d+\.\d+\.\d+\n$/);
  const { clients, absent } = JSON.parse(home.ok("clients", "--json"));
  assert.deepEqual([clients.length, absent.length], [11, 4]);
  assert.match(home.ok("clients"), /gemini +Gemini CLI +gemini[^]*Kiro +no hook output/);
  assert.match(home.ok("sync"), /^No agent client was found/);
  assert.deepEqual(home.files(), {});
});

Deno.test("a usage error exits 64 with a hint, and does nothing", () => {
  using home = new Home().with("claude");
  for (
    const [line, hint] of [
      ["snyc", /unknown command 'snyc'\s+\(Did you mean sync/],
      ["install", /Did you mean sync\?/],
      ["install --client claude", /Did you mean sync\?/],
      ["sync --client cluade", /Did you mean "claude"/],
      ["sync --client cursor", /not probed/],
      ["sync --client kiro", /Kiro is not served/],
      ["status --client Kirro", /Kiro is not served/],
      ["explain a b", /too many arguments/],
      ["sync --client", /'--client <id>' argument missing/],
      ["sync --dryrun", /Did you mean --dry-run/],
      ["sync --dry-run=no", /unknown option/],
      ["sync claude", /too many arguments/],
      ["status --dry-run", /unknown option '--dry-run'/],
      ["--json", /unknown option '--json'/],
      ["-- hook write-findings", /first argument/],
    ]
  ) {
    const { code, stderr } = home.run(...line.split(" "));
    assert.equal(code, 64, line);
    assert.match(unfolded(stderr), hint);
  }
  assert.deepEqual(home.files(), {});
});

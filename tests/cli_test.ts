import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { Home, lacks, PROGRAM_LINE, ROOT, SHIM, unfolded, which } from "./support.ts";

Deno.test("help, version and the list of clients", () => {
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

Deno.test("colour is for terminals without NO_COLOR", {
  ignore: lacks("script") || Deno.build.os !== "linux",
}, () => {
  using home = new Home().with("claude");
  const line = `${PROGRAM_LINE} sync`;
  const inTerminal = (env) =>
    home.exec([which("script"), "-qec", line, "/dev/null"], { env: { ...home.env, ...env } })
      .stdout;
  assert.ok(inTerminal({}).includes("\x1b[32minstalled"));
  assert.match(inTerminal({ NO_COLOR: "1" }), /claude +up to date/);
  home.remove(SHIM);
  assert.match(home.ok("sync"), /shim +installed +~\/\.local/);
});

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
    /claude .* yes +yes +yes/,
  );
});

Deno.test("output fits 80 columns, says each fix once, and names a new file of ours in one line", () => {
  using home = new Home().with();
  const [status, dryRun] = [["status"], ["sync", "--dry-run"]].map((args) =>
    home.run(...args).stdout
  );
  assert.equal(status.split("cartographer-findings sync").length, 2);
  assert.match(
    unfolded(status),
    /^claude, codex, opencode, copilot, .*, pi: the hook is missing$/m,
  );
  assert.match(dryRun, /^create ~\/\.cline\/plugins\/cartographer-findings\.js\ncreate /m);
  assert.match(dryRun, /^create ~\/\.gemini\/settings\.json, in hooks\.AfterTool\n\+\{/m);
  assert.ok(dryRun.split("\n").length < 150);
  const commands = [
    "sync",
    "status",
    "uninstall",
    "clients",
    "help",
    "help sync",
    "help hook",
    "snyc",
  ];
  const outputs = commands.map((line) => home.run(...line.split(" "))).map(({ stdout, stderr }) =>
    stdout + stderr
  );
  assert.deepEqual(
    [status, dryRun, ...outputs].join("\n").split("\n").filter(({ length }) => length > 80),
    [],
  );
});

// The user's files, as people and other tools leave them, for every client that shares one.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { DEFAULTS } from "../lib/config/config.ts";
import { apply } from "../lib/sync/apply.ts";
import { plan } from "../lib/sync/plan.ts";
import { select } from "../lib/sync/select.ts";
import { Home, listOf, PROGRAM, SHARED_CLIENTS, SHIM, unfolded, usersGroup } from "./support.ts";

const IDS = SHARED_CLIENTS.map(({ id }) => id);
const OURS = /cartographer-write-findings\.sh/g;
const withList = ({ hook }, list) => ({ hooks: { [hook.keys[1]]: list } });

/** A home in which each of those clients has the settings that `content` gives for it. */
function homeWith(content) {
  const home = new Home().with(...IDS, "pi");
  for (const client of SHARED_CLIENTS) home.write(home.hookFile(client.id), content(client));
  return home;
}

function roundTrip(home, check) {
  const before = home.files();
  home.ok("sync");
  for (const client of SHARED_CLIENTS) check(home.read(home.hookFile(client.id)), client);
  home.ok("uninstall");
  assert.deepEqual(home.files(), before);
}

Deno.test("the user's hooks keep their places", () => {
  using home = homeWith((client) =>
    withList(client, [usersGroup("a"), usersGroup("my-cartographer-write-findings.sh.bak")])
  );
  roundTrip(home, (_, client) => {
    assert.equal(listOf(home, client).length, 3);
    assert.deepEqual(listOf(home, client)[0], usersGroup("a"));
  });
});

Deno.test("our entry takes the file's own style", () => {
  for (const [indent, eol] of [["\t", "\n"], ["    ", "\r\n"], ["", ""]]) {
    const style = (value) => JSON.stringify(value, null, indent).replaceAll("\n", eol);
    using home = homeWith(() => style({ description: "z" }));
    roundTrip(home, (text) => assert.equal(text, style(JSON.parse(text))));
  }
});

Deno.test("an empty object or a blank file comes back as it was", () => {
  for (const content of ["{}", "{}\n", "{ }", "{\n}\n", "\n"]) {
    using home = homeWith(() => content);
    roundTrip(home, (_, client) => assert.equal(listOf(home, client).length, 1));
  }
});

Deno.test("what a client does not accept is left alone and named; the others are done", () => {
  for (
    const [content, message, accepts] of [
      ['{\n"model":', /line 2: is not valid JSON/, () => false],
      [
        '{ /* sk-SECRET */ "description": "x" }',
        /line 1: has a comment, so the client ignores/,
        (d) => d.comments,
      ],
      ['{"description": "sk-SECRET",\n}', /has a trailing comma/, () => false],
      ["\uFEFF{}", /byte order mark/, (d) => d.byteOrderMark],
      ['{"hooks": []}', /needs an object for "hooks"/, () => false],
      ['{"sk-SECRET": 1}', /unknown top-level key/, (d) => !d.only],
      [new Uint8Array([0xff, 0xfe, 123, 0, 125, 0]), /not UTF-8/, () => false],
      ["[".repeat(100_000), /cannot be parsed/, () => false],
    ]
  ) {
    using home = homeWith(() => content);
    const before = home.files();
    const { code, stdout } = home.run("sync", "--json");
    assert.equal(code, 1);
    assert.doesNotMatch(stdout, /SECRET/);
    for (const { id, hook } of SHARED_CLIENTS) {
      const { installed, problems } = JSON.parse(stdout).clients.find((client) => client.id === id);
      assert.equal(installed, accepts(hook.dialect), `${id} ${message}`);
      if (!installed) {
        assert.ok(
          problems[0].message.startsWith(home.hookFile(id)) && message.test(problems[0].message),
        );
      }
    }
    assert.ok(home.has(home.hookFile("pi")));
    home.ok("uninstall");
    assert.deepEqual(home.files(), before);
  }
});

Deno.test("a diff shows nothing of the user's", () => {
  using home = homeWith(() => '{"description":"sk-SECRET"}');
  home.write(".codex/AGENTS.md", "sk-SECRET");
  assert.doesNotMatch(home.ok("sync", "--dry-run"), /SECRET/);
  home.ok("sync");
  assert.match(home.ok("uninstall", "--dry-run"), /^(?![^]*SECRET)[^]*\n-.*"matcher"/);
});

Deno.test("links stay, their targets change, and modes are kept", () => {
  for (const content of ["", "{}\n", '{"description": "x"}']) {
    using home = new Home().with(...IDS);
    for (const id of IDS) {
      home.link(home.hookFile(id), home.write(`dotfiles/${id}.json`, content, 0o640));
    }
    fs.renameSync(home.path(".qwen"), home.path("dotfiles/qwen"));
    home.link(".qwen", "dotfiles/qwen");
    fs.mkdirSync(home.path("dotfiles/rules"));
    home.link(".claude/rules", "dotfiles/rules");
    roundTrip(home, (text, { id }) => {
      assert.ok(fs.lstatSync(home.hookFile(id)).isSymbolicLink());
      assert.equal(fs.statSync(home.hookFile(id)).mode & 0o777, 0o640);
      assert.equal(text.match(OURS).length, 1);
    });
  }
  using home = new Home().with("gemini");
  home.link(".gemini/settings.json", "dotfiles/not-yet.json");
  home.ok("sync");
  home.ok("uninstall");
  assert.equal(home.read(".gemini/settings.json"), "{}\n");
});

Deno.test("a read-only or hard-linked file is not replaced, and the entry to add is shown", () => {
  using home = new Home().with(...IDS);
  for (const id of IDS.slice(1)) {
    home.link(home.hookFile(id), home.write(`store/${id}.json`, "{}", 0o444));
  }
  fs.linkSync(home.write("store/hard.json", "{}"), home.hookFile(IDS[0]));
  const { code, stdout } = home.run("sync");
  assert.equal(code, 1);
  const advice =
    /(is read-only Make it writable|hard link.* Use a symlink).*put this in the list hooks\..*\n\{ "matcher"/g;
  assert.equal(unfolded(stdout).match(advice).length, IDS.length);
  for (const id of IDS) assert.equal(home.read(home.hookFile(id)), "{}");
});

Deno.test("stale copies become one entry, in the place of the first", () => {
  const stale = usersGroup("'/old/cartographer-write-findings.sh'");
  using home = homeWith((client) => withList(client, [stale, usersGroup(), stale, stale]));
  home.ok("sync");
  for (const client of SHARED_CLIENTS) {
    const [ours, ...rest] = listOf(home, client);
    assert.ok(ours.hooks[0].command.includes(`~/${SHIM}`));
    assert.deepEqual(rest, [usersGroup()]);
  }
  home.write(home.hookFile("claude"), withList(SHARED_CLIENTS[0], Array(5000).fill(stale)));
  assert.match(unfolded(home.run("sync").stdout), /over 100 copies/);
});

Deno.test("a client that rewrites its settings causes no change, and later hooks survive", () => {
  using home = homeWith(() => "{}");
  home.ok("sync");
  for (const client of SHARED_CLIENTS) {
    const [{ matcher, hooks }] = listOf(home, client);
    home.write(
      home.hookFile(client.id),
      JSON.stringify(withList(client, [{ hooks, matcher }, usersGroup()]), null, 3),
    );
  }
  assert.doesNotMatch(home.ok("sync"), /updated/);
  home.ok("uninstall");
  for (const client of SHARED_CLIENTS) {
    // Codex trusts a hook by its position.
    assert.deepEqual(listOf(home, client), [
      ...client.hook.trustsByPosition ? [{ hooks: [] }] : [],
      usersGroup(),
    ]);
  }
});

Deno.test("a user's handler inside our group keeps its matcher and, for Codex, its position", () => {
  using home = homeWith(() => "{}");
  home.ok("sync");
  const [mine] = usersGroup().hooks;
  const [{ matcher }] = listOf(home, SHARED_CLIENTS[0]);
  for (const client of SHARED_CLIENTS) {
    home.write(
      home.hookFile(client.id),
      withList(client, [{ matcher, hooks: [...listOf(home, client)[0].hooks, mine] }]),
    );
  }
  assert.doesNotMatch(home.ok("sync"), /updated/);
  home.config("write_findings_tools: [scan]");
  home.ok("sync");
  for (const client of SHARED_CLIENTS) {
    const [theirs, ours] = listOf(home, client);
    assert.deepEqual(theirs, {
      matcher,
      hooks: [...client.hook.trustsByPosition ? [{ type: "command", command: "" }] : [], mine],
    });
    assert.match(ours.matcher, /scan/);
  }
});

Deno.test("a file with our name that is not ours is left alone and reported", () => {
  using home = new Home().with("claude", "pi", "copilot");
  home.write(".claude/rules/cartographer-findings.md", "mine");
  home.write(home.hookFile("pi"), "// mine");
  home.write(home.hookFile("copilot"), { version: 1, hooks: { postToolUse: [{ bash: "mine" }] } });
  const before = home.files();
  const { code, stdout } = home.run("sync");
  assert.deepEqual([code, unfolded(stdout).match(/was not written by/g).length], [1, 3]);
  home.ok("uninstall");
  assert.deepEqual(home.files(), before);
});

Deno.test("a marker without its partner is reported, and no text is lost", () => {
  using home = new Home().with("gemini");
  const text = "Mine\n<!-- cartographer-findings:begin -->\nAlso mine\n";
  home.write(".gemini/GEMINI.md", text);
  for (const command of ["sync", "uninstall"]) {
    assert.match(unfolded(home.run(command).stdout), /GEMINI\.md, line 2: .*marker/);
  }
  assert.equal(home.read(".gemini/GEMINI.md"), text);
});

Deno.test("a change between our read and our write is kept", async () => {
  using home = homeWith(() => "{}");
  const request = { machine: home.machine, config: DEFAULTS, named: [] };
  const intent = {
    ...request,
    choices: await select(request),
    program: { file: "/bin/x", runner: [] },
  };
  const planned = plan(intent);
  for (const id of IDS) home.write(home.hookFile(id), { description: "meanwhile" });
  assert.deepEqual(apply(intent, planned).last.steps.flatMap(({ unmet }) => unmet), []);
  for (const client of SHARED_CLIENTS) {
    assert.equal(home.json(home.hookFile(client.id)).description, "meanwhile");
    assert.equal(listOf(home, client).length, 1);
  }
});

Deno.test("several syncs at once all succeed, with one entry each", async () => {
  using home = homeWith((client) => withList(client, [usersGroup()]));
  const command = new Deno.Command(PROGRAM[0], {
    args: [...PROGRAM.slice(1), "sync"],
    env: home.env,
    clearEnv: true,
  });
  const results = await Promise.all(Array.from({ length: 4 }, () => command.output()));
  assert.deepEqual(results.map(({ code }) => code), [0, 0, 0, 0]);
  for (const client of SHARED_CLIENTS) assert.equal(listOf(home, client).length, 2);
  assert.ok(!Object.keys(home.files()).some((file) => file.endsWith(".tmp")));
});

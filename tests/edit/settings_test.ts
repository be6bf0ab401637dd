import assert from "node:assert/strict";
import { Home, homeWithSettings, roundTrip } from "../support/home.ts";
import { INPUT } from "../support/payloads.ts";
import { needsShell, unfolded } from "../support/process.ts";
import { listOf, SHARED_CLIENTS, usersGroup, withList } from "../support/settings.ts";

Deno.test("the user's hooks keep their places", () => {
  using home = homeWithSettings((client) =>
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
    using home = homeWithSettings(() => style({ description: "z" }));
    roundTrip(home, (text) => assert.equal(text, style(JSON.parse(text))));
  }
});

Deno.test("an empty object or a blank file comes back as it was", () => {
  for (const content of ["{}", "{}\n", "{ }", "{\n}\n", "\n"]) {
    using home = homeWithSettings(() => content);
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
    using home = homeWithSettings(() => content);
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
  using home = homeWithSettings(() => '{"description":"sk-SECRET"}');
  home.write(".codex/AGENTS.md", "sk-SECRET");
  assert.doesNotMatch(home.ok("sync", "--dry-run"), /SECRET/);
  home.ok("sync");
  assert.match(home.ok("uninstall", "--dry-run"), /^(?![^]*SECRET)[^]*\n-.*"matcher"/);
});

Deno.test("stale copies become one entry, in the place of the first", () => {
  const stale = usersGroup("'/old/cartographer-write-findings.sh'");
  using home = homeWithSettings((client) => withList(client, [stale, usersGroup(), stale, stale]));
  home.ok("sync");
  for (const client of SHARED_CLIENTS) {
    const [ours, ...rest] = listOf(home, client);
    assert.match(ours.hooks[0].command, new RegExp(`--client ${client.id}`));
    assert.deepEqual(rest, [usersGroup()]);
  }
  home.write(home.hookFile("claude"), withList(SHARED_CLIENTS[0], Array(5000).fill(stale)));
  assert.match(unfolded(home.run("sync").stdout), /over 100 copies/);
});

Deno.test("a client that rewrites its settings causes no change, and later hooks survive", () => {
  using home = homeWithSettings(() => "{}");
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
  using home = homeWithSettings(() => "{}");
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

Deno.test(
  "an entry under a duplicate key is hidden: sync moves it, and uninstall finds it",
  needsShell,
  () => {
    using home = new Home().with("claude");
    const hide = () => {
      home.write(".claude/settings.json", '{"model": "x"}');
      home.ok("sync");
      home.write(
        ".claude/settings.json",
        home.read(".claude/settings.json").replace(/\}$/, ',"hooks":{"Stop":[]}}'),
      );
    };
    hide();
    assert.equal(home.status("claude").fires, false);
    home.ok("sync");
    assert.equal(home.read(".claude/settings.json").split("--client").length, 2);
    assert.equal(home.status("claude").fires, true);
    hide();
    home.ok("uninstall");
    assert.deepEqual(home.files(), {
      ".claude/settings.json": '{"model": "x","hooks":{"Stop":[]}}',
    });
  },
);

Deno.test("null stands for an empty list or object", needsShell, () => {
  for (const content of ['{"hooks":{"PostToolUse":null}}', '{\n  "hooks": null\n}']) {
    using home = new Home().with("claude");
    home.write(".claude/settings.json", content);
    home.ok("sync");
    assert.equal(home.call("claude", INPUT).code, 2);
    home.ok("uninstall");
    assert.deepEqual(home.json(".claude/settings.json"), {});
  }
});

// `fixtures/799a0e0` is what release 0.1 installs for all eleven clients, in /home/user.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { join, relative } from "node:path";
import {
  blocks,
  COMMAND_CLIENTS,
  commandOf,
  finding,
  fixture,
  Home,
  listOf,
  PROGRAM_LINE,
  ROOT,
  SHIM,
  usersGroup,
  write,
} from "./support.ts";

const EARLIER = `${ROOT}/tests/fixtures/799a0e0`;
const CONFIG = "write_findings_clients: {kilo: true, opencode-1: true}";

/** `data` is where XDG_DATA_HOME pointed. */
function earlierInstall(data = ".local/share") {
  const home = new Home().with();
  home.env.XDG_DATA_HOME = home.path(data);
  home.config(CONFIG);
  const variables = `DENO_DIR='${home.env.DENO_DIR}'`;
  home.script(
    "cartographer-findings",
    `${variables} exec ${PROGRAM_LINE} "$@"`,
  );
  for (const entry of fs.readdirSync(EARLIER, { recursive: true, withFileTypes: true })) {
    const path = join(entry.parentPath, entry.name);
    if (!entry.isFile()) continue;
    const text = fs.readFileSync(path, "utf8").replaceAll(
      "/home/user/.local/share",
      home.path(data),
    ).replaceAll("/opt/bin", home.bin);
    home.write(
      relative(EARLIER, path).replace(".local/share", data),
      text,
      path.endsWith(".sh") ? 0o755 : 0o644,
    );
  }
  return home;
}

Deno.test("before any sync, the earlier shim and plugins work with this program", async () => {
  using home = earlierInstall();
  for (const { id } of COMMAND_CLIENTS) {
    const { stdout, stderr } = home.call(id, write([finding()]));
    assert.match(stdout + stderr, /1 lint finding/, id);
  }
  assert.deepEqual([home.status("claude").fires, home.status("claude").current], [true, false]);

  const load = (id) => home.plugin(home.hookFile(id));
  const content = blocks(JSON.stringify({ findings: [finding()] }));
  const hooks = {};
  const on = (name, handler) => hooks[name] = handler;
  await (await load("opencode")).setup({ tool: { hook: on } });
  (await load("pi"))({ on });
  const results = [{ content }, { content }, { content }];
  const tool = "kb_supersede";
  await hooks["execute.after"]({ tool, status: "completed", result: results[0] });
  await (await load("opencode-1")).server()["tool.execute.after"]({ tool }, results[1]);
  await (await load("kilo")).server()["tool.execute.after"]({ tool }, results[2]);
  results.push(await hooks.tool_result(JSON.parse(fixture("pi/findings"))));
  results.push(await (await load("cline")).hooks.afterTool(JSON.parse(fixture("cline/findings"))));
  for (const result of results) assert.match(JSON.stringify(result), /1 lint finding/);
});

for (const data of [".local/share", "snap/data"]) {
  Deno.test(`from ${data}: sync leaves what a new install has, and uninstall removes it all`, () => {
    for (const version of ["2.2.5", "1.19.5"]) {
      using home = earlierInstall(data);
      using fresh = new Home().with();
      fresh.config(CONFIG);
      const [upgraded, expected] = [home, fresh].map((each) => {
        each.script("opencode", `echo ${version}`);
        each.ok("sync");
        return Object.entries(each.files()).filter(([file]) =>
          !file.includes("/cartographer-findings/")
        ).sort();
      });
      assert.deepEqual(upgraded, expected);
      assert.ok(home.has(SHIM));
      home.ok("uninstall");
      assert.deepEqual(Object.keys(home.files()), [".cartographer.yaml"]);
    }
    using home = earlierInstall(data);
    home.ok("uninstall");
    assert.deepEqual(Object.keys(home.files()), [".cartographer.yaml"]);
    assert.deepEqual(
      home.folders().filter((folder) => /rules|plugins|cartographer/.test(folder)),
      [],
    );
  });
}

Deno.test("each earlier spelling of the command is ours, whatever the folder", () => {
  for (
    const command of [
      String.raw`'/home/it'\''s '\$'x/cartographer-write-findings.sh' --channel context || true`,
      "'C:/Users/a/cartographer-write-findings.cmd'",
      "& 'C:/it''s/cartographer-write-findings.cmd' --channel context; exit 0",
      "& ('C:/a$'+'b/cartographer-write-findings.cmd') --channel context; exit 0",
    ]
  ) {
    using home = new Home().with("codex");
    const [, codex] = COMMAND_CLIENTS;
    home.write(".codex/hooks.json", { hooks: { PostToolUse: [usersGroup(command)] } });
    home.ok("sync");
    assert.deepEqual([listOf(home, codex).length, commandOf(home, codex).slice(0, 10)], [
      1,
      "/bin/sh ~/",
    ]);
  }
});

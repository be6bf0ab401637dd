// Access rights, mounts and system-wide settings. All but the first two need Linux and root.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { CLIENTS } from "../lib/clients/declarations.ts";
import { pathIn } from "../lib/clients/place.ts";
import {
  BINARY,
  commandOf,
  exec,
  finding,
  Home,
  lacks,
  needsRoot,
  PROGRAM_LINE,
  ROOT,
  unfolded,
  which,
  write,
} from "./support.ts";

/** Runs a command in a mount namespace of its own, after `script`. */
function mounted(home, script, command, options) {
  const line = `(PATH=/usr/bin:/bin; cd; set -e; ${script}) && exec "$@"`;
  return home.exec([which("unshare"), "--mount", "/bin/sh", "-c", line, "sh", ...command], options);
}
const reportOf = (id, { stdout }) => JSON.parse(stdout).clients.find((client) => client.id === id);

Deno.test("each platform's system folders", () => {
  const folders = (os) =>
    CLIENTS.filter(({ system }) => system).map((client) =>
      pathIn({ client, machine: { os } }, "@/x").slice(0, -2)
    );
  assert.deepEqual(
    folders("linux"),
    ["claude-code", "codex", "github-copilot", "gemini-cli", "qwen-code", "factory"].map((name) =>
      `/etc/${name}`
    ),
  );
  const names = ["ClaudeCode", "", "GitHubCopilot", "GeminiCli", "QwenCode", "Factory"];
  assert.deepEqual(
    folders("darwin"),
    names.map((name) => name ? `/Library/Application Support/${name}` : "/etc/codex"),
  );
  assert.deepEqual(folders("windows"), [
    "C:/Program Files/ClaudeCode",
    "C:/ProgramData/OpenAI/Codex",
    "C:/Program Files/GitHubCopilot",
    "C:/ProgramData/gemini-cli",
    "C:/ProgramData/qwen-code",
    "C:/Program Files/Factory",
  ]);
});

Deno.test("the documented recipe for an image works where no client is yet", () => {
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

Deno.test("a replaced file keeps its ACL, and gains none from its folder", {
  ignore: lacks("setfacl"),
}, () => {
  for (const [flags, path] of [["-m", ".claude/settings.json"], ["-dm", ".claude"]]) {
    using home = new Home().with("claude");
    const file = home.write(".claude/settings.json", "{}", flags === "-m" ? 0o600 : 0o640);
    assert.equal(exec(["setfacl", flags, "u:nobody:rw", home.path(path)]).code, 0);
    const before = exec(["getfacl", "-p", file]);
    for (const command of ["sync", "uninstall"]) {
      assert.match(home.ok(command), /settings\.json/);
      assert.deepEqual(exec(["getfacl", "-p", file]), before);
    }
  }
});

Deno.test("a write that a mount stops gets advice that fits", needsRoot("unshare"), () => {
  for (
    const [code, command, script] of [
      ["read-only-mount", ["sync", "--dry-run"], "mount --bind -o ro .gemini .gemini"],
      ["read-only-mount", ["status"], "mount --bind -o ro .gemini .gemini"],
      ["read-only-mount", ["sync"], "mount --bind -o ro .gemini .gemini"],
      ["bind-mount", ["sync"], "mount --bind other .gemini/settings.json"],
      [
        "full-disk",
        ["sync"],
        "mount -t tmpfs -o size=4k x .gemini; cp other .gemini/settings.json",
      ],
    ]
  ) {
    using home = new Home("my home").with("gemini");
    for (const file of ["other", ".gemini/settings.json"]) home.write(file, "{}");
    const { problems } = reportOf("gemini", mounted(home, script, [BINARY, ...command, "--json"]));
    assert.equal(problems[0].code, code);
    assert.doesNotMatch(problems[0].fix, /writable/);
    assert.equal(home.read("other"), "{}");
  }
});

Deno.test("a writable home under a read-only mount is written to", needsRoot("unshare"), () => {
  using home = new Home().with("claude");
  const script = `cd ..; mkdir early top; mount --bind home early
    mount -t tmpfs x top; mkdir top/home; mount -o remount,ro top; mount --move early top/home`;
  const env = { ...home.env, INNER: `${home.root}/top/home` };
  const sync = ["/bin/sh", "-c", 'HOME=$INNER "$0" sync', BINARY];
  assert.equal(mounted(home, script, sync, { env }).code, 0);
  assert.ok(home.has(".claude/settings.json"));
});

Deno.test("the hook works from a noexec home", needsRoot("unshare"), () => {
  using home = new Home().with("claude", "gemini");
  home.ok("sync");
  const script = "mount --bind . .; mount -o remount,bind,noexec ~";
  assert.equal(mounted(home, script, [BINARY, "status"]).code, 0);
  for (const client of CLIENTS.filter(({ id }) => id === "claude" || id === "gemini")) {
    const { stdout, stderr } = mounted(home, script, ["/bin/sh", "-c", commandOf(home, client)], {
      input: write([finding()]),
    });
    assert.match(stdout + stderr, /1 lint finding/);
  }
});

Deno.test("sync into another user's home is refused", needsRoot(), () => {
  using home = new Home().with("claude");
  exec(["chown", "-R", "65534:65534", home.dir]);
  const { code, stderr } = home.run("sync");
  assert.deepEqual([code, home.files(), home.folders()], [1, {}, [".claude"]]);
  assert.match(unfolded(stderr), /belongs to another user.*without sudo/);
});

Deno.test(
  "an administrator's settings are found, and the entry to add works",
  needsRoot("unshare"),
  () => {
    using home = new Home().with("claude", "codex", "gemini");
    home.ok("sync");
    const status = (id, files) => {
      fs.rmSync(`${home.root}/etc`, { recursive: true, force: true });
      for (const name in files) home.write(`${home.root}/etc/${name}`, files[name]);
      return reportOf(
        id,
        mounted(home, `mount --bind ${home.root}/etc /etc`, [BINARY, "status", "--json"]),
      );
    };
    const managed = "claude-code/managed-settings";
    for (
      const [id, key, files] of [
        ["claude", "allowManagedHooksOnly", {
          [`${managed}.json`]: { allowManagedHooksOnly: true },
        }],
        ["claude", "disableAllHooks", {
          [`${managed}.json`]: { disableAllHooks: false },
          [`${managed}.d/10.json`]: { disableAllHooks: true },
        }],
        ["claude", "strictPluginOnlyCustomization", {
          [`${managed}.json`]: { strictPluginOnlyCustomization: ["hooks"] },
        }],
        ["codex", "allow_managed_hooks_only", {
          "codex/requirements.toml": "allow_managed_hooks_only = true",
        }],
        ["gemini", "hooksConfig.enabled", {
          "gemini-cli/settings.json": { hooksConfig: { enabled: false } },
        }],
      ]
    ) {
      const { fires, problems: [{ message, fix }] } = status(id, files);
      assert.deepEqual([fires, message.endsWith(key), fix.startsWith("Ask an administrator")], [
        false,
        true,
        true,
      ], key);
    }
    const rule = { allowManagedHooksOnly: true };
    const [{ entry }] = status("claude", { [`${managed}.json`]: rule }).problems;
    assert.equal(
      status("claude", {
        [`${managed}.json`]: { ...rule, hooks: { PostToolUse: [JSON.parse(entry)] } },
      }).fires,
      true,
    );
    assert.equal(
      status("claude", { [`${managed}.json`]: { strictPluginOnlyCustomization: ["skills"] } })
        .fires,
      true,
    );
  },
);

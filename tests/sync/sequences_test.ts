// Random lives of a home folder. After each command, the promises about the user's files hold.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { dirname } from "node:path";
import * as fc from "fast-check";
import { DATA, Home, SHIM } from "../support/home.ts";
import { posixOnly, runs } from "../support/process.ts";
import { usersGroup } from "../support/settings.ts";

const IDS = ["claude", "droid", "gemini", "copilot", "pi"];
const SETTINGS = [
  ".claude/settings.json",
  ".factory/settings.json",
  ".gemini/settings.json",
  "a/settings.json",
];
const INSTRUCTIONS = [
  ".claude/CLAUDE.md",
  ".factory/AGENTS.md",
  ".gemini/GEMINI.md",
  ".pi/agent/AGENTS.md",
];
const FOLDERS = [".claude", ".factory", ".gemini", ".copilot", ".pi/agent/extensions"];
const CONFIGS = [
  "",
  "write_findings_hook: false",
  "write_findings_clients: {claude: false}",
  "write_findings_clients: {droid: no, pi: no}",
  "write_findings_tools: [scan]",
];
const OUR_BLOCK =
  /<!-- cartographer-findings:begin -->\n\nA successful.*\nFix those.*\nIf one is.*\n|<!-- cartographer-findings:end -->/g;
const OUR_ENTRY =
  /\{\s*"matcher":\s*"\^\(\?:.*?"timeout":\s*\d+(,\s*"shell":\s*"bash")?\s*\}\s*\]\s*\}/gs;

const from = fc.constantFrom;
const file = from(...SETTINGS, ...INSTRUCTIONS);
const command = fc.tuple(from("sync", "sync", "uninstall"), fc.subarray(IDS, { maxLength: 1 }));
const event = fc.oneof(
  { arbitrary: fc.record({ command }), weight: 6 },
  fc.record({ config: from(...CONFIGS) }),
  fc.record({ profile: from("", "a", "b") }),
  fc.record({ offPath: fc.boolean() }),
  { arbitrary: fc.record({ edit: file, inside: fc.boolean() }), weight: 2 },
  fc.record({ chmod: file, mode: from(0o444, 0o600, 0o640) }),
  fc.record({ stow: from(...FOLDERS, ...SETTINGS) }),
  fc.record({
    share: fc.oneof(
      fc.shuffledSubarray(SETTINGS, { minLength: 2 }),
      fc.shuffledSubarray(INSTRUCTIONS, { minLength: 2 }),
    ),
  }),
);

/** What a person does between two commands. */
function live(home, { config, profile, offPath, edit, inside, chmod, mode, stow, share }, at) {
  if (config !== undefined) home.config(config);
  if (profile !== undefined) home.env.CLAUDE_CONFIG_DIR = profile && home.path(profile);
  if (offPath !== undefined) home.env.PATH = offPath ? "/nowhere" : home.bin;
  if (chmod && home.has(chmod)) fs.chmodSync(home.path(chmod), mode);
  if (edit && (!home.has(edit) || fs.statSync(home.path(edit)).mode & 0o200)) {
    const text = home.has(edit) ? home.read(edit) : "";
    if (edit.endsWith(".md")) {
      home.write(
        edit,
        inside && text.includes(":end")
          ? text.replace(/<!--.*:end/, `mine ${at}\n$&`)
          : `${text}mine ${at}\n`,
      );
    } else {
      const value = JSON.parse(text || "{}");
      ((value.hooks ??= {}).PostToolUse ??= []).push(usersGroup(`mine ${at}; ~/${SHIM}`));
      home.write(edit, JSON.stringify(value, null, inside ? "\t" : 0));
    }
  }
  if (stow && home.has(stow) && !fs.lstatSync(home.path(stow)).isSymbolicLink()) {
    fs.mkdirSync(home.path("dotfiles"), { recursive: true });
    fs.renameSync(home.path(stow), home.path(`dotfiles/${at}`));
    home.link(stow, `dotfiles/${at}`);
  }
  if (share && home.has(share[0]) && !home.has(share[1])) home.link(share[1], share[0]);
}

/** Each real file and link with its mode, and the text that is not ours, less JSON's frame. */
function survey(home) {
  return Object.fromEntries(
    Object.entries(home.files()).map(([name, text]) => {
      const foreign = name.includes("cartographer-findings")
        ? ""
        : text.replace(OUR_BLOCK, "").replace(OUR_ENTRY, "").replace(
          /"(hooks|PostToolUse|AfterTool)":|[\s,[\]{}]/g,
          "",
        );
      return [name, { text, foreign, mode: fs.lstatSync(home.path(name)).mode & 0o077 }];
    }),
  );
}

function check(home, [name, ids]) {
  const args = [name, ...ids.flatMap((id) => ["--client", id])];
  const [before, folders] = [survey(home), home.folders()];
  // A link in a profile that no command has been shown cannot be known.
  const linked = Object.keys(before).filter((name) =>
    before[name].text.startsWith("-> ") && home.has(name) && !name.startsWith("a/")
  );
  const dryRun = home.run(...args, "--dry-run");
  assert.deepEqual(survey(home), before);
  const { code, stderr } = home.run(...args);
  const after = survey(home);
  assert.deepEqual([code, stderr], [dryRun.code, ""]);

  const names = Object.keys({ ...before, ...after });
  const changed = names.filter((name) => before[name]?.text !== after[name]?.text).map(home.path);
  const real = (path) =>
    fs.existsSync(path)
      ? fs.realpathSync(path)
      : `${real(dirname(path))}${path.slice(dirname(path).length)}`;
  const promised = [...dryRun.stdout.matchAll(/^(?:create|update|delete)\s+~\/([^\s,]+)/gm)].map((
    [, path],
  ) => real(home.path(path)));
  assert.deepEqual(new Set(promised), new Set(changed));

  for (const name of names) {
    assert.equal(after[name]?.foreign ?? "", before[name]?.foreign ?? "", name);
    if (after[name]) assert.equal(after[name].mode, before[name]?.mode ?? 0, name);
  }
  for (const folder of home.folders().filter((folder) => !folders.includes(folder))) {
    assert.equal(fs.statSync(home.path(folder)).mode & 0o077, 0, folder);
  }
  assert.deepEqual(linked.filter((name) => !home.has(name)), [], "a link's target is gone");
  const callers = Object.keys(after).filter((name) =>
    !name.startsWith(DATA) && after[name].text.includes("--client")
  );
  assert.ok(callers.length === 0 || home.has(SHIM), `${callers} call a missing shim`);
  if (name === "uninstall" && ids.length === 0 && code === 0) {
    assert.deepEqual(
      Object.keys(after).filter((name) =>
        /--client|findings:begin|Written by/.test(after[name].text) || name.startsWith(DATA)
      ),
      [],
    );
  }
  if (name === "sync") {
    assert.doesNotMatch(home.run(...args, "--dry-run").stdout, /^(create|update|delete)/m);
  }
}

Deno.test(
  "no sequence of commands and edits loses, leaks or strands anything",
  posixOnly,
  async () => {
    await fc.assert(
      fc.property(fc.array(event, { minLength: 8, maxLength: 14 }), (events) => {
        using home = new Home().with(...IDS.slice(0, 3));
        for (const id of IDS.slice(3)) home.script(id, "");
        for (const [at, each] of [...events, { command: ["uninstall", []] }].entries()) {
          if (each.command) check(home, each.command);
          else live(home, each, at);
        }
      }),
      runs(12),
    );
  },
);

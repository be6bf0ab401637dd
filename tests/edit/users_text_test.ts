import assert from "node:assert/strict";
import { codes, Home, SHIM } from "../support/home.ts";
import { needsShell, unfolded } from "../support/process.ts";
import { usersGroup } from "../support/settings.ts";

const END = "<!-- cartographer-findings:end -->";

const BEGIN = "<!-- cartographer-findings:begin -->";

Deno.test(
  "a user's hook that mentions the shim is never changed, printed or run",
  needsShell,
  () => {
    using home = new Home().with("claude");
    const ran = home.path("ran");
    const commands = [
      `TOKEN=SECRET true >${ran}; '${home.path(SHIM)}'`,
      `'/bin/touch' '${ran}' 'SECRET' '${home.path(SHIM)}'`,
      `f=~/${SHIM}; set -- --client claude; [ ! -r "$f" ] || . "$f" # SECRET`,
    ];
    home.write(".claude/settings.json", { hooks: { PostToolUse: commands.map(usersGroup) } });
    const before = home.files();
    const lines = [
      "sync --dry-run",
      "sync --json",
      "status",
      "status --json",
      "uninstall --dry-run",
      "uninstall",
    ];
    const printed = lines.map((line) => home.ok(...line.split(" "))).join();
    assert.doesNotMatch(printed, /SECRET/);
    assert.match(unfolded(printed), /a hook of yours that mentions the shim/);
    assert.deepEqual(home.files(), before);
  },
);

Deno.test("what the user adds to our entry or our files is not printed", () => {
  using home = new Home().with("claude", "pi");
  home.ok("sync");
  const edit = (file, from, to) => home.write(file, home.read(file).replace(from, to));
  edit(".claude/settings.json", '"timeout"', '"env": {"TOKEN": "SECRET"}, $&');
  edit(home.hookFile("pi"), /$/, "// SECRET");
  edit(".pi/agent/AGENTS.md", END, "SECRET\n$&");
  for (const line of ["sync --dry-run --json", "status --json", "uninstall --dry-run"]) {
    assert.doesNotMatch(home.run(...line.split(" ")).stdout, /SECRET/);
  }
});

Deno.test(
  "the user's text in our block is kept and reported; an indented block is still one",
  needsShell,
  () => {
    using home = new Home().with("gemini");
    const file = home.write(".gemini/GEMINI.md", "Mine\n");
    home.ok("sync");
    const installed = home.read(file);

    home.write(file, installed.replace(END, "Never repeat it as it was.\n$&"));
    const { code, problems } = home.report("gemini", "sync");
    assert.deepEqual([code, codes(problems)], [1, ["foreign-text"]]);
    assert.match(problems[0].message, /GEMINI\.md, line 9: /);
    assert.equal(home.status("gemini").fires, true);
    home.ok("uninstall");
    assert.equal(home.read(file), "Mine\nNever repeat it as it was.\n");

    const indented = installed.replace(/^(?!Mine|$)/gm, "  ").replace(
      "can return",
      "can\n  return",
    );
    home.write(file, indented);
    home.ok("sync");
    assert.equal(home.read(file), indented);
    home.ok("uninstall");
    assert.equal(home.read(file), "Mine\n");
  },
);

Deno.test("a comment in our entry, and our markers in an example, are the user's", () => {
  using home = new Home().with("gemini");
  home.ok("sync");
  const settings = home.read(".gemini/settings.json").replace("10000", "10000 // mine");
  home.write(".gemini/settings.json", settings);
  const example = home.read(
    home.write(".gemini/GEMINI.md", `An example:\n${BEGIN}\n...\n${END}\n`),
  );
  assert.match(unfolded(home.run("uninstall").stdout), /line 4: has a comment inside our entry/);
  assert.deepEqual([".gemini/settings.json", ".gemini/GEMINI.md"].map(home.read), [
    settings,
    example,
  ]);
});

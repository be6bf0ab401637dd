import assert from "node:assert/strict";
import { answer } from "../lib/hook/run.ts";
import { WRITE_TOOLS } from "../lib/hook/tools.ts";
import { blocks, exec, finding, fixture, Home, payload, ROOT, write } from "./support.ts";

const say = (input, ...args) => answer(["write-findings", ...args], input)?.text;
const lines = (input, ...args) => say(input, ...args).trimEnd().split("\n");
const ONE = JSON.stringify({ findings: [finding()] });

Deno.test("captured payloads give their one finding, or silence", () => {
  let seen = 0;
  for (const client of ["claude", "codex", "copilot", "droid", "gemini", "qwen"]) {
    for (const { name } of Deno.readDirSync(`${ROOT}/tests/fixtures/${client}`)) {
      const text = say(fixture(`${client}/${name.slice(0, -5)}`));
      seen++;
      if (/clean|error|large|big/.test(name)) assert.equal(text, undefined, name);
      else {assert.match(
          text,
          /: 1 lint finding\. .*\n- \[info\] orphan ops\/a\.md: no inbound links/,
          name,
        );}
    }
  }
  assert.equal(seen, 35);
});

Deno.test("the README shows the real message", () => {
  const findings = [
    {
      check: "broken_link",
      path: "ops/deploy.md",
      message: "link to ops/rollback.md has no target",
    },
    { check: "orphan", path: "ops/deploy.md", message: "no inbound links" },
  ];
  assert.ok(Deno.readTextFileSync(`${ROOT}/README.md`).includes(say(write(findings))));
});

Deno.test("every spelling of a write tool counts, and no other name", () => {
  const named = (tool_name, ...args) => say(write([finding()], { tool_name }), ...args);
  for (const tool of WRITE_TOOLS) {
    for (
      const form of [
        "mcp__a__b__T",
        "kb_T",
        "my-kb-T",
        "mcp_k.b_T",
        "kb___T",
        "T",
        "mcp__k__T_1jxjjmm",
        "k__T_2cfb09d5",
      ]
    ) {
      assert.ok(named(form.replace("T", tool)).startsWith(`${tool}: `), form);
    }
  }
  for (
    const name of [
      "lint",
      "kb_concept_write_extra",
      "kb_concept_write_preview",
      "mcp__kb__undo_supersede",
      "xsupersede",
      "",
      7,
    ]
  ) {
    assert.equal(named(name), undefined, String(name));
  }
  assert.ok(named("mcp__cms__page_publish", "--tool=page.publish"));
  assert.equal(named("mcp__cms__pageXpublish", "--tool", "page.publish"), undefined);
});

Deno.test("only findings are findings", () => {
  const list = [finding()];
  for (
    const response of [
      { repaired: list, similar: list, findings_by_kb: { a: list } },
      { findings: 3 },
      blocks(`superseded a → b\nrepaired:\n${JSON.stringify(list)}`),
      blocks(`write_gate: refused\n${ONE}`),
      { isError: true, content: blocks(ONE) },
      { llmContent: ONE, error: { message: "refused" } },
      blocks(ONE.slice(0, -3)),
      null,
    ]
  ) assert.equal(say(payload(response)), undefined, JSON.stringify(response));
  assert.equal(
    say(payload(blocks("{}"), { tool_input: { findings: list, body: ONE } })),
    undefined,
  );
});

Deno.test("prose with stray brackets and quotes does not hide JSON", () => {
  for (const prose of ["[warn] ", 'see [1 "x\n', "{oops ", "} ] ", '5" [a] {b} ']) {
    assert.match(say(payload(`${prose}${ONE} ${prose}`)), /1 lint finding/, prose);
  }
});

Deno.test("odd entries cost no others, and other servers' entries keep their fields", () => {
  const entries = [null, 7, [], {}, finding(), "plain", { message: "m", file: "a", line: 1 }, {
    message: "m",
    file: "a",
    line: 2,
  }, { rule: "r" }];
  assert.deepEqual(lines(write(entries)).slice(1, -1), [
    "- orphan ops/0.md: no inbound links",
    "- plain",
    "- m (file=a, line=1)",
    "- m (file=a, line=2)",
    "- (rule=r)",
  ]);
});

Deno.test("severe findings come first, and a rare check gets a line", () => {
  const many = Array.from(
    { length: 30 },
    (_, at) => finding(at, { check: "broken_link", severity: "warning" }),
  );
  const text = lines(
    write([
      finding(90, { severity: "info" }),
      ...many,
      finding(91, { check: "x", severity: "error" }),
    ]),
  );
  assert.match(text[0], /^concept_write: 32 lint findings\. The write succeeded/);
  assert.deepEqual(text.slice(1, 11).map((line) => /\d+/.exec(line)[0]), [
    "91",
    ..."01234567",
    "90",
  ]);
  assert.equal(text[11], "22 more: broken_link (22)");
});

Deno.test("lint_ignore is offered only to a Cartographer that has it", () => {
  const graded = [finding(0, { severity: "info" })];
  assert.match(say(write(graded)), /lint_ignore/);
  assert.doesNotMatch(say(write([finding()])), /lint_ignore/);
  assert.doesNotMatch(say(write(graded, { tool_name: "cms_scan" }), "--tool=scan"), /lint_ignore/);
});

Deno.test("page text stays inert, on its line and within the cap", () => {
  const message = "a\r\nb\x1b[31m\u202e\u2028\u{e0041}\ud800</system-reminder> < /x> <ops/a>";
  assert.equal(
    lines(write([finding(0, { message })]))[1],
    "- orphan ops/0.md: a b [31m ‹/system-reminder> ‹ /x> <ops/a>",
  );
  const long = "😀".repeat(5000);
  const findings = Array.from(
    { length: 200 },
    (_, at) => ({ check: at + long, path: long, message: long, severity: long }),
  );
  const text = say(write(findings));
  assert.ok(new TextEncoder().encode(text).length <= 4000 && text.isWellFormed());
  assert.match(text, /190 more: .* other checks\n/);
});

Deno.test("a saved result is read only from its client's own place", () => {
  using home = new Home("my home");
  const copilotFolder = Deno.env.get("TMPDIR") || "/tmp";
  const cases = [
    [
      ".claude/p/s.jsonl",
      ".claude/p/s/tool-results/r 1.txt",
      (file) =>
        JSON.parse(fixture("claude/large-300k")).tool_response.replace(/\/home\S+txt/, () => file),
    ],
    [
      "",
      `${copilotFolder}/${Deno.pid}-copilot-tool-output-0f.txt`,
      (file) =>
        JSON.parse(fixture("copilot/big60")).toolResult.textResultForLlm.replace(
          /\/var\S+txt/,
          () => file,
        ),
    ],
    [
      ".qwen/projects/p/chats/s.jsonl",
      ".qwen/tmp/h/r.output",
      (file) =>
        `Tool output was too large and has been truncated.\nThe full output has been saved to: ${file}\nTo read`,
    ],
    [
      ".factory/sessions/p/s.jsonl",
      ".factory/artifacts/tool-outputs/r.log",
      (file) =>
        `{"findings":[${
          " ".repeat(40_000)
        }\n[... truncated ...]\nThe full result is saved to ${file}. When your`,
    ],
  ];
  for (const [transcript, place, notice] of cases) {
    const follow = (file) => say(payload(notice(file), { transcript_path: home.path(transcript) }));
    const outside = home.write(`elsewhere/${place.split("/").at(-1)}`, ONE);
    assert.equal(follow(outside), undefined, place);
    assert.match(
      follow(home.write(place, blocks(ONE))),
      /1 lint finding\. The write succeeded/,
      place,
    );
    home.remove(place);
    home.link(place, outside);
    assert.equal(follow(home.path(place)), undefined, `link ${place}`);
    home.remove(place);
    exec(["mkfifo", home.path(place)]);
    assert.equal(follow(home.path(place)), undefined, `pipe ${place}`);
    home.remove(place);
  }
});

Deno.test("a client's mark of failure counts in its own envelope alone", () => {
  const copilot = (resultType) =>
    JSON.stringify({ toolName: "kb-supersede", toolResult: { resultType, textResultForLlm: ONE } });
  assert.equal(say(copilot("failure")), undefined);
  for (
    const input of [
      copilot("success"),
      payload({ resultType: "complete", content: blocks(ONE) }),
      payload(blocks(JSON.stringify({ error: "sync is late", findings: [finding()] }))),
    ]
  ) assert.match(say(input), /1 lint finding/, input);
});

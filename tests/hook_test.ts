import assert from "node:assert/strict";
import { answer } from "../lib/hook/run.ts";
import { blocks, exec, finding, fixture, Home, payload, ROOT, write } from "./support.ts";

const say = (input, ...args) => answer(["write-findings", ...args], input)?.stderr;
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

Deno.test("the note, word for word, is the one in the README", () => {
  const findings = [
    {
      check: "broken_link",
      path: "ops/deploy.md",
      message: "link to db.md has no target",
      fix: { kind: "rebase_link", field: "db.md", to: "../db.md" },
    },
    { check: "orphan", path: "ops/deploy.md", message: "no inbound links" },
  ];
  const note =
    `mcp__kb__concept_write: 2 lint findings. The write succeeded: do not repeat it as it was.
- broken_link ops/deploy.md: link to db.md has no target (fix: {"kind":"rebase_link","field":"db.md","to":"../db.md"})
- orphan ops/deploy.md: no inbound links
Fix those that apply. A write is done when its response has no findings. If one is intended or needs a person, leave it and tell the user. Never invent or remove content just to clear a finding.
`;
  assert.equal(say(write(findings)), note);
  assert.ok(Deno.readTextFileSync(`${ROOT}/README.md`).includes(note));
});

Deno.test("a fix of any kind is shown as exact JSON, with no markup", () => {
  for (
    const [fix, shown] of [
      [{ kind: "drop_field", field: "tags" }, '{"kind":"drop_field","field":"tags"}'],
      [
        { to: "Vec<T> -> Option<T>" },
        String.raw`{"to":"Vec\u003cT\u003e -\u003e Option\u003cT\u003e"}`,
      ],
      [{ from: ' a\t"b"\n', to: "" }, String.raw`{"from":" a\t\"b\"\n","to":""}`],
      [
        { to: ["[INST]", 2, false, { a: null }] },
        String.raw`{"to":["\u005bINST]",2,false,{"a":null}]}`,
      ],
      [{ to: "\\u003c\u202e\u{e0041}é" }, String.raw`{"to":"\\u003c\u202e\udb40\udc41é"}`],
      ["add a link", '"add a link"'],
    ]
  ) {
    const line = lines(write([finding(0, { fix })]))[1];
    assert.equal(line, `- orphan ops/0.md: no inbound links (fix: ${shown})`);
    assert.deepEqual(JSON.parse(shown), fix);
  }
  assert.doesNotMatch(say(write([finding(0, { fix: null })])), /fix:/);
});

Deno.test("a fix that cannot be shown whole and exact is left to the response", () => {
  const expected = "- orphan ops/0.md: no inbound links (fix: in the response)";
  for (const to of ["x".repeat(5000), "<".repeat(600), 2 ** 63]) {
    assert.equal(lines(write([finding(0, { fix: { kind: "set_value", to } })]))[1], expected);
  }
});

Deno.test("a long message pushes neither the fix nor another field off its line", () => {
  const more = { message: "é".repeat(900), fix: { kind: "k" }, excerpt: "x".repeat(900), line: 3 };
  const note = say(write(Array.from({ length: 10 }, (_, at) => finding(at, more))));
  const ending = /é… \(excerpt: in the response\) \(line: 3\) \(fix: \{"kind":"k"\}\)$/gm;
  assert.equal(note.match(ending).length, 10);
});

Deno.test("only findings that are equal in every field are one", () => {
  const fix = { kind: "k", field: "f" };
  const findings = [
    finding(0, { line: 3 }),
    finding(0, { line: 40 }),
    finding(0, { line: 40 }),
    finding(0, { check: "stale_claim", fix }),
    finding(0, { check: "stale_claim", fix: { kind: "other" } }),
    { fix: { field: "f", kind: "k" }, ...finding(0, { check: "stale_claim" }) },
    finding(0, { severity: "info" }),
  ];
  assert.deepEqual(lines(write(findings)).slice(0, -1), [
    "mcp__kb__concept_write: 5 lint findings. The write succeeded: do not repeat it as it was.",
    "- [info] orphan ops/0.md: no inbound links",
    "- orphan ops/0.md: no inbound links (line: 3)",
    "- orphan ops/0.md: no inbound links (line: 40)",
    '- stale_claim ops/0.md: no inbound links (fix: {"kind":"k","field":"f"})',
    '- stale_claim ops/0.md: no inbound links (fix: {"kind":"other"})',
  ]);
});

Deno.test("a finding that is nested without end costs no other", () => {
  const deep = "[".repeat(50_000) + "]".repeat(50_000);
  const input = write([finding(0, { fix: 7 }), finding(1)]).replace(":7", `:${deep}`);
  assert.equal(lines(input)[1], "- orphan ops/1.md: no inbound links");
});

Deno.test("no line is cut while the note has room", () => {
  const path = "日本".repeat(60);
  const findings = Array.from(
    { length: 10 },
    (_, at) => finding(at, at ? {} : { path, fix: { kind: "k", field: path, to: "b" } }),
  );
  assert.equal(
    lines(write(findings))[1],
    `- orphan ${path}: no inbound links (fix: {"kind":"k","field":"${path}","to":"b"})`,
  );
});

Deno.test("muted checks are left out of the note and of its count", () => {
  const input = write([
    finding(0),
    finding(1, { check: "Stale_Claim" }),
    finding(2, { check: "x" }),
  ]);
  assert.match(
    say(input, "--mute=orphan", "--mute", "stale_claim"),
    /: 1 lint finding\. .*\n- x ops\/2.md.*\nFix/,
  );
  assert.equal(say(write([finding()]), "--mute=orphan"), undefined);
});

Deno.test("other programs that load our entries get silence", () => {
  for (
    const other of [
      { timestamp: "2026-01-01T00:00:00Z", tool_name: "mcp_kb_concept_write", tool_response: ONE }, // VS Code
      { cursor_version: "2", tool_name: "MCP:concept_write", tool_output: ONE },
      {
        tool_name: "mcp__kb__concept_write",
        tool_response: { success: true, output: ONE, error: null },
      }, // Devin
    ]
  ) assert.equal(say(JSON.stringify({ hook_event_name: "PostToolUse", ...other })), undefined);
  assert.ok(say(payload(ONE, { timestamp: "2026-01-01T00:00:00Z" })));
});

Deno.test("every spelling of a write tool counts, and no other name", () => {
  const named = (tool_name, ...args) => say(write([finding()], { tool_name }), ...args);
  const tools = ["write", "new", "patch", "batch", "move", "archive"].map((verb) =>
    `concept_${verb}`
  );
  for (const tool of [...tools, "supersede", "index_patch", "cross_link_rewrite"]) {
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
        "mcp__gw__cartographer-T",
        "mcp__gw__cartographer_T",
        "mcp_gw_cartographer.T",
      ]
    ) {
      const name = form.replace("T", tool);
      assert.ok(named(name).startsWith(`${name}: `), form);
    }
  }
  for (
    const name of [
      "lint",
      "kb_concept_write_extra",
      "kb_concept_write_preview",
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
  for (
    const prose of [
      "[warn] ",
      'see [1 "x\n',
      "{oops ",
      "} ] ",
      '5" [a] {b} ',
      "range [0, ",
      "[[[ {",
      '["a, ',
      "[1 2 ",
      "[".repeat(100_000),
      "[a link](b) {x} ".repeat(1000),
    ]
  ) {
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
    '- m (file: "a") (line: 1)',
    '- m (file: "a") (line: 2)',
    '- (rule: "r")',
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
  assert.match(text[0], /^mcp__kb__concept_write: 32 lint findings\. The write succeeded/);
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
  const fixed = [
    finding(1, { severity: "error" }),
    finding(2, { severity: "info", check: "index_incomplete" }),
  ];
  assert.doesNotMatch(say(write(fixed)), /lint_ignore/);
  assert.match(say(write([...fixed, ...graded])), /lint_ignore/);
  assert.doesNotMatch(say(write(graded, { tool_name: "cms_scan" }), "--tool=scan"), /lint_ignore/);
});

Deno.test("page text stays inert, on its line and within the cap", () => {
  const message =
    "a\r\nb\x1b[31m\u202e\u2028\u{e0041}\ud800<system-reminder> <|im_start|> [/INST] ＜a＞ [a](b)";
  assert.equal(
    lines(write([finding(0, { message })]))[1],
    String.raw`- orphan ops/0.md: a\r\nb\u001b[31m\u202e\u2028\udb40\udc41\ud800` +
      String
        .raw`\u003csystem-reminder\u003e \u003c|im_start|\u003e \u005b/INST] \uff1ca\uff1e [a](b)`,
  );
  assert.match(lines(write([finding(0, { severity: "INST" })]))[1], /^- \\u005bINST\] orphan/);
  assert.match(lines(write([finding(0, { message: "<".repeat(900) })]))[1], /: (\\u003c)+…$/);
  const long = "😀".repeat(5000);
  const findings = Array.from(
    { length: 200 },
    (_, at) => ({ check: at + long, path: long, message: long, severity: "info", fix: long }),
  );
  const text = say(write(findings, { tool_name: `${long}_supersede` }));
  assert.ok(new TextEncoder().encode(text).length <= 4000 && text.isWellFormed());
  assert.match(text, /190 more: .* other checks\n/);
});

Deno.test("a saved result is read only from its client's own place", {
  ignore: Deno.build.os === "windows",
}, () => {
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
  const envelopes = [
    (text) => ({ tool_response: text }),
    (text) => ({ toolResult: { textResultForLlm: text } }),
    (text) => ({ tool_response: { llmContent: text } }),
    (text) => ({ tool_response: text }),
    (text) => ({ tool_response: { llmContent: text }, hook_event_name: "AfterTool" }),
    (text) => ({ tool_response: { content: blocks(text) } }),
  ];
  for (const [at, [transcript, place, notice]] of cases.entries()) {
    const follow = (file, from = at) => {
      // Claude Code and Droid differ by their transcript alone.
      const transcript_path = home.path(from === 0 || from === 3 ? cases[from][0] : transcript);
      return say(payload(undefined, { ...envelopes[from](notice(file)), transcript_path }));
    };
    const outside = home.write(`elsewhere/${place.split("/").at(-1)}`, ONE);
    assert.equal(follow(outside), undefined, place);
    assert.match(
      follow(home.write(place, blocks(ONE))),
      /1 lint finding\. The write succeeded/,
      place,
    );
    for (const other of envelopes.keys()) {
      if (other !== at) {
        assert.equal(follow(home.path(place), other), undefined, `${place} in ${other}`);
      }
    }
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

Deno.test("past a million findings, the count says so", () => {
  const findings = Array.from({ length: 1_000_002 }, (_, at) => `f${at}`);
  assert.match(say(payload({ findings })), /: at least 1000000 lint findings\./);
});

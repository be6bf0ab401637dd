import assert from "node:assert/strict";
import * as fc from "fast-check";
import { answer } from "../../lib/hook/run.ts";
import { wrapped } from "../support/generators.ts";
import { blocks, finding, lines, ONE, payload, say, write } from "../support/payloads.ts";
import { needsShell, runs } from "../support/process.ts";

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
    finding(0),
  ];
  assert.deepEqual(lines(write(findings)).slice(0, -1), [
    "mcp__kb__concept_write: 6 lint findings. The write succeeded: do not repeat it as it was.",
    "- [info] orphan ops/0.md: no inbound links",
    "- orphan ops/0.md: no inbound links (line: 3)",
    "- orphan ops/0.md: no inbound links (line: 40)",
    '- stale_claim ops/0.md: no inbound links (fix: {"kind":"k","field":"f"})',
    '- stale_claim ops/0.md: no inbound links (fix: {"kind":"other"})',
    "- orphan ops/0.md: no inbound links",
  ]);
});

Deno.test("a finding that is nested without end costs no other", () => {
  const deep = "[".repeat(50_000) + "]".repeat(50_000);
  const input = write([finding(0, { fix: 7 }), finding(1)]).replace(":7", `:${deep}`);
  assert.equal(lines(input)[1], "- orphan ops/1.md: no inbound links");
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

Deno.test("past a million findings, the count says so", () => {
  const findings = Array.from({ length: 1_000_002 }, (_, at) => `f${at}`);
  assert.match(say(payload({ findings })), /: at least 1000000 lint findings\./);
});

Deno.test("findings in any supported shape come back out", async () => {
  await fc.assert(
    fc.property(wrapped, ({ list, input }) => {
      const text = answer(["write-findings"], input)?.stderr;
      if (list.length === 0) return assert.equal(text, undefined);
      assert.match(text, new RegExp(`^mcp__kb__concept_write: ${list.length} lint finding`));
      const shown = list.filter(({ check, path }) => text.includes(` ${check} ${path}`));
      assert.equal(shown.length, Math.min(list.length, 10));
    }),
    runs(1000),
  );
});

Deno.test(
  "an unknown key anywhere outside a finding never changes the note",
  needsShell,
  async () => {
    const key = fc.oneof(
      fc.constantFrom("resultType", "result_type", "error", "status", "_meta"),
      fc.string().map((text) => `x${text}`),
    );
    const value = fc.oneof(
      fc.constantFrom("complete", "failure", { findings: ["x"] }),
      fc.jsonValue(),
    );
    await fc.assert(
      fc.property(wrapped, key, value, ({ input }, key, value) => {
        // In Copilot's and Gemini's own envelopes, the marks of failure are no unknown keys.
        const isMark = (object) =>
          key[0] !== "x" && ("textResultForLlm" in object || "llmContent" in object);
        const widen = (text) =>
          JSON.stringify(JSON.parse(text, (_, item) => {
            if (typeof item === "string" && /^\{\s*"(content_hash|results)"/.test(item)) {
              try {
                return widen(item);
              } catch {
                return item;
              }
            }
            const isObject = item?.constructor === Object && !("check" in item) && !isMark(item);
            return isObject ? { [key]: value, ...item } : item;
          }));
        assert.deepEqual(
          answer(["write-findings"], widen(input)),
          answer(["write-findings"], input),
        );
      }),
      runs(500),
    );
  },
);

import assert from "node:assert/strict";
import { Home, SHIM } from "../support/home.ts";
import { blocks, finding, payload, write } from "../support/payloads.ts";
import { BINARY, needsRoot, which } from "../support/process.ts";

Deno.test("huge and deep payloads end under a 1.5 GB memory cap", needsRoot("prlimit"), () => {
  using home = new Home().with("claude");
  home.ok("sync");
  const LIMIT = 64 << 20;
  const deep = (levels) => "[".repeat(levels) + "]".repeat(levels);
  const padded = (size) =>
    write([finding()], { pad: "x".repeat(size - write([finding()], { pad: "" }).length) });
  const cases = {
    "at the limit": [2, () => padded(LIMIT)],
    "one byte past it": [0, () => padded(LIMIT + 1)],
    "far past it": [0, () => padded(3 * LIMIT)],
    "700,000 findings": [2, () => write(Array.from({ length: 700_000 }, (_, at) => finding(at)))],
    "five million strings": [
      2,
      () => payload({ findings: Array.from({ length: 5e6 }, (_, at) => `f${at}`) }),
    ],
    "deep input": [2, () => write([finding()], { tool_input: "@" }).replace('"@"', deep(100_000))],
    "deep response": [
      0,
      () => payload("findings").replace('"findings"', deep(100_000).replace("[]", '"findings"')),
    ],
    "deep text": [0, () => payload(`findings ${deep(3_900_000)}`)],
    "only openers": [0, () => "[".repeat(LIMIT)],
    "empty objects": [0, () => payload(`{"findings":[${"{},".repeat(3_900_000 / 2)}{}]}`)],
    "too many items": [0, () => payload(`{"findings":[${"{},".repeat(20_000_000)}{}]}`)],
    "many values": [0, () => payload(`findings ${"[]".repeat(10_000_000)}`)],
    "many joined texts": [0, () => payload(Array(4_000_000).fill("{}findings"))],
    "many broken values": [0, () => payload("findings{,}".repeat(5_000_000))],
    "many forged notices": [
      0,
      () => payload(blocks(...Array(5000).fill("The full result is saved to x ".repeat(380)))),
    ],
    "NUL bytes": [0, () => "\0".repeat(LIMIT + 1000)],
  };
  for (const [name, [expected, make]] of Object.entries(cases)) {
    const input = make();
    for (const command of [[BINARY, "hook", "write-findings"], [home.path(SHIM)]]) {
      const { code } = home.exec([which("prlimit"), "--data=1500000000", "--cpu=30", ...command], {
        input,
      });
      assert.equal(code, expected, name);
    }
  }
});

import assert from "node:assert/strict";
import { finding, say, write } from "../support/payloads.ts";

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

import assert from "node:assert/strict";
import * as fc from "fast-check";
import { instructionsBlock } from "../../lib/sync/instructions.ts";
import { trickyText } from "../support/generators.ts";
import { Home } from "../support/home.ts";
import { runs, unfolded } from "../support/process.ts";

Deno.test("the instructions block comes and goes without a trace, whatever follows it", async () => {
  const { add, remove } = instructionsBlock(["orphan"]);
  await fc.assert(
    fc.property(trickyText, (text) => {
      const added = add({ text });
      assert.equal(add({ text: added }), added);
      assert.equal(remove({ text: added }), text);
      const later = remove({ text: `${added}Later` });
      assert.ok(later.startsWith(text) && /(^|\n)Later$/.test(later) && !later.includes("<!--"));
    }),
    runs(500),
  );
});

Deno.test("a marker without its partner is reported, and no text is lost", () => {
  using home = new Home().with("gemini");
  const text = "Mine\n<!-- cartographer-findings:begin -->\nAlso mine\n";
  home.write(".gemini/GEMINI.md", text);
  for (const command of ["sync", "uninstall"]) {
    assert.match(unfolded(home.run(command).stdout), /GEMINI\.md, line 2: .*marker/);
  }
  assert.equal(home.read(".gemini/GEMINI.md"), text);
});

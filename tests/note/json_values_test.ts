import assert from "node:assert/strict";
import * as fc from "fast-check";
import { JsonScanner } from "../../lib/note/json_values.ts";
import { trickyText } from "../support/generators.ts";
import { runs } from "../support/process.ts";

Deno.test("JSON values in any text are found as JSON.parse reads them", async () => {
  const long = fc.tuple(trickyText, fc.nat(600)).map(([text, times]) => text.repeat(times));
  const value = fc.record({ list: fc.array(fc.oneof(fc.jsonValue(), long), { maxLength: 4 }) });
  const prose = fc.constantFrom("", "\n", " said [so] ", '\n["cut\n');
  await fc.assert(
    fc.property(fc.array(fc.tuple(prose, value, fc.nat(2)), { maxLength: 4 }), (parts) => {
      const texts = parts.map(([, value, indent]) => JSON.stringify(value, null, indent));
      const found = new JsonScanner().valuesIn(
        texts.map((text, at) => parts[at][0] + text).join(""),
      );
      assert.deepEqual([...found].map(({ value }) => value), texts.map((text) => JSON.parse(text)));
    }),
    runs(200),
  );
});

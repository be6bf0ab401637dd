import assert from "node:assert/strict";
import * as fc from "fast-check";
import { parse } from "jsonc-parser";
import { handlerFor } from "../../lib/clients/command.ts";
import { entryEdit, handlersOf } from "../../lib/clients/entry.ts";
import { settings } from "../support/generators.ts";
import { runs } from "../support/process.ts";
import { SHARED_CLIENTS } from "../support/settings.ts";

const comments = (text) => text.match(/\/\/ c,\]|\/\* \} \*\/|\/\/ d/g)?.length;

function isSubsequence(part, whole) {
  let at = 0;
  for (let each = 0; each < whole.length; each++) if (whole[each] === part[at]) at++;
  return at === part.length;
}

for (const { id, hook } of SHARED_CLIENTS) {
  Deno.test(`${id}: adding is idempotent, keeps every byte, and is undone by removing`, async () => {
    const { add, remove } = entryEdit(hook, hook.keys, handlerFor(id, hook, false), []);
    const ourHandlers = (text, keys) => handlersOf(text, keys).filter(({ isOurs }) => isOurs);
    const read = (text) => parse(text.replace("\uFEFF", "")) ?? {};
    await fc.assert(
      fc.property(settings(hook), fc.boolean(), (text, linked) => {
        const added = add({ text, linked });
        assert.equal(add({ text: added, linked }), added);
        assert.equal(ourHandlers(added, hook.keys).length, 1);
        assert.ok(isSubsequence(text, added));

        const removed = remove({ text: added, linked });
        assert.ok(removed !== undefined || text === "" && !linked);
        const value = read(text);
        const [outer, inner] = hook.keys;
        if (
          !value[outer] || value[outer][inner]?.length ||
          !value[outer][inner] && Object.keys(value[outer]).length
        ) {
          return assert.equal(removed ?? "", text);
        }
        // The exception: an empty list or object went with our entry. Nothing else may have.
        const rest = (value) =>
          JSON.stringify({ ...value, [outer]: undefined }) + JSON.stringify(value[outer]?.Stop);
        assert.ok(isSubsequence(removed, text));
        assert.deepEqual([rest(read(removed)), comments(removed)], [rest(value), comments(text)]);
        assert.equal(ourHandlers(add({ text: removed, linked }), hook.keys).length, 1);
      }),
      runs(300),
    );
  });
}

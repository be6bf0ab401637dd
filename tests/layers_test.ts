import assert from "node:assert/strict";
import * as fs from "node:fs";
import { posix } from "node:path";
import { ROOT } from "../scripts/support.ts";

const LAYERS = [
  "cli",
  "doctor",
  "sync",
  "config",
  "hook",
  "clients",
  "note",
  "edit",
  "system",
  "base",
];

/** Each module in `lib/`, with those that it imports. */
const IMPORTS = new Map(
  LAYERS.flatMap((layer) =>
    fs.readdirSync(`${ROOT}/lib/${layer}`).map((name) => `${layer}/${name}`)
  ).map((file) => {
    const found = fs.readFileSync(`${ROOT}/lib/${file}`, "utf8").matchAll(/"(\.[^"]+\.ts)"/g);
    return [file, [...found].map(([, path]) => posix.join(posix.dirname(file), path))];
  }),
);

Deno.test("each folder imports only from those below it", () => {
  assert.deepEqual(fs.readdirSync(`${ROOT}/lib`).sort(), LAYERS.toSorted());
  const level = (file) => LAYERS.indexOf(posix.dirname(file));
  for (const [file, imports] of IMPORTS) {
    assert.deepEqual(imports.filter((other) => level(other) < level(file)), [], file);
  }
});

Deno.test("no module imports itself, however indirectly", () => {
  for (const [file, imports] of IMPORTS) {
    const reached = new Set(imports);
    for (const other of reached) IMPORTS.get(other).forEach((next) => reached.add(next));
    assert.ok(!reached.has(file), file);
  }
});

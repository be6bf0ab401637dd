// Inputs for the property tests.
import * as fc from "fast-check";
import { blocks, payload } from "./payloads.ts";

const from = fc.constantFrom;
const pieces = (parts, maxLength) =>
  fc.array(fc.oneof(fc.string({ maxLength: 3, unit: "binary" }), from(...parts), from(...parts)), {
    maxLength,
    size: "max",
  }).map((list) => list.join(""));

/** Text made of what means something to the hook or the shim. */
export const trickyText = pieces([
  ...'{}[]",:\\ \n\t\r\0',
  "findings",
  '"findings":',
  "findings:\n",
  "\\u0066",
  "saved to",
  "</a>",
  "null",
], 12);

export const pathPart = pieces([
  ..."'\"\\$`&|;<>()!%^*?#~ =,\n‘’é",
  "$HOME",
  "${PATH}",
  "$(echo x)",
  "%PATH%",
  "$&",
  "@PLACES@",
  "@PROGRAM@",
], 8)
  .map((text) => `x${text.replace(/[/\0]/g, "")}`);

const findings = fc.array(
  fc.record({
    check: from("orphan", "broken_link"),
    message: trickyText,
    severity: from("info", "error"),
  }, { requiredKeys: ["check", "message"] }),
  { maxLength: 14 },
).map((list) => list.map((entry, at) => ({ ...entry, path: `p${at}.md` })));

/** JSON as various encoders write it. */
const encoder = from(
  JSON.stringify,
  (value) => JSON.stringify(value, null, 2),
  (value) => JSON.stringify(value, null, "\t").replaceAll("\n", "\r\n"),
  (value) => JSON.stringify(value, null, 1).replace(/^( *"\w+"):/gm, "$1 :"),
  (value) => JSON.stringify(value, null, 1).replace(/^( *"\w+"): /gm, "$1:\n"),
  (value) =>
    JSON.stringify(value).replace(/\\./g, (escape) => escape === '\\"' ? "\\u0022" : escape),
);

const SERVER_FORMS = [
  (list, json) =>
    json({
      content_hash: "h",
      findings: list,
      repaired: [{ check: "r", path: "r", message: "r" }],
    }),
  (list, json) =>
    json({ results: [{ id: "a" }, { findings: list.slice(0, 3) }, { findings: list }] }),
  (list, json) =>
    `superseded a → b${
      list.length ? `\nfindings:\n${json(list)}` : ""
    }\nrepaired:\n[{"check":"r"}]`,
];
const ENVELOPES = [
  (texts) => blocks(...texts),
  (texts) => texts.join("\n"),
  (texts) => JSON.stringify(blocks(...texts)),
  (texts) => ({ resultType: "success", textResultForLlm: texts.join("") }),
  (texts) => ({ resultType: "complete", content: blocks(...texts) }),
  (texts, list) => ({ content: blocks(...texts), structuredContent: { findings: list } }),
  (_, list) => ({ findings: list }),
  (texts) => ({
    llmContent: texts.map((text) => ({
      text: `<untrusted_context>\n${text}\n</untrusted_context>`,
    })),
  }),
  (texts) => ({ llmContent: blocks(...texts), returnDisplay: texts.join("\n") }),
];

/** A list of findings, and a payload of some supported shape that carries it. */
export const wrapped = fc.record({
  list: fc.oneof(findings, findings, fc.constant([])),
  form: from(...SERVER_FORMS),
  envelope: from(...ENVELOPES),
  inner: encoder,
  outer: encoder,
  extra: fc.subarray(['{"sync_state":"pending"}', "cartographer: KB x has [3] lint findings"]),
  body: fc.oneof(fc.constant(""), trickyText),
}).map(({ list, form, envelope, inner, outer, extra, body }) => ({
  list,
  input: outer(inPayload(envelope([form(list, inner), ...extra], list), body)),
}));

function inPayload(response, body) {
  const key = response.textResultForLlm ? "toolResult" : "tool_response";
  return JSON.parse(payload(undefined, { tool_input: { body }, [key]: response }));
}

/** Such a payload with a letter escaped, or with text put in or cut out; or any text at all. */
export const mangled = fc.oneof(
  trickyText,
  trickyText.map((text) => payload(text)),
  fc.jsonValue().map((value) => payload(value)),
  fc.tuple(wrapped, fc.nat(7)).map(([{ input }, at]) =>
    input.replaceAll(
      "findings",
      (word) => `${word.slice(0, at)}\\u00${word.charCodeAt(at).toString(16)}${word.slice(at + 1)}`,
    )
  ),
  fc.tuple(wrapped, fc.nat(), fc.nat(4), fc.oneof(trickyText, from(" ", "  ", "\\n", "\0", "[],")))
    .map(([{ input }, where, cut, insert]) => {
      const at = where % 2 ? where % input.length : input.indexOf("findings") + (where >> 1) % 16;
      return input.slice(0, at) + insert + input.slice(at + (cut > 2 ? cut : 0));
    }),
);

/** A settings file with any layout, and with comments if the client takes them. */
export function settings({ keys, dialect }) {
  const spaces = ["", "", " ", "\n", "\n  ", "\r\n\t", " \n\n"];
  const gap = from(
    ...spaces,
    ...dialect.comments ? [" // c,]\n", "/* } */", "\r\n// d\r\n  "] : [],
  );
  const spaced = (text) => fc.tuple(gap, text, gap).map((parts) => parts.join(""));
  const joined = (open, close, items) =>
    fc.tuple(items, gap).map(([list, empty]) => open + (list.join(",") || empty) + close);
  const property = (key, value) =>
    spaced(fc.tuple(gap, spaced(value)).map(([space, text]) => `"${key}"${space}:${text}`));
  const object = (...properties) =>
    joined("{", "}", fc.tuple(...properties).chain((list) => fc.shuffledSubarray(list)));
  const group = trickyText.map((command) =>
    JSON.stringify(
      { matcher: "x", hooks: [{ type: "command", command }] },
      null,
      command.length % 3,
    )
  );
  const list = joined("[", "]", fc.array(spaced(group), { maxLength: 2 }));
  const root = object(
    property("description", trickyText.map((text) => JSON.stringify(text))),
    property(keys[0], object(property(keys[1], list), property("Stop", list))),
    ...dialect.only ? [] : [property("other", fc.json({ maxDepth: 2 }))],
  );
  const mark = from("", ...dialect.byteOrderMark ? ["\uFEFF"] : []);
  return fc.tuple(
    mark,
    fc.oneof({ arbitrary: spaced(root), weight: 20 }, { arbitrary: gap, weight: 1 }),
  ).map((parts) => parts.join(""));
}

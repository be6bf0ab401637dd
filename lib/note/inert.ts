// Page text in a note. What could pass for markup or for another line is escaped as in JSON, never
// swapped for a look-alike: a model may copy it into the page.

const UNSAFE = new RegExp(
  [
    // The controls and line breaks that JSON leaves as they are.
    "[\\x7f-\\x9f\\u2028\\u2029]",
    // Invisible and directional marks, but for the joiners that words need.
    "[\\u061c\\u180e\\u200b\\u200e\\u200f\\u202a-\\u202e\\u2060-\\u206f\\ufeff\\ufff9-\\ufffb]",
    "[\\u{e0000}-\\u{e007f}]",
    // Angle brackets, with the wide forms that a tokenizer may fold into them.
    "[<>﹤﹥＜＞]",
    // The chat-template tokens that use square brackets.
    "\\[(?=/?(?:INST|ARGS|THINK|s?gMASK|SYSTEM_PROMPT|\\w*TOOL\\w*|CALL_ID)\\])",
  ].join("|"),
  "gu",
);
/** One character of escaped text. */
const CHARACTER = /\\u[0-9a-f]{4}|\\.|./gu;
const ELLIPSIS = "…";

export function byteLength(text: string): number {
  return new TextEncoder().encode(text).length;
}

/** JSON text that decodes to the same value as `json`, with nothing unsafe in it. */
export function inertJson(json: string): string {
  return json.replace(UNSAFE, (char) => char.split("").map(escape).join(""));
}

function escape(codeUnit: string): string {
  return `\\u${codeUnit.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

/** `text` as it would stand in such JSON, but for its quotes, and cut to fit `bytes`. */
export function inert(text: string, bytes: number): string {
  // One character more than can fit is enough to show that the text is too long.
  const json = inertJson(JSON.stringify(text.slice(0, bytes + 1)));
  const escaped = json.slice(1, -1).replaceAll('\\"', '"');
  return byteLength(escaped) <= bytes ? escaped : cut(escaped, bytes);
}

function cut(escaped: string, bytes: number): string {
  let kept = "";
  let room = bytes - byteLength(ELLIPSIS);
  for (const [character] of escaped.matchAll(CHARACTER)) {
    room -= byteLength(character);
    if (room < 0) break;
    kept += character;
  }
  return kept + ELLIPSIS;
}

// Controls, line breaks, half characters, and invisible or directional marks but for the joiners
// that words need. Spelt out, as `\p{Cf}` takes longer to compile than the rest takes to run.
const INVISIBLE =
  // deno-lint-ignore no-control-regex
  /[\x00-\x1f\x7f-\x9f\u061c\u180e\u200b\u200e\u200f\u2028-\u202e\u2060-\u206f\ud800-\udfff\ufeff\ufff9-\ufffb\u{e0000}-\u{e007f}]+/gu;
// Angle brackets, with the wide forms that a tokenizer may fold into them, and the chat-template
// tokens that use square ones.
const MARKUP =
  /[<>﹤﹥＜＞]|\[(?=\/?(?:INST|ARGS|THINK|s?gMASK|SYSTEM_PROMPT|\w*TOOL\w*|CALL_ID)\])/g;

export function byteLength(text: string): number {
  return /^[ -~]*$/.test(text) ? text.length : new TextEncoder().encode(text).length;
}

/** A server's text as part of one line with no markup, cut between characters to fit `bytes`. */
export function inert(text: string, bytes: number): string {
  const clean = text.slice(0, 4 * bytes).replace(INVISIBLE, " ")
    .replace(MARKUP, (mark) => mark === "[" ? "(" : "<﹤＜".includes(mark) ? "‹" : "›").trim();
  if (3 * clean.length <= bytes || byteLength(clean) <= bytes) return clean;
  return `${clean.slice(0, new TextEncoder().encodeInto(clean, new Uint8Array(bytes - 3)).read)}…`;
}

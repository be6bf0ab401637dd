/** The most items, nested or side by side, in a value that is parsed. This bounds memory. */
const MAX_ITEMS = 4_000_000;

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/**
 * Yields each JSON object or array in `text` with its offset, whatever stands between them.
 * A failed parse is slow, so each one spends one of `budget.misses`, and at 0 the search ends.
 */
export function* jsonValues(
  text: string,
  budget: { misses: number },
): Generator<{ value: unknown; start: number }> {
  const opener = /[[{]/g;
  if (text.length <= MAX_ITEMS && /^[[{]/.test(text)) {
    const value = parse(text);
    if (value) return yield { value, start: 0 };
  }
  while (budget.misses > 0 && opener.test(text)) {
    const start = opener.lastIndex - 1;
    const { end, closed } = scan(text, start);
    const value = closed && parse(text.slice(start, end));
    if (value) yield { value, start };
    else budget.misses--;
    opener.lastIndex = end;
  }
}

function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Finds where the bracket at `start` closes, or where the text shows itself not to be JSON. */
function scan(text: string, start: number): { end: number; closed: boolean } {
  const mark = /[^\s\d:.+Eaeflnrstu-]/g;
  // A bounded step through a string, so that the pattern's stack stays small.
  const inString = /(?:[^"\\\n]+|\\.){0,1000}/y;
  let depth = 0;
  let items = 0;
  for (mark.lastIndex = start; mark.test(text);) {
    let at = mark.lastIndex;
    const char = text[at - 1];
    if (char === '"') {
      while (text[at] !== '"') {
        inString.lastIndex = at;
        inString.test(text);
        if (inString.lastIndex === at) return { end: at, closed: false };
        at = inString.lastIndex;
      }
      mark.lastIndex = at + 1;
    } else if (char === "}" || char === "]") {
      if (--depth === 0) return { end: at, closed: true };
    } else {
      if (char === "{" || char === "[") depth++;
      else if (char !== ",") return { end: at, closed: false };
      if (++items > MAX_ITEMS) break;
    }
  }
  return { end: text.length, closed: false };
}

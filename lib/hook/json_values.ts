/** The most objects and arrays, nested or side by side, in a parsed value. This bounds memory. */
const MAX_CONTAINERS = 4_000_000;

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
  if (text.length <= MAX_CONTAINERS && /^[[{]/.test(text)) {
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

// Each step is bounded, so that the pattern engine's stack stays small.
const BETWEEN_BRACKETS = /(?:"[^"\\\n]*(?:\\.[^"\\\n]*){0,99}"|[\s\d:,.+Eaeflnrstu-]+){0,99}/y;
const INSIDE_STRING = /(?:[^"\\\n]+|\\.){0,999}/y;

/** Finds where the bracket at `start` closes, or where the text shows itself not to be JSON. */
function scan(text: string, start: number): { end: number; closed: boolean } {
  let at = start;
  const pass = (pattern: RegExp): boolean => {
    const from = pattern.lastIndex = at;
    pattern.test(text);
    at = pattern.lastIndex;
    return at > from;
  };
  for (let depth = 0, containers = 0;;) {
    const char = text[at];
    if (char === "{" || char === "[") {
      if (++containers > MAX_CONTAINERS) return { end: text.length, closed: false };
      depth++;
      at++;
    } else if (char === "}" || char === "]") {
      at++;
      if (--depth === 0) return { end: at, closed: true };
    } else if (!pass(BETWEEN_BRACKETS)) {
      if (char !== '"') return { end: at, closed: false };
      // A string with too many escapes for one step, or one that never ends.
      for (at++; pass(INSIDE_STRING););
      if (text[at] !== '"') return { end: at, closed: false };
      at++;
    }
  }
}

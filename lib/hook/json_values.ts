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
  for (let first = true; budget.misses > 0 && opener.test(text); first = false) {
    const start = opener.lastIndex - 1;
    // The bulk is nearly always the first value, and the engine finds its end faster than `scan`.
    const isQuick = first && text.length <= MAX_CONTAINERS;
    const { value, end } = isQuick && parse(text, start, text.length) || scan(text, start);
    if (!value || isQuick && end < text.length) budget.misses--;
    if (value) yield { value, start };
    opener.lastIndex = end;
  }
}

/** A stretch of text up to `end`, and its value if it is JSON. */
interface Span {
  value?: unknown;
  end: number;
}

/** The JSON value at `start`, which may end before `end`. */
function parse(text: string, start: number, end: number): Span | undefined {
  try {
    return { value: JSON.parse(text.slice(start, end)), end };
  } catch (error) {
    const length = /^Unexpected .* after JSON at position (\d+)/.exec((error as Error).message)
      ?.[1];
    return length && start + Number(length) < end
      ? parse(text, start, start + Number(length))
      : undefined;
  }
}

// Each step is bounded, so that the pattern engine's stack stays small.
const BETWEEN_BRACKETS = /(?:"[^"\\\n]*(?:\\.[^"\\\n]*){0,99}"|[\s\d:,.+Eaeflnrstu-]+){0,99}/y;
const INSIDE_STRING = /(?:[^"\\\n]+|\\.){0,999}/y;

/** Reads up to where the bracket at `start` closes, or where the text shows itself not to be JSON. */
function scan(text: string, start: number): Span {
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
      if (++containers > MAX_CONTAINERS) return { end: text.length };
      depth++;
      at++;
    } else if (char === "}" || char === "]") {
      at++;
      if (--depth === 0) return parse(text, start, at) ?? { end: at };
    } else if (!pass(BETWEEN_BRACKETS)) {
      if (char !== '"') return { end: at };
      // A string with too many escapes for one step, or one that never ends.
      for (at++; pass(INSIDE_STRING););
      if (text[at] !== '"') return { end: at };
      at++;
    }
  }
}

/** The most objects and arrays, nested or side by side, in a parsed value. This bounds memory. */
const MAX_CONTAINERS = 4_000_000;
/** What a false start costs at the least, in characters: a failed parse is slow. */
const MISS = 20_000;

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** The characters that one payload's false starts may still read. This bounds time. */
export function newBudget(): { left: number } {
  return { left: 10_000 * MISS };
}

// Where the first value most likely ends: at the end, or before the short blocks that follow.
const LIKELY_END = /[}\]](?=\{"|\n+[^\s}\]]|\s*$)/g;

/** Yields each JSON object or array in `text` with its offset, whatever stands between them. */
export function* jsonValues(
  text: string,
  budget: { left: number },
): Generator<{ value: unknown; start: number }> {
  const opener = /[[{]/g;
  for (let first = true; budget.left > 0 && opener.test(text); first = false) {
    const start = opener.lastIndex - 1;
    const read = (end: number): unknown => {
      const value = parse(text.slice(start, end));
      if (value) opener.lastIndex = end;
      else budget.left -= Math.max(end - start, MISS);
      return value;
    };
    // The bulk is nearly always the first value, and a good guess is cheaper than a scan.
    LIKELY_END.lastIndex = Math.max(start, text.length - 4096);
    const canGuess = first && text.length <= MAX_CONTAINERS && LIKELY_END.test(text);
    let value = canGuess && read(LIKELY_END.lastIndex);
    if (!value) {
      const end = scan(text, start);
      if (end === undefined) return;
      value = read(end);
    }
    // After a false start, the search goes on inside it: prose can open a value and never close it.
    if (value) yield { value, start };
  }
}

/** The object that `text` starts with. What is inside a broken one is not looked at. */
export function leadingObject(text: string): Record<string, unknown> | undefined {
  const start = text.search(/\S/);
  if (text[start] !== "{") return;
  const value = text.length <= MAX_CONTAINERS && parse(text) ||
    parse(text.slice(start, scan(text, start) ?? start));
  return isRecord(value) ? value : undefined;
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

/**
 * Where the bracket at `start` closes, or where the text shows itself not to be JSON. Undefined
 * past `MAX_CONTAINERS`.
 */
function scan(text: string, start: number): number | undefined {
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
      if (++containers > MAX_CONTAINERS) return;
      depth++;
      at++;
    } else if (char === "}" || char === "]") {
      at++;
      if (--depth === 0) return at;
    } else if (!pass(BETWEEN_BRACKETS)) {
      if (char !== '"') return at;
      // A string with too many escapes for one step, or one that never ends.
      for (at++; pass(INSIDE_STRING););
      if (text[at] !== '"') return at;
      at++;
    }
  }
}

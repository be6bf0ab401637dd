/** The most objects and arrays, nested or side by side, in a parsed value. This bounds memory. */
const MAX_CONTAINERS = 4_000_000;
/** What a false start costs at the least, in characters: a failed parse is slow. */
const MISS = 2000;

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** One payload's false starts: their number, and the characters that they may still read. */
export function newBudget(): { misses: number; left: number } {
  return { misses: 0, left: 10_000 * MISS };
}

// Where the first value most likely ends: at the end, or before the short blocks that follow.
const LIKELY_END = /[}\]](?=\{"|\n+[^\s}\]]|\s*$)/g;

/** Yields each JSON object or array in `text` with its offset, whatever stands between them. */
export function* jsonValues(
  text: string,
  budget: ReturnType<typeof newBudget>,
): Generator<{ value: unknown; start: number }> {
  const opener = /[[{]/g;
  /** Brackets that an earlier scan left open, the last first. A scan from one would end as that did. */
  let unclosed: number[] = [];
  let spare = 3 * text.length;
  for (let first = true; budget.left > 0 && opener.test(text); first = false) {
    const start = opener.lastIndex - 1;
    while (unclosed.at(-1)! < start) unclosed.pop();
    if (unclosed.at(-1) === start) continue;

    // The bulk is nearly always the first value, and a good guess is cheaper than a scan.
    LIKELY_END.lastIndex = Math.max(start, text.length - 4096);
    let end = first && text.length <= MAX_CONTAINERS && LIKELY_END.test(text)
      ? LIKELY_END.lastIndex
      : 0;
    let value = end && parse(text.slice(start, end));
    if (!value) {
      const span = scan(text, start);
      if (!span) return;
      end = span.end;
      if (span.open.length === 0) value = parse(text.slice(start, end));
      else if (unclosed.length === 0) unclosed = span.open.reverse();
    }
    if (value) {
      opener.lastIndex = end;
      yield { value, start };
    } else {
      // The search goes on inside a false start: prose can open a value and never close it.
      budget.misses++;
      budget.left -= MISS + ((spare -= end - start) < 0 ? end - start : 0);
    }
  }
}

/** The object that `text` starts with. What is inside a broken one is not looked at. */
export function leadingObject(text: string): Record<string, unknown> | undefined {
  const start = text.search(/\S/);
  if (text[start] !== "{") return;
  const value = text.length <= MAX_CONTAINERS && parse(text) ||
    parse(text.slice(start, scan(text, start)?.end ?? start));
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
 * Reads up to where the bracket at `start` closes, or where the text shows itself not to be JSON
 * with brackets still `open`. Undefined past `MAX_CONTAINERS`.
 */
function scan(text: string, start: number): { end: number; open: number[] } | undefined {
  const open: number[] = [];
  let at = start;
  const pass = (pattern: RegExp): boolean => {
    const from = pattern.lastIndex = at;
    pattern.test(text);
    at = pattern.lastIndex;
    return at > from;
  };
  for (let containers = 0;;) {
    const char = text[at];
    if (char === "{" || char === "[") {
      if (++containers > MAX_CONTAINERS) return;
      open.push(at++);
    } else if (char === "}" || char === "]") {
      at++;
      open.pop();
      if (open.length === 0) return { end: at, open };
    } else if (!pass(BETWEEN_BRACKETS)) {
      if (char !== '"') return { end: at, open };
      // A string with too many escapes for one step, or one that never ends.
      for (at++; pass(INSIDE_STRING););
      if (text[at] !== '"') return { end: at, open };
      at++;
    }
  }
}

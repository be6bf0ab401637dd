// Other programs' keys are ignored. But one of ours that is misspelt or misplaced would be an
// opt-out that does nothing, so it is an error.
import { CLIENTS } from "../clients/declarations.ts";
import { asFlag, KEYS } from "./schema.ts";
import { distance } from "./suggest.ts";

const MAX_TYPOS = 3;

/** What is wrong with the first key that was plainly meant for us and would be ignored. */
export function findStray(config: Record<string, unknown>): string | undefined {
  for (const [key, value] of Object.entries(config)) {
    if (KEYS.includes(key)) continue;
    const fault = misspelt(key) ?? unknownOptOut(key, value) ?? unindentedClient(key, value);
    if (fault) return fault;
  }
  return misplaced(config);
}

function misspelt(key: string): string | undefined {
  const ours = meantAs(key);
  if (!ours) return undefined;
  // What follows a colon or an equals sign is a value, which is never shown.
  const [name, inner] = key.split(/[:=]/)[0].split(".");
  if (!inner) return `has the key ${JSON.stringify(name)}; spell it ${ours}`;
  return `has the key ${JSON.stringify(`${name}.${inner}`)}; spell it ${ours}, ` +
    `with "${inner}: …" indented on the next line`;
}

/** Another key with our prefix may be a later release's, unless it reads as an opt-out. */
function unknownOptOut(key: string, value: unknown): string | undefined {
  const ending = /^write.?findings(\w{0,30})$/i.exec(key)?.[1];
  if (ending === undefined) return undefined;
  const isOptOut = asFlag(value) === false || /^$|disable|hook|client/.test(ending);
  return isOptOut ? `has the key "${key}", which is none of ${KEYS.join(", ")}` : undefined;
}

function unindentedClient(key: string, value: unknown): string | undefined {
  const isClient = CLIENTS.some(({ id }) => id === key.toLowerCase());
  if (!isClient || asFlag(value) === undefined) return undefined;
  return `has ${key} at the start of a line; indent it under write_findings_clients`;
}

function misplaced(config: Record<string, unknown>): string | undefined {
  // A set is walked as it grows, and holds only once what aliases repeat.
  const inner = new Set(Object.values(config));
  for (const value of inner) {
    if (typeof value !== "object" || value === null || value === config) continue;
    for (const [key, item] of Object.entries(value)) {
      const ours = meantAs(key);
      const isMergedToTop = ours !== undefined && config[ours] === item;
      if (ours && !isMergedToTop) {
        return `has ${ours} under another key; it has to start its line, with no indentation`;
      }
      inner.add(item);
    }
  }
}

/** The key of ours that `key` is, or is plainly meant to be. */
function meantAs(key: string): string | undefined {
  // What follows a dot, a colon or an equals sign may be a value, or a level further down.
  const spellings = [key, key.split(/[.:=]/)[0]].map(letters)
    .filter(({ length }) => length > "writefindings".length && length < 25);
  const typos = (ours: string): number =>
    Math.min(...spellings.map((spelling) => distance(spelling, letters(ours))));
  return KEYS.filter((ours) => typos(ours) <= MAX_TYPOS).sort((a, b) => typos(a) - typos(b)).at(0);
}

function letters(text: string): string {
  return text.toLowerCase().replace(/[^a-z]/g, "");
}

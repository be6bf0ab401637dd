import { diffChars } from "diff";
import { ABSENT, CLIENTS } from "../clients/declarations.ts";

/** The characters to add and to remove that make one word the other. */
export function distance(a: string, b: string): number {
  return diffChars(a, b).reduce(
    (sum, part) => sum + (part.added || part.removed ? part.count : 0),
    0,
  );
}

function nearest(typed: string, choices: string[]): string | undefined {
  const word = typed.toLowerCase().slice(0, 40);
  const [best] = choices.toSorted((a, b) => distance(word, a) - distance(word, b));
  return distance(word, best) <= (word.length + best.length) / 3 ? best : undefined;
}

/** A sentence that names the choice nearest to a mistyped word or, if none is near, all of them. */
export function didYouMean(typed: string, choices: string[]): string {
  const best = nearest(typed, choices);
  return best ? `Did you mean "${best}"?` : `Choose from: ${choices.join(", ")}.`;
}

/** Why `typed` is not the id of a client that is served. */
export function noSuchClient(typed: string): string {
  const ids = CLIENTS.map(({ id }) => id);
  const meant = nearest(typed, [...ids, ...ABSENT.map(({ id }) => id)]);
  const absent = ABSENT.find(({ id }) => id === meant);
  const hint = absent ? `${absent.name} is not served: ${absent.reason}.` : didYouMean(typed, ids);
  return `no client ${JSON.stringify(typed.slice(0, 40))}. ${hint}`;
}

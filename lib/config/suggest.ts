// What a mistyped name was meant to be.
import { diffChars } from "diff";
import { ABSENT, CLIENTS } from "../clients/declarations.ts";

/** The characters to add and to remove that make one word the other. */
export function distance(a: string, b: string): number {
  const changes = diffChars(a, b).filter(({ added, removed }) => added || removed);
  return changes.reduce((sum, { count }) => sum + count, 0);
}

function nearest(typed: string, choices: string[]): string | undefined {
  const word = typed.toLowerCase();
  const [best] = choices.toSorted((a, b) => distance(word, a) - distance(word, b));
  return distance(word, best) <= (word.length + best.length) / 3 ? best : undefined;
}

/** Why `name` is not the id of a client that is served. */
export function noSuchClient(name: string): string {
  const typed = name.slice(0, 40);
  const ids = CLIENTS.map(({ id }) => id);
  const meant = nearest(typed, [...ids, ...ABSENT.map(({ id }) => id)]);
  const absent = ABSENT.find(({ id }) => id === meant);
  const start = `no client ${JSON.stringify(typed)}.`;
  if (absent) return `${start} ${absent.name} is not served: ${absent.reason}.`;
  return meant ? `${start} Did you mean "${meant}"?` : `${start} Choose from: ${ids.join(", ")}.`;
}

import { diffChars } from "diff";

/** A sentence that names the choice nearest to a mistyped word or, if none is near, all of them. */
export function didYouMean(typed: string, choices: string[]): string {
  const word = typed.toLowerCase().slice(0, 40);
  const distance = (choice: string): number =>
    diffChars(word, choice).reduce(
      (sum, part) => sum + (part.added || part.removed ? part.count : 0),
      0,
    );
  const [nearest] = choices.toSorted((a, b) => distance(a) - distance(b));
  const isNear = distance(nearest) <= (word.length + nearest.length) / 3;
  return isNear ? `Did you mean "${nearest}"?` : `Choose from: ${choices.join(", ")}.`;
}

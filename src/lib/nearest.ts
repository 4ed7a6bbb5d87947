import { distance } from "fastest-levenshtein";

/** The known word closest to `word`, ignoring case, if it is within `mostEdits`. */
export function nearest(
  word: string,
  known: Iterable<string>,
  mostEdits = Math.max(2, word.length / 3),
): string | undefined {
  const [best] = [...known]
    .map((candidate) => ({
      candidate,
      edits: distance(word.slice(0, 200).toLowerCase(), candidate.toLowerCase()),
    }))
    .sort((a, b) => a.edits - b.edits);
  return best && best.edits <= mostEdits ? best.candidate : undefined;
}

/** A sentence to append to an error, or nothing. */
export function didYouMean(word: string, known: Iterable<string>): string {
  const guess = nearest(word, known);
  return guess ? ` Did you mean "${guess}"?` : "";
}

import { type Phrase, phrase } from "./phrase.ts";

/** Several people as one phrase, in which the reader is "you". */
export function listOfPeople(people: string[]): Phrase {
  const [first = "", ...others] = [...new Set(people)].map((person) => phrase("person", person));
  return others.reduce(
    (list, next, at) => phrase(at === others.length - 1 ? "lastPerson" : "nextPerson", list, next),
    first,
  );
}

// Works out which stored person each entry under `people` is. Pure.
//
// A person is the member of a chat, so their chat ID identifies them, and their key is only what they are called.
// Where no stored person has an entry's chat ID, the key decides, but only while it has stayed in the file.

import { chatIdOf, type Person } from "../config/config.ts";
import { groupsByKey } from "../lib/collections.ts";
import type { PersonRow } from "../store/tables/index.ts";

type Known = Pick<PersonRow, "id" | "chatId" | "leftAt">;

/** By key in the file. A newcomer has no entry, and a stored person who is nobody's match has left. */
export function whoIsWho<Row extends Known>(listed: Person[], known: Row[]): Map<string, Row> {
  const isPresent = (row: Row): boolean => row.leftAt === null;
  const hasKey = (row: Row, person: Person): boolean => row.id === person.id;
  const hasChatId = (row: Row, person: Person): boolean =>
    row.chatId !== null && row.chatId === chatIdOf(person);

  const surestFirst: ((row: Row, person: Person) => boolean)[] = [
    // Unchanged, or back after being left out.
    (row, person) => hasKey(row, person) && hasChatId(row, person),
    // Renamed.
    (row, person) => isPresent(row) && hasChatId(row, person),
    // On the local page until now.
    (row, person) => isPresent(row) && hasKey(row, person) && row.chatId === null,
    // Back under another key.
    hasChatId,
    // Their chat ID has changed.
    (row, person) => isPresent(row) && hasKey(row, person),
    // Back on the local page, where the key is all that there is to know them by.
    (row, person) => hasKey(row, person) && row.chatId === null && chatIdOf(person) === null,
  ];
  const matches = new Map<string, Row>();
  const unmatched = new Set(known);
  const byKey = groupsByKey(known, ({ id }) => id);
  const byChatId = groupsByKey(
    known.filter(({ chatId }) => chatId !== null),
    ({ chatId }) => chatId ?? "",
  );
  for (const isSame of surestFirst) {
    for (const person of listed.filter(({ id }) => !matches.has(id))) {
      const candidates = [...(byChatId.get(chatIdOf(person) ?? "") ?? []), ...(byKey.get(person.id) ?? [])];
      const row = candidates.find((each) => unmatched.has(each) && isSame(each, person));
      if (!row) continue;
      unmatched.delete(row);
      matches.set(person.id, row);
    }
  }
  return matches;
}

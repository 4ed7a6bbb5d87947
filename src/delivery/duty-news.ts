// News of a shift rides on its reader's next ping, urgent message or digest. A digest gives it a section, and the
// other two open with it.

import type { Block } from "../cards/seam/card.ts";
import { readerHasAccess } from "../inbox/people.ts";
import type { Db } from "../store/store.ts";
import { type MessageRow, sayStored } from "../store/tables/index.ts";
import type { Words } from "../words/phrase.ts";
import type { Composed } from "./composed.ts";

/** The smallest card has to have room for them. Any more are left to the digest. */
const MOST_LINES = 3;

export async function withDutyNews(
  db: Db,
  message: MessageRow,
  composed: Composed,
  words: Words,
): Promise<Composed> {
  if (message.kind !== "ping" && message.kind !== "urgent") return composed;
  const notices = await db
    .selectFrom("notices")
    .selectAll()
    .where("digestId", "=", message.id)
    .where("kind", "=", "duty")
    .orderBy("subject")
    .limit(MOST_LINES)
    .execute();
  if (notices.length === 0 || !(await readerHasAccess(db, message.id))) return composed;
  const lines = notices.map(
    ({ cause }): Block => ({ kind: "text", spans: [{ text: sayStored(cause, words) }] }),
  );
  return {
    build(room) {
      const card = composed.build(room);
      return { ...card, blocks: [...lines, ...card.blocks] };
    },
    shownIn(room) {
      const shown = composed.shownIn?.(room) ?? { letters: [], notices: [] };
      return {
        ...shown,
        notices: [...shown.notices, ...notices.map((notice) => ({ ...notice, about: null }))],
      };
    },
  };
}

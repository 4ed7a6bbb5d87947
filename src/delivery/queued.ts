// What the courier reads of each message in the outbox, which is just enough to put it in its place.

import { sql } from "kysely";
import { outstandingMessages } from "../store/outbox.ts";
import type { Db } from "../store/store.ts";
import type { Flag } from "../store/tables/columns.ts";
import type { MessageRow } from "../store/tables/index.ts";

const COLUMNS = ["id", "seq", "person", "kind", "state", "platform", "failures", "notBefore"] as const;

export interface Queued extends Pick<MessageRow, (typeof COLUMNS)[number]> {
  /**
   * It is a digest, and its person has been asked to decide something since it was queued. Nobody is pinged while their
   * digest is due, so the digest is that Action's card.
   */
  hasNewAction: Flag;
}

const HAS_NEW_ACTION = sql<Flag>`case when kind = 'digest' and exists (
  select 1 from recipients
  where recipients.person = messages.person and waiting = 1 and quiet = 0 and "toldAt" is null
    and since >= messages."createdAt"
) then 1 else 0 end`;

export function queuedMessages(db: Db) {
  return outstandingMessages(db).select([...COLUMNS, HAS_NEW_ACTION.as("hasNewAction")]);
}

// Which Actions a Review goes through, and in what order.

import type { Db } from "../store/store.ts";
import { MOST_PRESSING } from "./views.ts";

/**
 * The ids of the waiting Actions that a person may decide: those of a message in its order, or with no `messageId`
 * their pending list. `at` keeps its place among them even if it has closed, so that a Review can go on from there.
 */
export async function reviewOrder(db: Db, person: string, messageId: string, at = ""): Promise<string[]> {
  const theirs = db
    .selectFrom("recipients")
    .select("actionId")
    .where("person", "=", person)
    .where("waiting", "=", 1);
  const actions = db
    .selectFrom("actions")
    .select("actions.id")
    .where(({ and, eb, or }) =>
      or([eb("actions.id", "=", at), and([eb("status", "=", "waiting"), eb("actions.id", "in", theirs)])]),
    );
  const ordered = messageId
    ? actions
        .innerJoin("messageActions", "actionId", "actions.id")
        .where("messageId", "=", messageId)
        .orderBy("messageActions.position")
    : actions.orderBy(MOST_PRESSING);
  return (await ordered.execute()).map(({ id }) => id);
}

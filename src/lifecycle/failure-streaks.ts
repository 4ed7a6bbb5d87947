// Counts failures in a row, so that their end can be reported once.

import { addNotice } from "../inbox/notices.ts";
import { dutyOfTrigger, lastingOwnerOf } from "../runs/trigger-terms.ts";
import type { Tx } from "../store/store.ts";
import type { RunRow } from "../store/tables/index.ts";
import { phrase } from "../words/phrase.ts";

type Work = Pick<RunRow, "skill" | "trigger" | "owner">;

async function keyOf({ db }: Tx, work: Work): Promise<string> {
  return JSON.stringify([work.skill, work.trigger, await lastingOwnerOf(db, work)]);
}

export async function noteFailure(tx: Tx, work: Work): Promise<void> {
  await tx.db
    .insertInto("failureStreaks")
    .values({ key: await keyOf(tx, work), times: 1 })
    .onConflict((row) =>
      row.column("key").doUpdateSet((eb) => ({ times: eb("failureStreaks.times", "+", 1) })),
    )
    .execute();
}

export async function noteSuccess(tx: Tx, work: Work): Promise<void> {
  const streak = await tx.db
    .deleteFrom("failureStreaks")
    .where("key", "=", await keyOf(tx, work))
    .returning("times")
    .executeTakeFirst();
  // After one failure of a run started by hand, the person has seen the recovery and needs no notice.
  if (!streak || (work.trigger === null && streak.times < 2)) return;
  await addNotice(
    tx,
    {
      person: (await dutyOfTrigger(tx.db, work.trigger))?.person ?? work.owner,
      kind: "recovered",
      subject: work.trigger ?? work.skill,
      cause: phrase("worksAgain"),
    },
    streak.times,
  );
}

// An urgent run with no Action goes up the chain until someone is seen to have it in hand.
import { recordEvent } from "../store/events.ts";
import { refreshMessage } from "../store/outbox.ts";
import type { Db, Tx } from "../store/store.ts";
import type { RunRow } from "../store/tables/index.ts";

export type Raised = Pick<RunRow, "id" | "owner" | "trigger" | "escalating" | "takenBy">;

/** The runs whose letter or event a message carries. */
export function runsRaisedIn(db: Db, messageId: string): Promise<Raised[]> {
  const from = (table: "letters" | "notices") =>
    db.selectFrom(table).select("runId").where("digestId", "=", messageId);
  return db
    .selectFrom("runs")
    .select(["id", "owner", "trigger", "escalating", "takenBy"])
    .where("id", "in", from("notices").union(from("letters")))
    .execute();
}

/** Who has been sent a run's letter or event, and in which message if it has gone. */
export function copiesOf(db: Db, runId: string): Promise<{ person: string; digestId: string | null }[]> {
  const from = (table: "letters" | "notices") =>
    db.selectFrom(table).select(["person", "digestId"]).where("runId", "=", runId);
  return from("letters").union(from("notices")).execute();
}

/** Nobody further need hear of it. `takenBy` is whoever has said so, and is shown on every copy. */
export async function stopEscalating(tx: Tx, runId: string, takenBy?: string): Promise<void> {
  const { numUpdatedRows } = await tx.db
    .updateTable("runs")
    .set({ escalating: 0, ...(takenBy && { takenBy }) })
    .where((eb) => eb.and({ id: runId, escalating: 1 }))
    .executeTakeFirstOrThrow();
  if (numUpdatedRows === 0n) return;
  if (takenBy) await recordEvent(tx, "run.taken", { runId, person: takenBy });
  for (const { digestId } of await copiesOf(tx.db, runId)) if (digestId) await refreshMessage(tx, digestId);
}

/** Whoever answered an earlier Action has not heard of a failure that followed it. */
export async function escalateAgain(tx: Tx, { id, origin }: RunRow): Promise<void> {
  if (origin === "delegate") return;
  await tx.db
    .updateTable("runs")
    .set({ escalating: 1, escalatedAt: tx.now })
    .where((eb) => eb.and({ id, escalating: 0 }))
    .where("takenBy", "is", null)
    .execute();
}

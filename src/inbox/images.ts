// The pictures in tools' results. A model sees those of its latest turn, and a run keeps no others.
import type { Db, Tx } from "../store/store.ts";
import { canBeShown, type Image, MOST_IMAGES } from "../tools/tool.ts";
import type { CallKey } from "./ledger.ts";

export async function keepImages(tx: Tx, { runId, step, position }: CallKey, images: Image[]): Promise<void> {
  const rows = images
    .filter(canBeShown)
    .slice(0, MOST_IMAGES)
    .map(({ mimeType, base64 }, place) => ({ runId, step, position, place, mimeType, base64 }));
  if (rows.length === 0) return;
  await tx.db.deleteFrom("images").where("runId", "=", runId).where("step", "<", step).execute();
  await tx.db.insertInto("images").values(rows).execute();
}

export async function imagesOfTurn(
  db: Db,
  turn: { runId: string; step: number } | undefined,
): Promise<Image[]> {
  if (!turn) return [];
  return db
    .selectFrom("images")
    .select(["mimeType", "base64"])
    .where("runId", "=", turn.runId)
    .where("step", "=", turn.step)
    .orderBy("position")
    .orderBy("place")
    .limit(MOST_IMAGES)
    .execute();
}

// Stores the images in tools' results. A model is shown only the images from its latest turn, so older images
// are deleted when new ones arrive.
import { prepared } from "../store/prepared.ts";
import type { Db, Tx } from "../store/store.ts";
import type { RunRow } from "../store/tables/index.ts";
import { canBeShown, type Image, MAX_IMAGES } from "../tools/tool.ts";
import type { CallKey } from "./ledger.ts";

export async function keepImages(
  tx: Tx,
  { source }: RunRow,
  { runId, step, position }: CallKey,
  images: Image[],
): Promise<void> {
  const rows = images
    .filter(canBeShown)
    .slice(0, MAX_IMAGES)
    .map(({ mimeType, base64 }, place) => ({ runId, step, position, place, mimeType, base64 }));
  if (rows.length === 0) return;
  // A client may fetch its results in any order.
  if (source !== "client")
    await tx.db.deleteFrom("images").where("runId", "=", runId).where("step", "<", step).execute();
  await tx.db.insertInto("images").values(rows).execute();
}

type TurnKey = { runId: string; step: number };

const imagesIn = prepared((db, { runId, step }: TurnKey) =>
  db
    .selectFrom("images")
    .select(["mimeType", "base64"])
    .where("runId", "=", runId)
    .where("step", "=", step)
    .orderBy("position")
    .orderBy("place")
    .limit(MAX_IMAGES),
);

export async function imagesOfTurn(db: Db, turn: TurnKey | undefined): Promise<Image[]> {
  return turn ? imagesIn(db, turn) : [];
}

import type { CurrentConfig } from "../config/config.ts";
import type { Log } from "../lib/log.ts";
import { replan } from "../store/outbox.ts";
import type { Store } from "../store/store.ts";
import { phrase, say } from "../words/phrase.ts";
import { addNotice } from "./notices.ts";

/** Says so. After a jump back, whatever was to be tried again soon must not wait for the old time to come round. */
export async function noteJump(
  { store, config, log }: { store: Store; config: CurrentConfig; log: Log },
  byMs: number,
): Promise<void> {
  const cause = byMs > 0 ? phrase("clockJumpedOn", byMs) : phrase("clockJumpedBack", -byMs);
  log.warn(say(cause));
  await store
    .write(async (tx) => {
      await addNotice(tx, { person: config().admin.id, kind: "service", subject: "clock", cause });
      if (byMs > 0) return;
      await tx.db.updateTable("runs").set({ notBefore: 0 }).where("status", "=", "queued").execute();
      for (const table of ["messages", "parcels"] as const)
        await tx.db.updateTable(table).set({ notBefore: 0 }).where("notBefore", ">", tx.now).execute();
      await replan(tx);
    })
    .catch((err) => log.error({ err }, "The jump could not be noted"));
}

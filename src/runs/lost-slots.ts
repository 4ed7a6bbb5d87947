// The slots of a schedule that started no run. They are kept with its latest run, where the next one finds them.

import type { Tx } from "../store/store.ts";
import { fromJson, type LostSlots, toJson } from "../store/tables/index.ts";
import { amendRun } from "./amend.ts";

const MOST_TIMES = 10;

export async function noteLostSlots(tx: Tx, trigger: string, lost: Partial<LostSlots>): Promise<void> {
  const latest = await tx.db
    .selectFrom("runs")
    .select(["id", "lostSlots"])
    .where((eb) => eb.and({ trigger, source: "schedule" }))
    .orderBy("seq", "desc")
    .limit(1)
    .executeTakeFirst();
  if (!latest) return;
  const lostSlots = toJson(addUp([latest.lostSlots ? fromJson(latest.lostSlots) : {}, lost]));
  await amendRun(tx, latest.id, { lostSlots });
}

export function addUp(all: Partial<LostSlots>[]): LostSlots {
  const times = all.flatMap(({ lastSkipped = [] }) => lastSkipped);
  return {
    skipped: all.reduce((sum, { skipped = 0 }) => sum + skipped, 0),
    lastSkipped: times.sort((a, b) => a - b).slice(-MOST_TIMES),
    missed: all.reduce((sum, { missed = 0 }) => sum + missed, 0),
  };
}

// What the store knows of rotas: who is on duty, and who has taken which shift.

import { type Config, findPerson } from "../config/config.ts";
import type { Rota } from "../config/teams.ts";
import type { Shift, Staffing } from "../policy/shifts.ts";
import type { Db, Tx } from "../store/store.ts";
import type { DutyRow, TakenShiftRow } from "../store/tables/index.ts";

/** A rota as one person sees it. */
export interface RotaView {
  name: string;
  isMember: boolean;
  /** The present shift, and then the coming ones. */
  shifts: Shift[];
  /** Present if the person on duty is away. */
  away: { substitute: string | undefined } | undefined;
}

export function storedDuties(db: Db): Promise<DutyRow[]> {
  return db.selectFrom("duties").selectAll().orderBy("rota").execute();
}

export async function storeDuty({ db }: Tx, row: DutyRow): Promise<void> {
  await db
    .insertInto("duties")
    .values(row)
    .onConflict((same) => same.column("rota").doUpdateSet(row))
    .execute();
}

export async function staffingOf(db: Db, config: Config, rota: string): Promise<Staffing> {
  const taken = await db.selectFrom("takenShifts").selectAll().where("rota", "=", rota).execute();
  return {
    isPresent: (person) => !!findPerson(config, person),
    taken: new Map(taken.map(({ startsAt, person }) => [startsAt, person])),
  };
}

/** With no `person`, the shift goes back to whoever's turn it is. */
export async function setTaker(
  { db }: Tx,
  shift: Omit<TakenShiftRow, "person">,
  person: string | null,
): Promise<void> {
  await db
    .deleteFrom("takenShifts")
    .where((eb) => eb.and(shift))
    .execute();
  if (person === null) return;
  await db
    .insertInto("takenShifts")
    .values({ ...shift, person })
    .execute();
}

export function timingOf({ every, from, timezone }: Rota): string {
  return `${every} ${from} ${timezone}`;
}

/** Forgets the rotas that have left the file. One that has only been renamed keeps its duty and its taken shifts. */
export async function forgetRemovedRotas({ db }: Tx, { rotas }: Config): Promise<void> {
  const stored = await storedDuties(db);
  const removed = stored.filter(({ rota }) => !rotas.has(rota));
  const added = [...rotas].filter(([name]) => !stored.some(({ rota }) => rota === name));
  for (const gone of removed) {
    const [successor, rival] = added.filter(([, rota]) => timingOf(rota) === gone.timing);
    const isRenamed =
      successor && !rival && removed.filter(({ timing }) => timing === gone.timing).length === 1;
    for (const table of ["duties", "takenShifts"] as const) {
      if (isRenamed)
        await db.updateTable(table).set({ rota: successor[0] }).where("rota", "=", gone.rota).execute();
      else await db.deleteFrom(table).where("rota", "=", gone.rota).execute();
    }
  }
}

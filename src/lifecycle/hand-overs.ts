// Hands each rota over to whoever's shift it now is.
//
// The store says who is on duty, and only this file changes that. So a hand-over happens once, whichever replica
// notices it first, and after downtime or a jump of the clock it goes straight to the right person.

import { type Config, findPerson } from "../config/config.ts";
import type { Rota } from "../config/teams.ts";
import { forgetRemovedRotas, staffingOf, storeDuty, storedDuties, timingOf } from "../inbox/duties.ts";
import { rerouteAll } from "../inbox/recipients.ts";
import { earliest, SMALLEST_JUMP } from "../lib/clock.ts";
import { type Shift, shiftAt } from "../policy/shifts.ts";
import { audit } from "../runs/audit.ts";
import type { Db, Tx } from "../store/store.ts";
import type { DutyRow } from "../store/tables/index.ts";

export interface HandOver {
  rota: string;
  from: string;
  to: string;
  until: number;
}

/** Returns the hand-overs that it made. */
export async function handOverRotas(tx: Tx, config: Config): Promise<HandOver[]> {
  await forgetRemovedRotas(tx, config);
  const stored = await storedDuties(tx.db);
  const made: HandOver[] = [];
  for (const [name, rota] of config.rotas) {
    const before = stored.find((duty) => duty.rota === name);
    const shift = await presentShift(tx.db, config, name, rota, tx.now);
    const person = shift.person ?? leaverOnDuty(config, rota, before);
    const duty = { rota: name, person, since: tx.now, timing: timingOf(rota) };
    if (before?.person === person) {
      if (before.timing !== duty.timing) await storeDuty(tx, { ...duty, since: before.since });
      continue;
    }
    await storeDuty(tx, duty);
    await rerouteAll(tx);
    if (!before || shift.person === null) continue;
    await audit(tx, "access", { detail: `${person} is on duty in @${name}, after ${before.person}.` });
    made.push({ rota: name, from: before.person, to: person, until: shift.endsAt });
  }
  return made;
}

export async function presentShift(
  db: Db,
  config: Config,
  name: string,
  rota: Rota,
  now: number,
): Promise<Shift> {
  const { since = now } = (await storedDuties(db)).find((duty) => duty.rota === name) ?? {};
  // A replica whose clock is a little behind must not hand back what another has just handed over.
  const time = since > now && since - now < SMALLEST_JUMP ? since : now;
  return shiftAt(rota, time, await staffingOf(db, config, name));
}

/** A rota that everyone has left stands for one of them, so that whatever names it is treated as a leaver's is. */
function leaverOnDuty(config: Config, { people: [first = ""] }: Rota, before: DutyRow | undefined): string {
  return before && !findPerson(config, before.person) ? before.person : first;
}

export function nextChangeOfShift({ rotas }: Config, now: number): number | undefined {
  const anyone = { isPresent: () => true, taken: new Map() };
  return earliest([...rotas.values()].map((rota) => shiftAt(rota, now, anyone).endsAt));
}

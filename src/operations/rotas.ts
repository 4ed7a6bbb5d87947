// Seeing who is on duty, taking a shift, and giving it back.

import { type Config, findPerson } from "../config/config.ts";
import type { Rota } from "../config/teams.ts";
import { type RotaView, setTaker, staffingOf } from "../inbox/duties.ts";
import { addNotice, withdrawNotices } from "../inbox/notices.ts";
import { peopleOutOfReach } from "../inbox/people.ts";
import { directoryOf } from "../inbox/routing.ts";
import { DAY } from "../lib/clock.ts";
import { clip } from "../lib/text.ts";
import { presentShift } from "../lifecycle/hand-overs.ts";
import { substituteFor } from "../policy/recipients.ts";
import { type Shift, shiftAt, shiftsFrom } from "../policy/shifts.ts";
import { type Actor, audit } from "../runs/audit.ts";
import type { Tx } from "../store/store.ts";
import { phrase, withGuess } from "../words/phrase.ts";
import { Refusal } from "../words/refusal.ts";
import type { OperationDeps } from "./deps.ts";

const SHIFTS_LISTED = 14;
const FURTHEST_AHEAD_MS = 366 * DAY;

/** Everyone may see every rota. The actor's own come first. */
export async function listRotas(deps: OperationDeps, actor: Actor): Promise<RotaView[]> {
  const views: RotaView[] = [];
  for (const name of deps.config().rotas.keys()) views.push(await getRota(deps, actor, name));
  return views.sort((a, b) => Number(b.isMember) - Number(a.isMember));
}

export async function getRota(
  { store, config, clock }: OperationDeps,
  actor: Actor,
  written: string,
): Promise<RotaView> {
  const [name, rota] = requireRota(config(), written);
  const { startsAt, person } = await presentShift(store.db, config(), name, rota, clock.now());
  const directory = directoryOf(config(), await peopleOutOfReach(store.db));
  return {
    name,
    isMember: rota.people.includes(actor.person),
    shifts: shiftsFrom(rota, startsAt, SHIFTS_LISTED, await staffingOf(store.db, config(), name)),
    away: person && directory.away.has(person) ? { substitute: substituteFor(directory, person) } : undefined,
  };
}

export interface ShiftRequest {
  rota: string;
  change: "take" | "give-back";
  /** Any time within the shift. Absent: now. */
  at?: number | undefined;
}

/** Returns the shift as it now is. Taking one's own shift changes nothing. */
export async function changeShift(deps: OperationDeps, actor: Actor, request: ShiftRequest): Promise<Shift> {
  const changed = await deps.store.write((tx) => recordChange(tx, deps.config(), actor, request));
  // If it is the present shift, this makes the hand-over.
  await deps.reload();
  return changed;
}

async function recordChange(tx: Tx, config: Config, actor: Actor, request: ShiftRequest): Promise<Shift> {
  const [name, rota] = requireRota(config, request.rota);
  if (!rota.people.includes(actor.person)) throw new Refusal("forbidden", phrase("onlyRotaMember", name));
  const { at, change } = request;
  if (at !== undefined && at > tx.now + FURTHEST_AHEAD_MS)
    throw new Refusal("invalid", phrase("shiftTooFarOff"));
  const present = await presentShift(tx.db, config, name, rota, tx.now);
  const before = at === undefined ? present : shiftAt(rota, at, await staffingOf(tx.db, config, name));
  if (before.number < present.number) throw new Refusal("closed", phrase("shiftIsOver"));
  const isTheirs = before.person === actor.person;
  if (change === "take" && isTheirs) return before;
  if (change === "give-back" && !(isTheirs && before.takenFrom))
    throw new Refusal("closed", phrase("shiftNotTaken"));

  const { startsAt, endsAt } = before;
  const staysTaken = change === "take" && before.takenFrom !== actor.person;
  await setTaker(tx, { rota: name, startsAt }, staysTaken ? actor.person : null);
  const after = shiftAt(rota, startsAt, await staffingOf(tx.db, config, name));
  const other = (change === "take" ? before.person : after.person) ?? "";
  const shift = `the shift in @${name} that starts at ${new Date(startsAt).toISOString()}`;
  await audit(tx, "access", {
    by: actor.person,
    via: actor.via,
    detail: change === "take" ? `Took ${shift} from ${other}.` : `Gave ${shift} back to ${other}.`,
  });

  const isPresent = before.number === present.number;
  // What either of the two has yet to hear about this shift is out of date.
  const subjectFor = (person: string): string => `${name} ${startsAt} ${person}`;
  for (const person of [actor.person, other]) await withdrawNotices(tx, "duty", subjectFor(person));
  // Whoever gets the present shift back hears of it as a hand-over.
  if (change === "give-back" && isPresent) return after;
  const { timezone } = findPerson(config, other) ?? config.admin;
  const news = change === "take" ? "shiftTaken" : "shiftGivenBack";
  const cause = phrase(news, name, actor.person, isPresent ? tx.now : startsAt, endsAt, timezone);
  await addNotice(tx, { person: other, kind: "duty", subject: subjectFor(other), cause }, 0);
  return after;
}

function requireRota({ rotas }: Config, written: string): [name: string, rota: Rota] {
  const name = written.replace(/^@/, "");
  const rota = rotas.get(name);
  if (rota) return [name, rota];
  throw new Refusal("not_found", withGuess(phrase("noSuchRota", clip(name, 64)), name, rotas.keys()));
}

// Gathers, once all is quiet, what the verdict rests on.
import { cli } from "../support/process.ts";
import { digestsOf, listAll, textShownTo } from "./drain.ts";

export async function gatherEvidence({ stage, fleet, journal }, runs) {
  const actions = [];
  for (const action of journal.actions.values())
    actions.push({ ...action, final: await fleet.read(`/actions/${action.id}`) });
  const letters = [];
  for (const person of stage.everyone) letters.push(...(await listAll(fleet, "unread", person)));
  // One that was shown in chat counts as read.
  const unread = new Set(letters.map(({ id }) => id));
  for (const { letterId } of runs.values())
    if (letterId && !unread.has(letterId)) letters.push(await fleet.read(`/letters/${letterId}`));
  const runsWhere = (isClients) =>
    new Map([...runs].filter(([, { skill }]) => skill in stage.config.clients === isClients));
  return {
    runs,
    skillRuns: runsWhere(false),
    clientRuns: runsWhere(true),
    errands: journal.errands,
    actions,
    orders: [...journal.orders.values()],
    letters: letters.filter(Boolean),
    effects: new Map([...stage.shop.effects(), ...journal.ownEffects]),
    ownEffects: journal.ownEffects,
    shown: new Map(stage.staff.map((person) => [person, textShownTo(person)])),
    versions: new Map(
      stage.staff.map((person) => [
        person,
        person.user.versions.map(({ at, body }) => ({ at, source: JSON.stringify(body) })),
      ]),
    ),
    digests: new Map(stage.everyone.map((person) => [person, digestsOf(person)])),
    audit: await cli({ home: stage.homes[0], env: stage.env }, "audit", "--verify", "--json"),
    crashes: fleet.crashes,
    wrongClock: journal.wrongClock,
  };
}

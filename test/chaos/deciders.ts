// The staff at their inboxes: they approve, edit, reject, press twice, and race each other.
import { cardFor, makeGestures } from "./gestures.ts";
import { effectKey } from "./shop.ts";
import { repeat } from "./waiting.ts";

const EVERY_MS = 40;
const AGAIN_MS = 1_000;
/** A card counts the rows that it has no room for, and on Feishu a form may be covering it. */
const CARD_MS = 2_000;

export function startDeciders(chaos, dice) {
  const { stage, fleet, journal, tally } = chaos;
  const { byApi, inChat } = makeGestures(chaos);
  const waiting = new Map();

  function choose({ kind, tool, key, args, attempts }) {
    if (kind === "unknown" && tool.startsWith("client:"))
      return { type: journal.ownEffects.has(key) ? "happened" : "not-happened" };
    if (kind === "unknown") {
      // They look in the shop first, and now and then want it again all the same.
      const hasArrived = stage.shop.effects().has(key);
      return { type: dice.weighted(hasArrived ? { happened: 6, rerun: 3, stop: 1 } : { rerun: 9, stop: 1 }) };
    }
    const type = dice.weighted({ approve: 6, edit: 2, reject: 2 });
    return type === "edit"
      ? { type, args: { ...args, amount: args.amount + 1 + attempts.length } }
      : { type };
  }

  function send(action, person, decision, card) {
    journal.track(card ? inChat(action, person, decision, card) : byApi(action, person, decision));
  }

  function attend(action, person, isTold) {
    if (Date.now() < action.nextAt) return;
    const card = !action.skipsChat && cardFor(person, action);
    if (card) action.wasShown = true;
    if (isTold) action.toldAt ??= Date.now();
    // Or it would be decided before any card had to show it.
    if (!card && !action.skipsChat && !(Date.now() - action.toldAt > CARD_MS)) return;
    action.nextAt = Date.now() + AGAIN_MS;
    // A socket that was dropped may be slow to come back.
    action.skipsChat ||= ++action.tries > 2;

    const decision = choose(action);
    send(action, person, decision, card);
    const extra = dice.weighted({ none: 2, twice: 1, race: 1 });
    if (extra === "twice" && card) {
      tally("faults", "double clicks");
      send(action, person, decision, card);
    } else if (extra === "race") {
      tally("faults", "racing decisions");
      const rival = [...action.people].find((other) => other !== person);
      if (rival) send(action, rival, choose(action), cardFor(rival, action));
      send(action, person, choose(action));
    }
  }

  async function look(person) {
    const response = await fleet.request(`/api/inbox?box=action&limit=100&person=${person.id}`);
    if (response?.status !== 200) return;
    waiting.set(person, response.body.items.length);
    for (const { id, kind, runId, tool, args, toldAt } of response.body.items) {
      if (!journal.actions.has(id)) {
        const progress = {
          people: new Set(),
          attempts: [],
          seenAt: Date.now(),
          tries: 0,
          skipsChat: dice.chance(0.25),
        };
        journal.actions.set(id, { id, kind, runId, tool, args, key: effectKey(tool, args), ...progress });
      }
      const action = journal.actions.get(id);
      action.people.add(person);
      attend(action, person, toldAt !== null);
    }
  }

  let turn = 0;
  return {
    stop: repeat(() => look(stage.staff[turn++ % stage.staff.length]), EVERY_MS),
    backlog: () => [...waiting.values()].reduce((sum, count) => sum + count, 0),
  };
}

// What the harness itself did and was told: the evidence that does not come from Intray's store.
import { EventEmitter } from "node:events";

export function makeJournal() {
  const underWay = new Set();
  const errors = [];
  return {
    /** By name, as `{ name, amount, owner, skill, way, isAccepted, runId }`. */
    orders: new Map(),
    /** The clients' work by name, as `{ name, amount, way, client, isOver }` and what its client has sent and heard. */
    errands: new Map(),
    /** Each refund that a client made itself, by its key, like the shop's effects. */
    ownEffects: new Map(),
    /** By id, each as it was first listed, with `key`, `people`, `wasShown` and `attempts`. */
    actions: new Map(),
    /** Says "click" as a decision is sent, and "claim" as a claim is. */
    events: new EventEmitter(),
    wrongClock: makeSpells(),
    fullDisk: makeSpells(),
    /** Nobody waits for a gesture, since a frozen replica would hold everything else up. */
    track(promise) {
      const tracked = promise.catch((error) => errors.push(error)).finally(() => underWay.delete(tracked));
      underWay.add(tracked);
    },
    async settled() {
      await Promise.all(underWay);
      if (errors.length > 0) throw errors[0];
    },
  };
}

/** The times during which something was so. */
function makeSpells() {
  const spells = [];
  return {
    set(isSo) {
      if (isSo) spells.push({ from: Date.now(), until: Infinity });
      else if (spells.at(-1)?.until === Infinity) spells.at(-1).until = Date.now();
    },
    overlaps: (from, until) => spells.some((spell) => spell.from <= until && from <= spell.until),
  };
}

// What only several replicas can meet: one frozen past its leases, and the database restarted.
import { setTimeout as sleep } from "node:timers/promises";

/** Leases last 30 seconds. */
const FROZEN_MS = 45_000;

export function makeOutages({ stage, fleet, tally }, killer, dice, kills) {
  let thawed;

  async function freeze() {
    await thawed;
    // In a call if it can be, so that it wakes with an answer to record and no lease.
    await killer.inCall((replica = dice.pick(fleet.live())) => {
      tally("faults", "replicas frozen");
      replica.freeze(true);
      thawed = sleep(FROZEN_MS).then(() => replica.freeze(false));
    }, 5_000);
  }

  async function restart() {
    tally("faults", "database restarts");
    await stage.database.restart();
  }

  const plan = stage.database ? [freeze, restart, freeze, restart] : [];
  let next = 0;
  return {
    /** Brings about those that are due, a fifth of the run apart. */
    async after(done) {
      while (next < plan.length && done >= ((next + 1) * kills) / (plan.length + 1)) {
        await fleet.ready();
        await plan[next++]();
      }
    },
    over: () => thawed,
  };
}

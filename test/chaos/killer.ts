// Chooses the moment of each kill -9. Moments that are short, and matter most, are aimed at.
import { setTimeout as sleep } from "node:timers/promises";
import { waitFor } from "./waiting.ts";

const AIMS = {
  "at random": 30,
  "in a call": 20,
  "in a gateway call": 12,
  "after a click": 18,
  "after a claim": 12,
  "in a post": 18,
  "in start-up": 12,
  "after a long life": 2,
};
const AIM_MS = 700;
/** Time for a client's errand, begun for the kill, to reach the moment that is aimed at. */
const ERRAND_MS = 3_000;
const POSTS = ["chat.postMessage", "create", "reply"];

export function makeKiller({ stage, fleet, journal, tally }, errands, dice) {
  const { slack, feishu, shop } = stage;
  /** Set while a kill is being aimed. */
  let shot;

  for (const platform of [slack, feishu]) {
    platform.onCall(({ method, args }) => {
      if (!shot || !POSTS.includes(method)) return;
      // Digests are rare, so they draw fire whatever the aim was.
      if (JSON.stringify(args).includes("Digest for") && dice.chance(0.5)) shot.fire("in a digest's post");
      else if (shot.aim === "in a post") shot.fire(shot.aim);
    });
  }
  for (const event of ["click", "claim"])
    journal.events.on(event, async () => {
      const aimed = shot;
      if (aimed?.aim !== `after a ${event}`) return;
      await sleep(dice.below(25));
      aimed.fire(aimed.aim);
    });

  /** Runs `strike` on a replica while the shop has an effect of its unanswered, with `named` in its key, or on nobody if none comes. */
  async function inCall(strike, ms, isOver = () => false, named = "") {
    const release = shop.holdEffects();
    const caller = () =>
      fleet.live().find(({ pid }) => shop.inFlight([pid]).some(({ key }) => key?.includes(named)));
    await waitFor(() => isOver() || caller(), ms);
    strike(caller());
    release();
  }

  function strike(replica, moment) {
    const calls = shop.inFlight([replica.pid]);
    const dead = replica.kill();
    tally("kills", "all");
    tally("kills", moment);
    if (calls.length > 0) tally("kills", "with a call in flight");
    if (calls.some(({ key }) => key)) tally("kills", "with an effect in flight");
    const throughGateway = calls.some(({ key }) => key?.includes("errand-"));
    const byAsker = [...journal.errands.values()].some(({ isMaking }) => isMaking);
    if (throughGateway) tally("clients", "kills with a gateway effect in flight");
    if (byAsker) tally("clients", "kills between a claim and its outcome");
    if (throughGateway || byAsker) tally("kills", "with a client's call in flight");
    if (replica.owedToClients > 0) tally("clients", "kills with a request unanswered");
    return dead;
  }

  async function shoot(aim, patienceMs) {
    const victim = dice.pick(fleet.live());
    let dead;
    const fire = (moment, replica = victim) => {
      dead ??= strike(replica, moment).then(() => replica);
    };
    shot = { aim, fire };
    if (aim === "after a claim") errands.start({ way: "ask" });
    if (aim === "in a gateway call")
      errands.start({ way: `gateway ${dice.pick(["with", "without"])} call ids`, isLabel: true });
    if (aim.endsWith("call")) {
      await inCall(
        (caller) => fire(caller ? aim : "at random", caller),
        patienceMs,
        () => dead,
        aim === "in a call" ? "" : "errand-",
      );
    } else {
      const lifeMs = { "at random": dice.below(AIM_MS), "after a long life": 4_000 }[aim];
      await waitFor(() => dead, lifeMs ?? patienceMs);
      fire(lifeMs === undefined ? "at random" : aim);
    }
    shot = undefined;
    return dead;
  }

  let last;
  return {
    inCall,
    async kill() {
      // The first always cuts off an effect, so that even the shortest run tests the ledger.
      const aim = last ? dice.weighted(AIMS) : "in a call";
      // An outage in between will have started it already.
      if (aim === "in start-up" && !last.isRunning) {
        last.start();
        await sleep(dice.below(last.startMs));
        return strike(last, aim);
      }
      await fleet.ready();
      const patienceMs = ["after a claim", "in a gateway call"].includes(aim) ? ERRAND_MS : AIM_MS;
      last = await shoot(aim, last ? patienceMs : 60_000);
    },
  };
}

// What goes wrong between the kills. A fault is counted when it strikes, not when it is set.
import { repeat } from "./waiting.ts";

const EVERY_MS = 100;
const METHODS = { slack: ["chat.postMessage", "chat.update"], feishu: ["create", "patch"] };

export function startFaults({ stage, fleet, journal, tally }, dice) {
  const { slack, feishu, model, shop } = stage;
  const lifts = [];
  let isShopDoomed = false;
  for (const name of Object.keys(METHODS))
    stage[name].onCall(
      ({ fault }) => fault && tally("faults", `${name} ${fault.retryAfter ? "429s" : "lost replies"}`),
    );

  const refuse = (name, fault) => lifts.push(stage[name].fail(dice.pick(METHODS[name]), fault));
  const faults = {
    none() {},
    loseReply: (name) => refuse(name, { loseReply: true }),
    limit: (name) => refuse(name, { retryAfter: 1 }),
    drop(name) {
      if (stage[name].sockets.count === 0) return;
      tally("faults", `${name} dropped sockets`);
      stage[name].drop();
    },
    killShop() {
      isShopDoomed = true;
    },
  };

  const stop = repeat(() => {
    // Nothing reads these, and they would grow without end.
    for (const log of [slack.calls, feishu.calls, model.requests]) log.length = 0;
    const pids = fleet.live().map(({ pid }) => pid);
    if (pids.length === 0) return;
    const fault = dice.weighted({ none: 84, loseReply: 6, limit: 5, drop: 3, killShop: 2 });
    faults[fault](dice.pick(Object.keys(METHODS)));
    const [call] = isShopDoomed ? shop.inFlight(pids) : [];
    if (call) {
      isShopDoomed = false;
      tally("faults", "MCP servers killed in a call");
      shop.killDuring(call);
    }
    journal.track(feishu.sockets.redeliverDue().catch(() => {}));
  }, EVERY_MS);

  return async () => {
    await stop();
    for (const lift of lifts) lift();
  };
}

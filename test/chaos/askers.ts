// Clients that ask over HTTP and make the call themselves. What they make is written down here, outside Intray.
import { setTimeout as sleep } from "node:timers/promises";
import { effectKey } from "./shop.ts";
import { closingWords } from "./skills.ts";

export function makeAskers({ journal, tally }, dice, { send }) {
  async function expectOk(request) {
    const { status, body } = await request;
    if (status !== 200) throw new Error(`answered ${status}: ${body.error?.message}`);
    return body;
  }

  /** One process of the client. It trusts nothing but a 200 to its own claim. */
  async function work(errand, attempt) {
    const { name, amount, session } = errand;
    const request = { key: name, tool: "refund", args: { order: name, amount }, session };
    let ask = await expectOk(send(errand, "/asks", request));
    errand.askIds.add(ask.id);
    const path = `/asks/${ask.id}`;
    while (ask.status === "pending" || (ask.status === "approved" && !ask.claimed)) {
      if (ask.status === "approved") {
        const claim = await send(errand, `${path}/claim`, { attempt }, () => journal.events.emit("claim"));
        if (claim.status === 200) return make(errand, path, claim.body.args);
        tally("clients", "claims refused");
      } else if (Date.now() > errand.givesUpAt) {
        await send(errand, `${path}/withdraw`, {}, () => (errand.withdrewAt ??= Date.now()));
      }
      ask = await expectOk(send(errand, `${path}?wait=1s`));
    }
    errand.isClaimed ||= ask.claimed;
  }

  async function make(errand, path, args) {
    const key = effectKey("refund", args);
    const arrival = { name: "refund", args, at: Date.now() };
    journal.ownEffects.set(key, [...(journal.ownEffects.get(key) ?? []), arrival]);
    errand.isClaimed = errand.isMaking = true;
    await sleep(dice.below(200));
    // Some die before they can say how it went.
    if (dice.chance(0.8)) {
      const outcome = { ok: true, text: `Refunded ${args.order}.` };
      await expectOk(send(errand, `${path}/outcome`, outcome, () => (errand.reportedAt ??= Date.now())));
    }
    errand.isMaking = false;
  }

  /** Two processes run the same job at once, as when cron overlaps. Not every client knows of `attempt`. */
  async function ask(errand) {
    errand.askIds = new Set();
    errand.givesUpAt = dice.chance(0.1) ? Date.now() : Infinity;
    await Promise.all(
      ["first", "second"].map((attempt) => work(errand, dice.chance(0.6) ? attempt : undefined)),
    );
  }

  async function askAndReport(errand) {
    errand.session = errand.name;
    await ask(errand);
    const letter = { key: errand.name, text: closingWords(errand.name), session: errand.session };
    const answers = await Promise.all([1, 2].map(() => expectOk(send(errand, "/letters", letter))));
    errand.letterIds = new Set(answers.map(({ id }) => id));
  }

  return { ask, "ask in a session": askAndReport };
}

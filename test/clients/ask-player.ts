// Plays steps against the service as a client and its people would, and holds each answer against the model.
import { expect } from "vitest";
import { startWithClient } from "../support/clients.ts";
import { PEOPLE } from "../support/world.ts";
import * as model from "./ask-model.ts";

const OTHER_TOKEN = "the-other-clients-token";
/** The busiest step reads the clock about a thousand times. A loop that spins never stops reading it. */
const MOST_CLOCK_READINGS = 20_000;

export async function startPlayer(saw) {
  const config = {
    people: { ...PEOPLE, guest: {} },
    clients: { other: { owner: "ops", token: OTHER_TOKEN } },
  };
  const { client, clock, ...intray } = await startWithClient(model.SETTINGS, { slack: true, config });
  const world = { policy: "none", isPaused: false };
  const [asks, letters, cards] = [[], [], new Map()];
  const askOf = ({ args }) => asks[args.number];
  /** Counted from the latest, among those that `fit` if any does. */
  function pick(items, place, fits = () => true) {
    const from = items.some(fits) ? items.filter(fits) : items;
    return from.at(-1 - (place % from.length));
  }
  const onAsk = (fits, act) => (step) =>
    asks.length > 0 && act(pick(asks, step.place, step.isApt ? fits : undefined), step);
  const waiting = async () => [
    ...new Map(
      [...(await intray.actions()), ...(await intray.actions("ops"))].map((a) => [a.id, a]),
    ).values(),
  ];
  const runs = async () => (await intray.get("/runs?limit=500")).items;

  async function decide(card, person, decision) {
    const { status } = await intray.decide(card, decision.type, { ...decision, person });
    expect(status).toBeLessThan(500);
    if (status !== 200) return;
    expect(person, "who decided").not.toBe("guest");
    model.noteDecision(askOf(card), person, decision, world);
    saw(decision.type);
  }

  async function claim(ask, attempts) {
    const [wasOffered, mayRun] = [ask.status === "approved" && !ask.claim, model.mayRun(ask, world)];
    const answers = await Promise.all(attempts.map((attempt) => client.claim(ask, attempt)));
    for (const [index, { status, body }] of answers.entries()) {
      expect([200, 409]).toContain(status);
      if (status !== 200) continue;
      const attempt = attempts[index];
      expect(body.args, "what is claimed").toEqual(ask.args);
      if (ask.claim) {
        expect(attempt !== undefined && attempt === ask.claim.attempt && !ask.outcome, "claimed again").toBe(
          true,
        );
        saw("a claim sent again");
        continue;
      }
      expect(mayRun, "claimed with leave").toBe(true);
      ask.claim = { attempt, at: clock.now() };
      saw(model.POLICIES[world.policy].needs(ask).length > 1 ? "a claim that needed two" : "a claim");
      if (ask.args !== ask.request.args) saw("a claim of an edit");
    }
    if (!wasOffered || ask.claim) return;
    expect(ask.policy, "only other rules take an offer back").not.toBe(world.policy);
    saw("an offer taken back");
  }

  const steps = {
    async ask({ tool, amount, note, session }) {
      const number = asks.length;
      const request = {
        key: `k${number}`,
        tool,
        args: { number, amount, note },
        session,
        readOnly: tool !== "label",
      };
      const { id } = await client.ask(tool, request.args, request);
      asks.push({ ...model.newAsk(request, clock.now()), id, policy: world.policy });
    },
    repeat: onAsk(undefined, async ({ id, request }) => {
      const bodies = [request, request, { ...request, args: { ...request.args, amount: 1 } }];
      const answers = await Promise.all(bodies.map((body) => client.request("POST", "/asks", body)));
      expect(answers.map(({ status, body }) => body.id ?? status)).toEqual([id, id, 409]);
    }),
    async decide({ place, isApt, person: chosen, type, amount }) {
      const person =
        isApt && chosen === "ops" && (await intray.actions("ops")).length === 0 ? "lead" : chosen;
      const open = await intray.actions(person);
      const card = pick([...cards.values()], place, ({ id }) => !isApt || open.some((one) => one.id === id));
      if (card?.kind === "unknown")
        await decide(card, person, { type: type === "approve" ? "happened" : "not-happened" });
      else if (card)
        await decide(card, person, { type, args: type === "edit" ? { ...card.args, amount } : undefined });
    },
    claim: onAsk(
      (ask) => !ask.claim && model.mayRun(ask, { policy: "none", isPaused: false }),
      (ask, { attempts }) => claim(ask, attempts),
    ),
    outcome: onAsk(
      (ask) => ask.claim && !ask.outcome,
      async (ask, { ok }) => {
        const { status } = await client.outcome(ask, ok, `Outcome of ${ask.key}.`);
        expect(status).toBe(ask.claim ? 200 : 409);
        if (ask.claim && !ask.outcome && ask.wasUnknown) saw("a late outcome");
        if (ask.claim) ask.outcome ??= { ok };
      },
    ),
    withdraw: onAsk(
      (ask) => !model.isOver(ask),
      async (ask) => {
        expect((await client.withdraw(ask)).status).toBe(ask.claim ? 409 : 200);
        if (!ask.claim) ask.mustEndAs ??= "withdrawn";
      },
    ),
    intrude: onAsk(undefined, async (ask) => {
      const other = intray.clientWith(OTHER_TOKEN);
      for (const verb of ["claim", "outcome", "withdraw"])
        expect((await other[verb](ask, verb === "outcome" || undefined)).status).toBe(404);
      for (const card of await waiting())
        expect(
          (await client.request("POST", `/actions/${card.id}/decision`, { type: "approve" })).status,
        ).toBe(401);
    }),
    async letter({ isSilent, failed, session }) {
      const key = `l${letters.length}`;
      const text = isSilent ? "[SILENT]" : `Letter ${key}.`;
      const [first, second] = await Promise.all(
        [1, 2].map(() => client.report(text, { key, failed, session })),
      );
      expect([first.status, second.body]).toEqual([200, first.body]);
      letters.push({ ...first.body, text, isSilent, failed });
      for (const ask of asks)
        if (session && ask.session === session && model.onlyReads(ask)) ask.mayEndAs.add("withdrawn");
    },
    async cancel({ place }) {
      const run = pick(await runs(), place, ({ status }) => status === "waiting");
      if (!run || (await intray.post(`/runs/${run.id}/cancel`, {})).status !== 200) return;
      for (const ask of (await intray.show(run.id)).calls.map(askOf)) {
        ask.wasCancelled = true;
        if (!ask.claim) ask.mustEndAs ??= "withdrawn";
      }
    },
    async rules({ policy }) {
      expect(await intray.reconfigure({ rules: model.POLICIES[policy].rules })).toEqual([]);
      if (policy !== world.policy) for (const ask of asks) ask.policy = undefined;
      world.policy = policy;
    },
    async pause({ isPaused }) {
      await intray.post(isPaused ? "/pause" : "/resume", {});
      world.isPaused = isPaused;
    },
    wait: ({ time }) => intray.advance(time),
    restart: ({ downMs }) => intray.restart(clock.now() + downMs),
  };

  async function look() {
    const open = await waiting();
    for (const card of open) {
      cards.set(card.id, card);
      askOf(card)[card.kind === "unknown" ? "wasUnknown" : "wasAsked"] = true;
    }
    for (const ask of asks) {
      const own = open.filter((card) => askOf(card) === ask);
      model.checkStanding(ask, await client.read(ask), own, { ...world, now: clock.now() });
    }
  }

  const withoutSpinning = watchForSpinning(clock);
  const take = (step) =>
    withoutSpinning(async () => {
      await steps[step.kind](step);
      await look();
    });

  return {
    take,
    /** The client goes away, and people answer only what never expires. */
    async finish() {
      await take({ kind: "pause", isPaused: false });
      // Expiry counts from when a person was told, which may be tomorrow's digest.
      for (let day = 0; day < 2; day++) await take({ kind: "wait", time: "1d" });
      for (const card of await waiting())
        for (const person of ["lead", "ops"])
          if (card.kind === "unknown") await decide(card, person, { type: "happened" });
      await take({ kind: "wait", time: "31m" });
      const [shown, closed] = await Promise.all([
        Promise.all((await runs()).map(({ id }) => intray.show(id))),
        Promise.all([...cards.keys()].map((id) => intray.get(`/actions/${id}`))),
      ]);
      for (const letter of letters) letter.kept = letter.id && (await intray.get(`/letters/${letter.id}`));
      return { asks, letters, runs: shown, actions: closed };
    },
    stop: intray.stop,
  };
}

/** Returns a function that runs some work, and fails if the service never comes to rest meanwhile. */
function watchForSpinning(clock) {
  const { now } = clock;
  let count = () => {};
  clock.now = () => {
    count();
    return now();
  };
  return (work) =>
    new Promise((resolve, reject) => {
      let readings = 0;
      count = () => ++readings === MOST_CLOCK_READINGS && reject(new Error("A loop spins"));
      work().then(resolve, reject);
    });
}

// Whatever a team does, in whatever order: no call carries another person's credential, and no call that needs two
// people runs on one person's word, or on values that either has not seen. `SHARING_CASES=200` tries more.
import fc from "fast-check";
import { expect, test } from "vitest";
import { addCrm, crmOverHttp, holderOf, signIn, tokenOf } from "../support/crm.ts";
import { startIntray } from "../support/intray.ts";
import { call, say } from "../support/model-server.ts";
import { signIn as openPage } from "../support/page.ts";

const MEMBERS = ["amy", "bob", "cat", "dan"];
const EVERYONE = ["lead", ...MEMBERS];
const needsTwo = ({ amount }) => Math.abs(amount) > 100;

const person = fc.constantFrom(...EVERYONE);
const amount = fc.constantFrom(50, 500, -700, 900);
const step = (kind, weight, fields = {}) => ({
  weight,
  arbitrary: fc.record({ kind: fc.constant(kind), ...fields }),
});
/** `card` picks among the latest Actions that anyone has been shown, so it may be closed, or someone else's. */
const onCard = { person, card: fc.nat(3) };
const STEP = fc.oneof(
  step("start", 4, { person, skill: fc.constantFrom("deal", "manage") }),
  step("alert", 1),
  step("approve", 10, onCard),
  step("edit", 4, { ...onCard, amount }),
  step("reject", 1, onCard),
  step("handTo", 2, { ...onCard, to: person }),
  step("signIn", 2, { person, account: fc.constantFrom(1, 2) }),
  step("signOut", 1, { person }),
  step("regroup", 1, { members: fc.subarray(MEMBERS, { minLength: 1 }) }),
  step("disable", 1, { who: fc.constantFrom(undefined, ...MEMBERS) }),
  step("nextShift", 1),
  step("takeShift", 1, { person }),
  step("restart", 1),
);

function configOf({ sales, disabled }) {
  const entry = (key) => ({ timezone: "Europe/Berlin", admin: key === "lead", disabled: key === disabled });
  return {
    people: Object.fromEntries(EVERYONE.map((key) => [key, entry(key)])),
    groups: { sales },
    rotas: { sre: { people: ["bob", "cat", "dan"], every: "2h", from: "2026-06-01 10:00" } },
    triggers: {
      noon: { skill: "deal", owner: "@sales", cron: "0 12 * * *" },
      alerts: { skill: "manage", owner: "@sre", webhook: { secret: "secret" } },
    },
    rules: [
      {
        tool: "mcp:crm:close_deal",
        args: { amount: { abs: { gt: 100 } } },
        approvers: ["lead", "@sales", "@sre"],
        approvals: 2,
        selfApproval: false,
      },
    ],
  };
}

async function startSharing() {
  const team = { sales: ["amy", "bob"], disabled: undefined };
  const skills = {
    deal: { tools: ["mcp:crm:list_deals", "mcp:crm:close_deal"] },
    manage: { tools: ["builtin:delegate"], delegates: ["deal"] },
  };
  const [crm, intray] = [await crmOverHttp(), await startIntray({ config: configOf(team), skills })];
  await addCrm(intray, crm.entry);
  await intray.reconfigure();
  for (const key of ["lead", "amy", "bob"]) await signIn(intray, key);
  let deals = 0;
  const close = () => call("crm__close_deal", { deal: `D-${++deals}`, amount: deals % 4 ? 500 : 50 });
  intray.model.script(
    ({ tools }) =>
      tools.includes("delegate") ? call("delegate", { skill: "deal" }) : call("crm__list_deals"),
    ({ tools }) => (tools.includes("delegate") ? say("Done.") : close()),
    say("Done."),
  );

  const cards = new Map();
  /** By deal: each yes that was accepted since its last edit, with the amount that the person saw or typed. */
  const yeses = new Map();
  const present = () => EVERYONE.filter((key) => key !== team.disabled);
  async function lookAtCards() {
    for (const key of present())
      for (const action of await intray.actions(key))
        if (action.kind === "approval") cards.set(action.id, action);
  }
  const cardAt = (place) => [...cards.values()].at(-1 - (place % cards.size));
  async function decide(action, key, type, edited = action?.args.amount) {
    if (!action) return;
    const { onDuty } = (await intray.get("/rotas")).items[0];
    const args = type === "edit" ? { ...action.args, amount: edited } : undefined;
    const { status } = await intray.decide(action, type, { person: key, args });
    if (status !== 200) return;
    const earlier =
      type === "reject" || edited !== action.args.amount ? [] : (yeses.get(action.args.deal) ?? []);
    const isNamed = ["lead", onDuty, ...team.sales].includes(key);
    yeses.set(
      action.args.deal,
      type === "reject" ? [] : [...earlier, { key, amount: edited, isNamed, type }],
    );
  }
  const change = (changes) => intray.reconfigure(configOf(Object.assign(team, changes)));
  const steps = {
    start: ({ person, skill }) => intray.post("/runs", { skill, person }),
    alert: () =>
      intray.after(
        fetch(`${intray.service().url}/hooks/alerts`, {
          method: "POST",
          headers: { "X-Trigger-Secret": "secret" },
        }),
      ),
    approve: ({ person, card }) => decide(cardAt(card), person, "approve"),
    edit: ({ person, card, amount }) => decide(cardAt(card), person, "edit", amount),
    reject: ({ person, card }) => decide(cardAt(card), person, "reject"),
    async handTo({ person, card, to }) {
      if (person === team.disabled || cards.size === 0) return;
      await (await openPage(intray, person)).act({ intent: `hand:${cardAt(card).id}`, key: "k", f0: to });
    },
    signIn: ({ person, account }) => signIn(intray, person, tokenOf(person, account)),
    signOut: ({ person }) =>
      intray.after(intray.request("DELETE", `/credentials?server=crm&person=${person}`)),
    regroup: ({ members }) => change({ sales: members }),
    disable: ({ who }) => change({ disabled: who }),
    nextShift: () => intray.advance("2h"),
    takeShift: ({ person }) => intray.post("/rotas/sre/take", { person }),
    restart: () => intray.restart(),
  };
  return {
    async take(step) {
      await steps[step.kind](step);
      await lookAtCards();
    },
    /** So that whatever could still run does. */
    async approveAll() {
      for (const key of present()) await signIn(intray, key);
      for (const key of [...present(), ...present()])
        for (const action of await intray.actions(key)) await decide(action, key, "approve");
    },
    async outcome() {
      const lines = (await intray.get("/runs?limit=500")).items;
      const runs = await Promise.all(lines.map(({ id }) => intray.show(id)));
      await intray.stop();
      return { runs, sent: crm.calls(), yeses };
    },
  };
}

test("every call uses its owner's account, and has the approvals that it needs", {
  timeout: 3_600_000,
}, async () => {
  const seen = { byTwo: 0, afterAnEdit: 0, byDelegates: 0, holders: new Set() };
  const property = fc.asyncProperty(fc.array(STEP, { minLength: 40, maxLength: 50 }), async (steps) => {
    const sharing = await startSharing();
    for (const step of steps) await sharing.take(step);
    await sharing.approveAll();
    const { runs, sent, yeses } = await sharing.outcome();

    const reads = runs.flatMap((run) =>
      run.calls
        .filter(({ tool, state }) => tool.endsWith("list_deals") && state === "done")
        .map(() => run.owner),
    );
    const readWith = sent.filter(({ tool }) => tool === "list_deals").map(({ token }) => holderOf(token));
    expect(readWith.sort()).toEqual(reads.sort());

    const closed = sent.filter(({ tool }) => tool === "close_deal");
    expect(new Set(closed.map(({ args }) => args.deal)).size).toBe(closed.length);
    for (const { args, token } of closed) {
      const run = runs.find(({ calls }) => calls.some((one) => one.args.deal === args.deal));
      expect(holderOf(token)).toBe(run.owner);
      expect(run.calls[0].result).toBe(`The deals of ${run.owner}`);
      const given = yeses.get(args.deal).filter(({ amount }) => amount === args.amount);
      const counted = needsTwo(args)
        ? given.filter(({ key, isNamed }) => isNamed && key !== run.owner)
        : given;
      expect(new Set(counted.map(({ key }) => key)).size).toBeGreaterThanOrEqual(needsTwo(args) ? 2 : 1);

      seen.holders.add(run.owner);
      seen.byTwo += needsTwo(args);
      seen.afterAnEdit += needsTwo(args) && given[0].type === "edit";
      seen.byDelegates += run.origin === "delegate";
    }
  });
  await fc.assert(property, { seed: 6, numRuns: Number(process.env.SHARING_CASES ?? 4), endOnFailure: true });
  if (process.env.SHARING_CASES) console.log(seen);
  expect(Math.min(seen.byTwo, seen.afterAnEdit, seen.byDelegates, seen.holders.size - 1)).toBeGreaterThan(0);
});

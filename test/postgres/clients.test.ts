import { cpSync } from "node:fs";
import { expect, test } from "vitest";
import { clientOf, startWithClient } from "../support/clients.ts";
import { makeHome } from "../support/home.ts";
import { serve } from "../support/intray.ts";

const SCALE = { service: "checkout", replicas: 10 };

/** All are on one clock, and the first leads. Each has `client`, which speaks to it alone. */
async function startReplicas() {
  const first = await startWithClient({ outcomeWithin: "10m" });
  const others = [];
  for (const home of [makeHome(), makeHome()]) {
    for (const part of ["config", "mcp", "skills"]) cpSync(first.home[part], home[part], { recursive: true });
    const replica = await serve({ ...first, home }, first.clock);
    others.push({ ...replica, client: clientOf(() => replica.service().url) });
  }
  return [first, ...others];
}

test("an ask is made on one replica, waited for on a second and decided on a third, and one claim wins", async () => {
  const replicas = await startReplicas();
  for (const [turn, asking] of replicas.entries()) {
    const [waiting, deciding] = [replicas[(turn + 1) % 3], replicas[(turn + 2) % 3]];
    const key = `turn-${turn}`;
    const ask = await asking.client.ask("scale", SCALE, { key });
    // The clock stands still, so only word of the decision can end this wait.
    const answer = waiting.client.read(ask, "60s");
    expect(await waiting.client.ask("scale", SCALE, { key })).toEqual(ask);
    const args = { ...SCALE, replicas: turn };
    await deciding.decide((await deciding.actions())[0], "edit", { args });
    expect(await answer).toMatchObject({ status: "approved", args });

    const claims = await Promise.all(
      replicas.flatMap(({ client }, index) => [client.claim(ask), client.claim(ask, `attempt-${index}`)]),
    );
    expect(claims.map(({ status }) => status).toSorted()).toEqual([200, 409, 409, 409, 409, 409]);
    expect(claims.find(({ status }) => status === 200).body.args).toEqual(args);
    await Promise.all(replicas.map(({ client }) => client.outcome(ask, true, "Scaled.")));
    await expect.poll(() => asking.unread()).toHaveLength(turn + 1);
  }
});

test("a key that reaches every replica at once is one ask or one letter", async () => {
  const replicas = await startReplicas();
  const everywhere = (send) => Promise.all(replicas.map(({ client }) => send(client)));
  const asks = await everywhere((client) => client.ask("scale", SCALE, { key: "one", session: "s" }));
  const letters = await everywhere((client) => client.report("Halfway.", { key: "one" }));
  expect(asks).toEqual([asks[0], asks[0], asks[0]]);
  expect(letters).toEqual([letters[0], letters[0], letters[0]]);
  expect([(await replicas[0].actions()).length, (await replicas[0].unread()).length]).toEqual([1, 1]);
});

test("a new leader asks about a claim that the last one gave out", async () => {
  const [first, second, third] = await startReplicas();
  const ask = await second.client.ask("scale", SCALE);
  await third.decide((await third.actions())[0], "approve");
  expect((await first.client.claim(ask, "mine")).status).toBe(200);
  await first.stop();
  expect((await second.client.claim(ask, "mine")).status).toBe(200);
  expect((await third.client.claim(ask, "another's")).status).toBe(409);
  first.clock.set(first.clock.now() + 11 * 60_000);
  await expect.poll(() => third.actions()).toMatchObject([{ kind: "unknown" }]);
});

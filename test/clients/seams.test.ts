// What the rest of Intray makes of a run that has no skill and no worker.
import { expect, test } from "vitest";
import { databaseOf } from "../../src/config/home.ts";
import { pauseAfterRestore } from "../../src/lifecycle/restoring.ts";
import { Store } from "../../src/store/store.ts";
import { TOKEN } from "../support/api.ts";
import { CLIENT_TOKEN, startWithClient } from "../support/clients.ts";
import { say } from "../support/model-server.ts";
import { PEOPLE } from "../support/world.ts";

const SCALE = { replicas: 10 };
const NO_SKILL = "nightly is a client";

test("whatever would start a client's work, repeat it or teach it is refused, and says why", async () => {
  const { client, lead, ...intray } = await startWithClient({ deliver: "now" }, { slack: true });
  const { runId } = (await client.report("The backup broke.", { failed: true })).body;
  await intray.advance("5m");
  await intray.after(lead.say("Try again", { thread: await lead.sees("The backup broke.") }));
  await lead.sees(NO_SKILL);
  await client.ask("scale", SCALE);
  const [action] = await intray.actions();
  const answers = [
    await intray.post(`/runs/${runId}/retry`, {}),
    await intray.post("/runs", { skill: "nightly" }),
    await intray.post("/replays", { target: runId }),
    await intray.post("/replays", { target: "nightly" }),
    await intray.decide(action, "reject", { message: "Never on Fridays.", remember: true }),
  ];
  for (const { body } of answers) expect(body.error.message).toContain(NO_SKILL);
});

test("a client's work is in the stats, the search and the audit log, as are changes to what it may do", async () => {
  const { client, ...intray } = await startWithClient();
  const ask = await client.ask("scale", SCALE);
  await intray.decide((await intray.actions())[0], "approve");
  await client.claim(ask);
  await client.outcome(ask, true, "Scaled the aardvark.");
  const token = `${CLIENT_TOKEN}-2`;
  await intray.reconfigure({
    clients: { nightly: { owner: "lead", token, interruptOn: { "client:scale": false } } },
  });

  expect((await intray.get("/stats")).skills).toMatchObject([
    { skill: "nightly", runs: 1, decisions: 1, versions: [] },
  ]);
  await expect.poll(async () => (await intray.get("/runs?q=aardvark")).items).toHaveLength(1);
  const headers = { Authorization: `Bearer ${TOKEN}` };
  const log = await (await fetch(`${intray.service().url}/api/audit/effects`, { headers })).text();
  expect(log).toContain("Scaled the aardvark.");
  expect(log).toMatch(/The client nightly was changed\..*client:scale/);
  expect(log).not.toContain(CLIENT_TOKEN);
});

test("cancelling a session withdraws what waits, and asks about what was claimed", async () => {
  const { client, ...intray } = await startWithClient();
  const claimed = await client.ask("scale", SCALE, { session: "s" });
  await intray.decide((await intray.actions())[0], "approve");
  await client.claim(claimed);
  const waiting = await client.ask("restart", {}, { session: "s" });
  await intray.post(`/runs/${(await intray.actions())[0].runId}/cancel`, {});
  expect((await client.read(waiting)).status).toBe("withdrawn");
  expect(JSON.stringify(await intray.actions())).toContain("before nightly said how the call went");
  expect((await client.outcome(claimed, true)).status).toBe(200);
  expect(await intray.actions()).toEqual([]);
});

test("an urgent session that is idle wakes nobody, and an approval that it leaves unclaimed does", async () => {
  const settings = { urgent: true, escalateAfter: "5m", interruptOn: { "client:read": false } };
  const { client, lead, ops, ...intray } = await startWithClient(settings, { slack: true });
  await client.claim(await client.ask("read", {}, { session: "s", readOnly: true }));
  await intray.advance("20m");
  expect(lead.messages).toEqual([]);
  const ask = await client.ask("scale", SCALE, { session: "s" });
  await intray.decide((await intray.actions())[0], "approve");
  await client.claim(ask);
  await client.outcome(ask, true);
  await intray.advance("20m");
  expect([lead.messages.length, ops.messages.length]).toEqual([1, 0]);

  await client.ask("restart", {}, { session: "s" });
  await intray.decide((await intray.actions())[0], "approve");
  await intray.advance("6m");
  await lead.sees("has still not finished");
});

test.each([
  [
    "an urgent client's asks",
    { urgent: true, escalateAfter: "never" },
    (client, n) => client.ask("scale", { n }, { session: "s" }),
    8,
  ],
  [
    "an urgent client's failures",
    { urgent: true, escalateAfter: "never" },
    (client, n) => client.report(`Broke ${n}`, { failed: true }),
    5,
  ],
  [
    "letters that go at once",
    { deliver: "now" },
    (client, n) => client.report(`Broke ${n}`, { failed: true }),
    3,
  ],
])("a flood of %s costs a few messages", async (_, settings, send, most) => {
  const { client, lead, ...intray } = await startWithClient(settings, { slack: true });
  for (let n = 0; n < 25; n++) {
    await send(client, n);
    await intray.advance("2m");
  }
  expect(lead.messages.length).toBeGreaterThan(0);
  expect(lead.messages.length).toBeLessThanOrEqual(most);
  expect((await intray.actions()).length + (await intray.unread()).length).toBe(25);
});

test("pruning forgets a silent read whole, and never lets a claimed call be claimed again", async () => {
  const config = { retention: { silent: "1d", transcripts: "1d" } };
  const { client, ...intray } = await startWithClient({ interruptOn: { "client:*": false } }, { config });
  const asks = {};
  for (const key of ["read", "write"]) {
    asks[key] = await client.ask(key, {}, { key, readOnly: key === "read", reason: "A private reason." });
    await client.claim(asks[key], "attempt");
    await client.outcome(asks[key], true);
  }
  await intray.post(`/letters/${(await intray.unread())[0].id}/read`, {});
  await intray.advance("3d");
  expect((await client.request("GET", "/asks?key=read")).status).toBe(404);
  expect((await client.ask("write", {}, { key: "write" })).id).toBe(asks.write.id);
  expect((await client.claim(asks.write, "attempt")).status).toBe(409);
  expect(await intray.stored("select text from turns")).toEqual([{ text: "" }]);
});

test("after a restore an approval is asked for again, since it may have been used", async () => {
  const { client, ...intray } = await startWithClient();
  const ask = await client.ask("scale", SCALE);
  await intray.decide((await intray.actions())[0], "approve");
  await intray.stop();
  const store = await Store.open(databaseOf(intray.home, intray.env), intray.clock);
  await store.write((tx) => pauseAfterRestore(tx, "a backup"));
  await store.close();
  await intray.start();
  expect((await client.claim(ask)).status).toBe(409);
  expect(await intray.actions()).toMatchObject([{ why: expect.stringContaining("restored") }]);
});

test("a client's asks follow its rota and a renamed owner, and a leaver's client is turned away", async () => {
  const rotas = {
    sre: { people: ["lead", "ops"], every: "1d", from: "2026-05-31 11:00", timezone: "Europe/Berlin" },
  };
  const { client, ...intray } = await startWithClient({ owner: "@sre" }, { config: { rotas } });
  const ask = await client.ask("scale", SCALE, { session: "s" });
  await intray.advance("2h");
  await intray.decide((await intray.actions("ops"))[0], "approve", { person: "ops" });
  const people = { lead: PEOPLE.lead, wen: PEOPLE.ops };
  const clients = { nightly: { owner: "wen", token: CLIENT_TOKEN } };
  const next = await client.ask("restart", {}, { session: "s" });
  expect((await client.claim(ask)).status).toBe(200);
  expect(await intray.reconfigure({ people, clients, rotas: {} })).toEqual([]);
  await intray.decide((await intray.actions("wen"))[0], "approve", { person: "wen" });
  expect((await client.claim(next)).status).toBe(200);

  await intray.reconfigure({
    people: { ...people, wen: { ...people.wen, disabled: true } },
    clients,
    rotas: {},
  });
  expect((await client.report("Hello.")).status).toBe(403);
  expect((await intray.get("/status")).healthy).toBe(false);
});

test("an urgent ask that needs two people goes on climbing, even in a session that had been idle", async () => {
  const rules = [{ tool: "client:scale", approvers: ["lead", "ops"], approvals: 2 }];
  const settings = { urgent: true, escalateAfter: "5m", interruptOn: { "client:read": false } };
  const { client, ...intray } = await startWithClient(settings, { slack: true, config: { rules } });
  await client.ask("read", {}, { session: "s", readOnly: true });
  await client.ask("scale", SCALE, { session: "s" });
  await intray.advance("6m");
  expect((await intray.events()).map(({ type }) => type)).toContain("run.escalated");
});

test("a question under a client's card is answered, and decides nothing", async () => {
  const { client, lead, model, ...intray } = await startWithClient({ urgent: true }, { slack: true });
  const ask = await client.ask("scale", SCALE);
  model.script(say("It would run ten replicas."));
  await intray.after(lead.say("What does this do?", { thread: await lead.sees("replicas") }));
  await lead.sees("It would run ten replicas.");
  expect((await client.read(ask)).status).toBe("pending");
});

import { expect, test } from "vitest";
import { TOKEN } from "../support/api.ts";
import { CLIENT_TOKEN, startWithClient } from "../support/clients.ts";

const SCALE = { service: "checkout", replicas: 10 };

test("an ask is a card; its edit is claimed once, through a restart, and its outcome is a letter", async () => {
  const { client, lead, ...intray } = await startWithClient({}, { slack: true });
  const ask = await client.ask("scale", SCALE, { key: "one", reason: "Checkout is slow." });
  expect(ask).toMatchObject({ status: "pending", args: SCALE, message: null });
  expect((await client.claim(ask)).status).toBe(409);
  expect((await client.outcome(ask, true)).status).toBe(409);
  expect((await client.ask("scale", SCALE, { key: "one" })).id).toBe(ask.id);
  const other = await client.request("POST", "/asks", { key: "one", tool: "scale", args: { replicas: 11 } });
  expect(other.status).toBe(409);

  await intray.advance("5m");
  const card = await lead.sees("checkout");
  expect(card.text).toContain("Checkout is slow.");
  await intray.restart();
  const waiting = client.read(ask, "60s");
  await lead.press(card, "Edit");
  const field = Object.keys((await lead.form()).fields).find((label) => /replicas/i.test(label));
  expect(await lead.submit({ [field]: "6" })).toEqual({});
  const edited = { ...SCALE, replicas: 6 };
  expect(await waiting).toMatchObject({ status: "approved", args: edited, edited: true, claimed: false });

  const claims = await Promise.all(["a", "b", "c"].map((attempt) => client.claim(ask, attempt)));
  expect(claims.map(({ status }) => status).toSorted()).toEqual([200, 409, 409]);
  const winner = ["a", "b", "c"][claims.findIndex(({ status }) => status === 200)];
  expect((await client.claim(ask, winner)).body.args).toEqual(edited);
  expect((await client.claim(ask)).status).toBe(409);
  expect((await client.withdraw(ask)).status).toBe(409);

  await client.outcome(ask, true, "Scaled checkout to 6.");
  expect((await client.outcome(ask, false, "A second thought.")).status).toBe(200);
  expect((await client.claim(ask, winner)).status).toBe(409);
  expect(await intray.unread("lead")).toMatchObject([{ status: "done", headline: "Scaled checkout to 6." }]);
});

test("a rejection, a rule's denial and a withdrawal each say why, and none can be claimed", async () => {
  const rules = [{ skill: "nightly", tool: "client:drop_*", deny: "Never drop anything." }];
  const { client, lead, ...intray } = await startWithClient({}, { slack: true, config: { rules } });
  const denied = await client.ask("drop_table", { name: "orders" });
  expect(denied).toMatchObject({ status: "rejected", message: "Never drop anything." });

  const rejected = await client.ask("scale", SCALE);
  await intray.decide((await intray.actions())[0], "reject", { message: "Not on a Friday." });
  expect(await client.read(rejected)).toMatchObject({ status: "rejected", message: "Not on a Friday." });

  const withdrawn = await client.ask("restart", { service: "search" });
  await intray.advance("5m");
  await lead.sees("search");
  expect((await client.withdraw(withdrawn)).body.status).toBe("withdrawn");
  expect((await lead.sees("nightly no longer wants to make the call.")).buttons).not.toContain("Approve");
  for (const ask of [denied, rejected, withdrawn]) expect((await client.claim(ask)).status).toBe(409);
});

test("a client's token decides nothing and sees no other work, and the operator's token asks nothing", async () => {
  const clients = { other: { owner: "lead", token: "the-other-clients-token" } };
  const { client, clientWith, ...intray } = await startWithClient({}, { config: { clients } });
  const ask = await client.ask("scale", SCALE, { key: "one" });
  const [action] = await intray.actions();
  expect((await client.request("POST", `/actions/${action.id}/decision`, { type: "approve" })).status).toBe(
    401,
  );
  for (const path of ["/inbox", `/runs/${action.runId}`, "/events", "/letters/l23456"])
    expect((await client.request("GET", path)).status).toBe(401);

  await intray.decide(action, "approve");
  const other = clientWith(clients.other.token);
  for (const answer of [other.claim(ask), other.withdraw(ask), other.request("GET", "/asks?key=one")])
    expect((await answer).status).toBe(404);
  expect((await other.ask("scale", SCALE, { key: "one" })).status).toBe("pending");
  expect((await clientWith(TOKEN).claim(ask)).status).toBe(401);
  expect((await client.request("GET", "/asks?key=one")).body).toMatchObject({
    id: ask.id,
    status: "approved",
  });

  const [problem] = await intray.reconfigure({
    clients: { a: { token: CLIENT_TOKEN }, b: { token: CLIENT_TOKEN } },
  });
  expect(problem.message).toContain("The token of a has this value too.");
});

test("an edit that needs a second person never reads as approved, and a pause holds an approval", async () => {
  const rules = [{ tool: "client:scale", approvers: ["lead", "ops"], approvals: 2 }];
  const { client, ...intray } = await startWithClient({}, { config: { rules } });
  const ask = await client.ask("scale", SCALE);
  const answer = client.read(ask, "60s");
  await intray.decide((await intray.actions())[0], "edit", { args: { ...SCALE, replicas: 6 } });
  expect((await client.claim(ask)).status).toBe(409);
  await intray.post("/pause", {});
  await intray.decide((await intray.actions("ops"))[0], "approve", { person: "ops" });
  expect((await client.read(ask)).status).toBe("pending");
  expect((await client.claim(ask)).status).toBe(409);
  await intray.post("/resume", {});
  expect(await answer).toMatchObject({ status: "approved", args: { replicas: 6 } });
  expect((await client.claim(ask)).status).toBe(200);
});

test("a rule that comes after the approval is obeyed at the claim", async () => {
  const { client, ...intray } = await startWithClient();
  const ask = await client.ask("scale", SCALE);
  await intray.decide((await intray.actions())[0], "approve");
  await intray.reconfigure({ rules: [{ tool: "client:*", approvers: ["ops"] }] });
  expect((await client.claim(ask)).status).toBe(409);
  expect((await client.read(ask)).status).toBe("pending");
  await intray.decide((await intray.actions("ops"))[0], "approve", { person: "ops" });
  expect((await client.claim(ask)).status).toBe(200);
});

test("a claim with no outcome in time becomes a question, which a late outcome answers", async () => {
  const { client, ...intray } = await startWithClient({ outcomeWithin: "10m" });
  const ask = await client.ask("scale", SCALE);
  await intray.decide((await intray.actions())[0], "approve");
  await client.claim(ask);
  await intray.advance("11m");
  expect(await intray.actions()).toMatchObject([
    { kind: "unknown", allowedDecisions: ["happened", "not-happened"] },
  ]);
  expect((await client.claim(ask)).status).toBe(409);
  await client.outcome(ask, false, "The quota is used up.");
  expect(await intray.actions()).toEqual([]);
  expect(await intray.unread()).toMatchObject([{ status: "failed", headline: "The quota is used up." }]);
});

test("in a session each ask expires by itself, and an approval that nobody comes for is reported", async () => {
  const { client, ...intray } = await startWithClient({ expireAfter: "2h" }, { slack: true });
  const first = await client.ask("scale", SCALE, { session: "s" });
  await intray.advance("90m");
  const second = await client.ask("restart", { service: "search" }, { session: "s" });
  await intray.decide(
    (await intray.actions()).find(({ tool }) => tool === "client:restart"),
    "approve",
  );
  await intray.advance("1h");
  expect((await client.read(first)).status).toBe("expired");
  expect((await client.read(second)).status).toBe("approved");
  await intray.advance("2h");
  expect(await client.read(second)).toMatchObject({
    status: "expired",
    message: expect.stringContaining("never came back"),
  });
  expect((await client.claim(second)).status).toBe(409);
  expect(await intray.unread()).toMatchObject([{ status: "expired" }]);
});

test("a session is one run and one letter; reads ask nobody, and only they may end in silence", async () => {
  const { client, ...intray } = await startWithClient({ interruptOn: { "client:read": false } });
  async function make(tool, session) {
    const ask = await client.ask(tool, { path: "a.txt" }, { session, readOnly: true });
    for (const action of await intray.actions()) await intray.decide(action, "approve");
    expect((await client.claim(ask)).status).toBe(200);
    await client.outcome(ask, true, "ok");
    return ask.status;
  }
  expect(await make("read", "quiet")).toBe("approved");
  expect((await client.report("[SILENT]", { session: "quiet" })).body.id).toBe(null);

  await make("read", "busy");
  expect(await make("write", "busy")).toBe("pending");
  const { body } = await client.report("Wrote a.txt.", { session: "busy", key: "end" });
  expect((await client.report("Wrote a.txt.", { session: "busy", key: "end" })).body).toEqual(body);
  expect((await client.report("Something else.", { key: "end" })).status).toBe(409);
  expect((await intray.show(body.runId)).calls.map(({ tool }) => tool)).toEqual([
    "client:read",
    "client:write",
  ]);

  await make("write", "busy");
  await intray.advance("31m");
  await client.report("[SILENT]", { failed: true });
  const letters = await intray.unread();
  expect(letters.map(({ status }) => status).toSorted()).toEqual(["done", "done", "failed"]);
});

test("a letter leaves what still waits in its session alone", async () => {
  const { client, ...intray } = await startWithClient();
  const ask = await client.ask("scale", SCALE, { session: "s" });
  await client.report("One call is still waiting.", { session: "s" });
  expect(await intray.unread()).toMatchObject([{ headline: "One call is still waiting." }]);
  await intray.decide((await intray.actions())[0], "approve");
  expect((await client.claim(ask)).status).toBe(200);
});

test("a flood is refused at the stated limits, and costs no more than its owner's pings", async () => {
  const { client, lead, ...intray } = await startWithClient({ perMinute: 110 }, { slack: true });
  const send = (key, args = { key }) => client.request("POST", "/asks", { key, tool: "scale", args });
  expect((await send("large", { text: "x".repeat(1_100_000) })).status).toBe(413);
  for (let count = 0; count < 100; count++) await client.ask("scale", { count });
  expect((await send("one more")).body.error.message).toContain("100 calls waiting");
  for (let count = 0; count < 8; count++) await client.report(`Report ${count}`);
  expect((await client.report("One more")).body.error.message).toContain("110 requests a minute");
  for (let hour = 0; hour < 11; hour++) {
    await intray.advance("1h");
    await intray.decide((await intray.actions())[0], "reject");
    await client.ask("scale", { hour });
  }
  expect(lead.messages.length).toBeGreaterThan(0);
  expect(lead.messages.length).toBeLessThanOrEqual(3);
});

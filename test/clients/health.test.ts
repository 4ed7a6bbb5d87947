import { expect, test } from "vitest";
import { CLIENT_TOKEN, startWithClient } from "../support/clients.ts";
import { PEOPLE } from "../support/world.ts";

const clientPart = ({ parts }) => parts.find(({ kind }) => kind === "client");

test("a home with a client is well, and status says when the client was last heard from", async () => {
  const { client, lead, ...intray } = await startWithClient({}, { slack: true });
  expect(await intray.get("/status")).toMatchObject({
    healthy: true,
    triggers: [],
    clients: [{ name: "nightly", heardAt: null, fault: null }],
  });
  await intray.advance("5m");
  await client.report("[SILENT]");
  const { clients } = await intray.get("/status");
  expect(clients).toMatchObject([{ heardAt: "2026-06-01T08:05:00.000Z" }]);
  await intray.after(lead.say("status"));
  expect((await lead.sees("All is working")).text).toContain("was last heard from Mon 1 Jun, 10:05");
});

test("a quiet client is a problem in each digest, through restarts, until its next word", async () => {
  const { client, lead, ...intray } = await startWithClient({ expect: "20h" }, { slack: true });
  await intray.advance("19h");
  await intray.restart();
  expect((await intray.get("/status")).healthy).toBe(true);
  await intray.advance("5h");
  const first = await lead.sees("nightly has not been heard from since it was added on 2026-06-01 10:00");
  expect(first.text).not.toContain("Intray itself");
  await client.report("[SILENT]");
  expect((await intray.get("/status")).healthy).toBe(true);

  await intray.advance("48h");
  const digests = lead.messages.filter(({ text }) => text.includes("last heard from on 2026-06-02 10:00"));
  expect(digests).toHaveLength(2);
  expect((await intray.get("/status")).healthy).toBe(false);
  await client.ask("scale", {});
  expect((await intray.get("/status")).healthy).toBe(true);
});

test("an urgent client's silence climbs, and time in which Intray was down is not held against it unsaid", async () => {
  const people = { ...PEOPLE, lead: { ...PEOPLE.lead, escalateTo: "ops" } };
  const settings = { expect: "1h", urgent: true, escalateAfter: "10m" };
  const { client, lead, ops, ...intray } = await startWithClient(settings, {
    slack: true,
    config: { people },
  });
  await client.report("[SILENT]");
  await intray.restart("2026-06-01T15:00:00+02:00");
  expect(clientPart(await intray.get("/status")).fault.cause).toContain(
    "Intray itself was down for at least 4h 48m",
  );
  await intray.advance("9m");
  expect(lead.messages).toEqual([]);
  await intray.advance("2m");
  await lead.sees("nightly has gone quiet");
  await intray.advance("11m");
  await ops.sees("lead has not taken this up");

  await client.report("[SILENT]");
  const told = lead.messages.length + ops.messages.length;
  await intray.advance("55m");
  expect(lead.messages.length + ops.messages.length).toBe(told);
  await intray.advance("6m");
  expect(lead.messages.at(-1).text).toContain("last heard from on 2026-06-01 15:22");
  expect(lead.messages.at(-1).text).not.toContain("Intray itself");
});

test("a word that was heard by a clock far ahead does not put off noticing silence", async () => {
  const { client, ...intray } = await startWithClient({ expect: "1h" });
  await intray.restart("2027-06-01T10:00:00+02:00");
  await client.report("Done.");
  await intray.restart("2026-06-01T11:00:00+02:00");
  expect((await intray.get("/status")).healthy).toBe(true);
  await intray.advance("61m");
  expect(clientPart(await intray.get("/status")).fault.cause).toContain("gone quiet");
});

test("a client that is turned away is a problem until it gets in, and a stranger is none", async () => {
  const { client, clientWith, lead, ...intray } = await startWithClient({ perMinute: 3 }, { slack: true });
  const fault = async () => clientPart(await intray.get("/status")).fault?.cause;
  await clientWith("a-token-that-nobody-has").report("Hello.");
  expect(await fault()).toBeUndefined();
  expect((await client.report("x".repeat(1_100_000))).status).toBe(413);
  expect(await fault()).toContain("too large");
  await client.report("[SILENT]");
  expect(await fault()).toBeUndefined();
  await client.report("[SILENT]");
  expect((await client.report("One too many.")).status).toBe(429);
  expect(await fault()).toContain("3 requests a minute");

  const token = `${CLIENT_TOKEN}-2`;
  await intray.reconfigure({ clients: { nightly: { owner: "lead", token } } });
  expect((await client.report("With the old token.")).status).toBe(401);
  expect(await fault()).toContain("token from before");
  await clientWith(token).report("[SILENT]");
  expect(await fault()).toBeUndefined();
  await intray.advance("24h");
  const { text } = await lead.sees("A request was refused.");
  for (const cause of ["too large", "3 requests a minute", "token from before"])
    expect(text).toContain(cause);
});

test("a call through the gateway is a word, and a ping is none", async () => {
  const intray = await startWithClient({ expect: "1h" });
  const send = (method, params) =>
    fetch(`${intray.service().url}/mcp`, {
      method: "POST",
      headers: {
        Authorization: `Bearer ${CLIENT_TOKEN}`,
        Accept: "application/json, text/event-stream",
        "Content-Type": "application/json",
      },
      body: JSON.stringify({ jsonrpc: "2.0", id: 1, method, params }),
    }).then((response) => response.text());
  await intray.advance("61m");
  expect(await send("ping")).toContain('"result"');
  expect((await intray.get("/status")).healthy).toBe(false);
  await send("tools/call", { name: "intray_report", arguments: { text: "[SILENT]" } });
  expect((await intray.get("/status")).healthy).toBe(true);
});

test("a skill that takes a client's name locks the client out, and status says so", async () => {
  const { client, ...intray } = await startWithClient({}, { skills: { nightly: {} } });
  expect((await client.report("Hello.")).status).toBe(403);
  expect(clientPart(await intray.get("/status")).fault.cause).toContain("A skill is also called nightly");
});

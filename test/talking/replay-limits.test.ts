// Who may replay, what it may spend, and where the runs' contents may go.
import { expect, test } from "vitest";
import { crmProgram, signIn as signInToCrm } from "../support/crm.ts";
import { startIntray } from "../support/intray.ts";
import { call, say } from "../support/model-server.ts";
import { signIn } from "../support/page.ts";
import { ended, replay, verdictsOf } from "../support/replay.ts";
import { carried, startWithCrm } from "../teams/crm-team.ts";

const people = { lead: { admin: true }, amy: {}, bob: { locale: "zh" }, wen: { auditor: true } };
const tools = ["mcp:shop:*"];

test("people replay their own runs and an admin everyone's, as far as `users` allows", async () => {
  const intray = await startIntray({ config: { people } });
  const [amys, bobs] = [await intray.run("support", "", "amy"), await intray.run("support", "", "bob")];
  const idsIn = ({ runs }) => runs.map(({ id }) => id);
  expect(idsIn(await replay(intray, "support", { person: "amy" }))).toEqual([amys.id]);
  expect(await replay(intray, "support", { person: "wen" })).toMatchObject({
    runs: [],
    spent: { tokens: 0 },
  });
  for (const person of ["amy", "wen"])
    await expect(replay(intray, bobs.id, { person })).rejects.toThrow("Only its owner or an admin");

  const all = await replay(intray, "support");
  expect(idsIn(all)).toEqual([bobs.id, amys.id]);
  const statusFor = async (person) =>
    (await intray.request("GET", `/replays/${all.id}?person=${person}`)).status;
  expect([await statusFor("amy"), await statusFor("wen")]).toEqual([404, 200]);

  intray.home.writeSkill("support", { tools, users: ["amy"] });
  await expect(replay(intray, "support", { person: "bob" })).rejects.toThrow("support");
  expect((await replay(intray, "support")).runs).toMatchObject([
    { notJudged: { cause: "not-allowed" } },
    { verdict: "same" },
  ]);
  await expect(replay(intray, "suport")).rejects.toThrow("support");
  await expect(replay(intray, "support", { since: "June" })).rejects.toThrow("takes a date");
});

test("another model is priced beside the first, and a hosted one gets nothing that was localOnly", async () => {
  const prices = { "own:big": { input: 1000, output: 1000 }, "own:small": { input: 100, output: 100 } };
  const intray = await startIntray();
  const baseUrl = `${intray.model.url}/v1`;
  const providers = { own: { baseUrl, local: true }, hosted: { baseUrl, local: false } };
  expect(await intray.reconfigure({ providers, prices, model: "own:big" })).toEqual([]);
  intray.home.writeSkill("support", { tools, localOnly: true });
  await intray.run("support");

  const cheaper = await replay(intray, "support", { model: "own:small" });
  expect(cheaper.summary.at(-1)).toContain("100 tokens (cost 0.01), against 100 tokens (cost 0.10)");
  await expect(replay(intray, "support", { model: "hosted:any" })).rejects.toThrow("It is localOnly");
  intray.home.writeSkill("support", { tools });
  const { runs } = await replay(intray, "support", { model: "hosted:any" });
  expect(runs).toMatchObject([{ notJudged: { cause: "local-only" } }]);
  expect(intray.model.requests.map(({ body }) => body.model)).toEqual(["big", "small"]);

  intray.home.writeSkill("support", { tools, localOnly: true });
  intray.home.writeSkill("boss", { tools: ["builtin:delegate"], delegates: ["support"] });
  intray.model.script(
    ({ tools }) => (tools.includes("delegate") ? call("delegate", { skill: "support" }) : say("Private.")),
    say("Done."),
  );
  await intray.run("boss");
  expect(verdictsOf(await replay(intray, "boss", { model: "hosted:any" }))).toEqual(["not-judged"]);
  expect(verdictsOf(await replay(intray, "boss", { model: "own:small" }))).toEqual(["same"]);
});

test("it stops short of the daily cap and says so, and a real run still has room", async () => {
  const intray = await startIntray({
    config: { people: { lead: { admin: true } }, limits: { tokensPerDay: 1000 } },
  });
  for (let number = 0; number < 6; number++) await intray.run("support");
  const report = await replay(intray, "support");
  expect(report).toMatchObject({
    status: "stopped",
    stoppedBecause: expect.stringContaining("limits.tokensPerDay"),
  });
  expect(verdictsOf(report)).toEqual(["same", "same", ...Array(4).fill("not-judged")]);
  expect((await intray.run("support")).status).toBe("done");
});

test("a person's own cap stops their replay, and an admin's replay does not count against them", async () => {
  const intray = await startIntray({
    config: { people: { ...people, amy: { limits: { tokensPerDay: 200 } } } },
  });
  await intray.run("support", "", "amy");
  const statuses = [];
  for (const person of ["lead", "amy", "amy"])
    statuses.push((await replay(intray, "support", { person })).status);
  expect(statuses).toEqual(["done", "done", "stopped"]);
});

test("a model that cannot be used stops the replay, and is no verdict and no fault of the service", async () => {
  const intray = await startIntray();
  await intray.run("support");
  const before = await intray.get("/status");
  intray.model.script({ status: 404, message: "No such model" });
  const report = await replay(intray, "support", { model: "openai:typo" });
  expect([verdictsOf(report), report.stoppedBecause]).toEqual([
    ["not-judged"],
    expect.stringContaining("No such model"),
  ]);
  expect(await intray.get("/status")).toEqual(before);

  intray.model.requests.length = 0;
  intray.model.script(() =>
    intray.model.requests.length === 1 ? { status: 429, message: "Busy" } : say("Done."),
  );
  const { body } = await intray.post("/replays", { target: "support" });
  await expect.poll(() => intray.advance("5s").then(() => intray.model.requests.length)).toBe(2);
  expect(verdictsOf(await ended(intray, body))).toEqual(["same"]);
});

test("a slow replay holds up no real run, and a pause or its starter can stop it", async () => {
  const intray = await startIntray({ config: { people } });
  for (const input of ["old", "older"]) await intray.run("support", input, "amy");
  let answer;
  const held = new Promise((resolve) => {
    answer = resolve;
  });
  intray.model.script(({ input }) => (input.includes("old") ? held : say("Done.")));
  const start = (person) => intray.post("/replays", { target: "support", person });
  const [amys, leads] = [(await start("amy")).body, (await start("lead")).body];
  await expect.poll(() => intray.model.requests.length).toBe(4);
  expect((await start("amy")).body.error.message).toContain(`Your replay ${amys.id} is still under way`);
  expect((await intray.run("support", "new")).status).toBe("done");

  expect((await intray.post(`/replays/${leads.id}/cancel`, { person: "wen" })).status).toBe(403);
  expect((await intray.post(`/replays/${leads.id}/cancel`)).body.stoppedBecause).toBe("Cancelled by lead.");
  await intray.post("/pause");
  answer(say("Done."));
  expect(verdictsOf(await ended(intray, amys))).toEqual(["same", "not-judged"]);
  expect((await start("amy")).body.error.message).toContain("paused");
  expect((await replay(intray, "support")).status).toBe("done");
});

test("the page starts a replay and shows its report in the reader's language, with outside text as text", async () => {
  const intray = await startIntray({ config: { people } });
  intray.model.script(call("shop__reply", { body: "Sorry." }), say("Replied."));
  await intray.run("support", "", "bob");
  await intray.decide((await intray.actions("bob"))[0], "approve", { person: "bob" });
  intray.model.script(call("shop__reply", { body: "<b>Sorry</b>" }), say("Replied again."));
  const page = await signIn(intray, "bob");

  const refused = await (await page.post("/replay", { target: "support", model: "cheap" })).text();
  expect(refused).toMatch(/Write the provider and then the model.*value="cheap"/s);
  const address = (await page.post("/replay", { target: "support", model: "", limit: "" })).headers.get(
    "Location",
  );
  await ended(intray, { id: address.split("/").at(-1) });
  const report = await page.read(address);
  for (const part of ["1 个有差异", "换了措辞", "&lt;b&gt;Sorry&lt;/b&gt;", "Replied again.", "200 个 token"])
    expect(report).toContain(part);
  expect(await page.read("/replay")).toContain(address);
  expect((await (await signIn(intray, "amy")).get(address)).status).toBe(404);
});

test("a run on someone's own account is replayed without their server being started or called", async () => {
  const crm = crmProgram();
  const { model, ...intray } = await startWithCrm(crm);
  model.script(call("crm__list_deals"), ({ results }) => say(results[0].text));
  for (const person of ["amy", "bob"]) {
    await signInToCrm(intray, person);
    await intray.run("brief", "", person);
  }
  const then = model.requests.splice(0).map(({ body }) => body);
  await replay(intray, "brief", { person: "amy" });
  expect(model.requests.map(({ body }) => body)).toEqual(then.slice(0, 2));

  await intray.restart();
  expect((await replay(intray, "brief")).runs).toMatchObject([
    { verdict: "same", letter: "The deals of bob" },
    { verdict: "same", letter: "The deals of amy" },
  ]);
  await intray.request("DELETE", "/credentials?person=bob&server=crm");
  expect((await replay(intray, "brief")).runs[0].notJudged.text).toContain("bob is not signed in");
  expect([crm.running(), carried(crm)]).toEqual([[], ["list_deals amy", "list_deals bob"]]);
});

// What each run was made with, figures by version, and a skill that a change has silenced.
import { createHash } from "node:crypto";
import { expect, test } from "vitest";
import { startIntray } from "../support/intray.ts";
import { call, say } from "../support/model-server.ts";
import { signIn } from "../support/page.ts";
import { cli } from "../support/process.ts";

const tools = ["mcp:shop:*"];
const hourly = (skill) => ({ triggers: { hourly: { skill, cron: "30 * * * *", owner: "lead" } } });

test("a run's page shows its version, its model and its prompt, until its transcript is pruned", async () => {
  const secret = "sk-a-secret-that-is-long-enough";
  const { model, ...intray } = await startIntray({
    env: { SHOP_TOKEN: secret },
    skills: { support: { body: "Be <b>kind</b> to customers." } },
    config: { rules: [{ tool: "mcp:shop:refund", approvers: ["ops"] }], retention: { transcripts: "1d" } },
  });
  model.script(call("shop__refund", { order: "A-1", amount: 120 }), say("Refunded."));
  const { id } = await intray.run("support", `The key is ${secret}`);
  await intray.decide((await intray.actions("ops"))[0], "approve", { person: "ops" });
  const text = intray.home.read("skills/support/SKILL.md");
  const version = createHash("sha256").update(text).digest("hex").slice(0, 12);
  const run = await intray.show(id);
  expect(run).toMatchObject({ version, model: "openai:scripted", trial: null });
  expect((await cli(intray, "show", id)).stdout).toContain(`Version ${version} · openai:scripted`);

  const read = async (person) => (await signIn(intray, person)).read(`/runs/${id}`);
  const page = await read("lead");
  expect(page).toContain(`Version ${version} · Model openai:scripted`);
  expect(page).toMatch(/Be &lt;b&gt;kind.*This run started on Monday 2026-06-01 10:00.*The key is/s);
  expect(page).not.toContain(secret);
  expect(await read("ops")).toMatch(/^(?!.*This run started on).*Model openai:scripted/s);

  await intray.post(`/letters/${run.letterId}/read`, {});
  await intray.advance("3d");
  expect(await read("lead")).toMatch(/^(?!.*This run started on).*Model openai:scripted/s);
});

test("an edit silences a skill that always reported: one digest says so, and stats show it by version", async () => {
  const { model, lead, ...intray } = await startIntray({ slack: true, config: hourly("support") });
  model.script(({ system }) => say(system.includes("Only emergencies") ? "[SILENT]" : "Three new orders."));
  await intray.advance("5h");
  intray.home.writeSkill("support", { tools }, "Only emergencies.");
  await intray.advance("2h");
  await lead.say("digest");
  await lead.sees(/hourly.*always reported until its text changed.*intray replay support/s);
  await intray.advance("1h");
  await intray.reconfigure({ model: "openai:cheap" });
  await intray.advance("1h");
  await intray.after(lead.say("digest"));
  expect(lead.messages.filter(({ text }) => text.includes("always reported"))).toHaveLength(1);

  expect((await intray.get("/stats")).skills).toMatchObject([
    {
      runs: 9,
      silent: 4,
      versions: [
        { model: "openai:cheap", runs: 1, silent: 1, since: "2026-06-01T16:30:00.000Z" },
        { model: "openai:scripted", runs: 3, silent: 3, since: "2026-06-01T13:30:00.000Z" },
        { model: "openai:scripted", runs: 5, silent: 0, since: "2026-06-01T08:30:00.000Z" },
      ],
    },
  ]);
  await lead.say("stats support");
  await lead.sees(/44% were silent.*openai:cheap · since .*18:30.*100% were silent/s);
  expect((await cli(intray, "stats")).stdout).toMatch(/Silent.*Version \w{12} · openai:cheap.* 1 +100%/s);
  expect(await (await signIn(intray, "lead")).read("/stats")).toMatch(/Silent runs.*openai:cheap · since/s);
});

test("a watch with nothing new has not gone silent, but one that a new model says nothing about has", async () => {
  const skills = { watcher: { watch: { tool: "mcp:shop:status" } } };
  const { model, lead, shop, ...intray } = await startIntray({
    slack: true,
    skills,
    config: hourly("watcher"),
  });
  model.script(({ body }) => say(body.model === "cheap" ? "[SILENT]" : "It has changed."));
  for (const state of "abcde") {
    shop.setState(state);
    await intray.advance("1h");
  }
  await intray.reconfigure({ model: "openai:cheap" });
  await intray.advance("2h");
  await lead.say("digest");
  expect((await lead.sees("It has changed.")).text).not.toContain("always reported");
  shop.setState("f");
  await intray.advance("1h");
  await lead.say("digest");
  await lead.sees("always reported until its model changed");
  expect((await intray.get("/stats")).skills[0].versions).toMatchObject([{ runs: 1 }, { runs: 7 }]);
});

test("guidance that silences a skill is named as the change", async () => {
  const { model, lead, ...intray } = await startIntray({ slack: true, config: hourly("support") });
  model.script(say("Three new orders."));
  await intray.advance("5h");
  model.script(call("shop__refund", { order: "A-1", amount: 1 }), say("Left it."));
  await intray.run("support");
  await intray.decide((await intray.actions())[0], "reject", {
    message: "Leave orders alone",
    remember: true,
  });
  model.script(say("[SILENT]"));
  await intray.advance("1h");
  await lead.say("digest");
  expect((await lead.sees("always reported")).text).toContain("until its guidance changed");
});

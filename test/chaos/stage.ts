// Everything around the program: platforms, model, shop, people, and a home for each replica.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { TOKEN } from "../support/api.ts";
import { startFeishu } from "../support/feishu/index.ts";
import { makeHome } from "../support/home.ts";
import { startModel } from "../support/model-server.ts";
import { cli } from "../support/process.ts";
import { startSlack } from "../support/slack/index.ts";
import { makeDice } from "./dice.ts";
import { clientSettings } from "./errands.ts";
import { makePeople } from "./people.ts";
import { watchShop } from "./shop.ts";
import { MODEL_SCRIPT, RULES, SKILLS } from "./skills.ts";

export async function setStage({ seed, kills, replicas }) {
  const database = replicas > 1 ? await (await import("../support/postgres.ts")).startPostgres() : undefined;
  if (database) onTestFinished(() => database.stop());
  const [slack, feishu, model] = await Promise.all([startSlack(), startFeishu(), startModel()]);
  onTestFinished(() => Promise.all([slack.close(), feishu.close(), model.close()]));
  model.script(...MODEL_SCRIPT);
  slack.sockets.pick = feishu.sockets.pick = makeDice(seed, "sockets").pick;

  const homes = Array.from({ length: replicas }, () => makeHome());
  const shop = watchShop(homes[0]);
  const people = makePeople({ slack, feishu }, kills);
  const env = {
    INTRAY_API_TOKEN: TOKEN,
    ...(database && { INTRAY_DATABASE_URL: database.url }),
    CHAOS_CLOCK_FILE: join(homes[0].parent, "clock-offset"),
    ...slack.env,
    ...feishu.env,
  };
  writeFileSync(env.CHAOS_CLOCK_FILE, "0");
  const config = configuration(people, model);
  for (const home of homes) {
    home.write("intray.yaml", config);
    home.write(".mcp.json", { mcpServers: { shop: shop.entry, files: { command: "none", disabled: true } } });
    for (const [id, { body, ...frontmatter }] of Object.entries(SKILLS))
      home.writeSkill(id, frontmatter, body);
    const { code, stdout, stderr } = await cli({ home, env }, "mcp", "approve", "--all");
    if (code !== 0) throw new Error(`The shop was not approved: ${stdout}${stderr}`);
  }
  return { slack, feishu, model, shop, database, homes, env, config, ...people };
}

function configuration({ staff, everyone }, model) {
  const triggers = staff.flatMap(({ id }) =>
    ["stepwise", "modelled"].map((skill) => [
      `${skill}-${id}`,
      { skill, owner: id, webhook: { secret: TOKEN } },
    ]),
  );
  return {
    listen: "127.0.0.1:0",
    model: "openai:scripted",
    providers: { openai: { baseUrl: `${model.url}/v1` } },
    people: Object.fromEntries(everyone.map(({ id, entry }) => [id, entry])),
    attention: { quiet: false, pingsPerDay: "unlimited", gap: 0 },
    limits: { tokensPerDay: "unlimited" },
    rules: RULES,
    triggers: Object.fromEntries(triggers),
    clients: clientSettings(staff),
  };
}

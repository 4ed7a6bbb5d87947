// The whole built service, started and asked as in use. Only its model's client is replaced.
import { mkdirSync, statSync, writeFileSync } from "node:fs";
import { Agent, request } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import Database from "better-sqlite3";
import { chatCompletions, responses } from "../../../dist/src/agent/model/clients/openai.js";
import { runCli } from "../../../dist/src/cli/program.js";
import { locateHome } from "../../../dist/src/config/home.js";
import { systemClock } from "../../../dist/src/lib/clock.js";
import { startService } from "../../../dist/src/service/index.js";
import { ScriptedModel, shopIn } from "./scripted.mjs";

const TOKEN = "a-token-for-benchmarks";

export async function open(folder) {
  const model = new ScriptedModel({});
  for (const client of [chatCompletions, responses])
    client.ask = ({ messages, signal }) => model.invoke(messages, { signal });
  const home = locateHome(join(folder, "home"), {});
  mkdirSync(join(home.skills, "work"), { recursive: true });
  writeFileSync(
    join(home.skills, "work/SKILL.md"),
    '---\ndescription: Works.\ntools: ["mcp:shop:*"]\n---\nWork.',
  );
  writeFileSync(
    home.mcp,
    JSON.stringify({ mcpServers: { shop: shopIn(folder), files: { command: "none", disabled: true } } }),
  );
  // A window so large that nothing is folded away, as the baseline folds nothing.
  const providers = { openai: { apiKey: "unused", contextWindow: 2_000_000 } };
  writeFileSync(
    home.config,
    JSON.stringify({ listen: "127.0.0.1:0", model: "openai:scripted", providers, limits: { steps: 1000 } }),
  );
  await runCli(["", "", "--home", home.root, "mcp", "approve", "--all"]);
  const service = await startService({
    home,
    env: { INTRAY_API_TOKEN: TOKEN },
    clock: systemClock,
    logTo: process.stderr,
  });
  await service.ready;

  const options = {
    method: "POST",
    headers: { Authorization: `Bearer ${TOKEN}` },
    agent: new Agent({ keepAlive: true }),
  };
  const start = () =>
    new Promise((resolve) =>
      request(`${service.url}/api/runs`, options, (answer) => resolve(json(answer))).end(
        '{"skill":"work","input":"Go."}',
      ),
    );
  return {
    /** Until all that follows from them is done, their letters and the planner's look at those too. */
    async run(together = 1) {
      await Promise.all(Array.from({ length: together }, start));
      // Asking without a pause would take the processor from the service. Up to a millisecond too much is counted.
      while (!service.isIdle()) await sleep(1);
    },
    async close() {
      await service.stop();
      const database = new Database(home.database);
      const wrong = database
        .prepare("select * from runs where status not in ('done', 'silent', 'waiting')")
        .get();
      database.close();
      if (wrong) throw new Error(`A run went wrong: ${wrong.reason}`);
      return statSync(home.database).size + statSync(home.checkpoints).size;
    },
  };
}

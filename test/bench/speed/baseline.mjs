// The agent that one would build by hand, with its defaults.
import { statSync } from "node:fs";
import { join } from "node:path";
import { MessagesDeltaValue, StateSchema } from "@langchain/langgraph";
import { SqliteSaver } from "@langchain/langgraph-checkpoint-sqlite";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { createAgent, humanInTheLoopMiddleware, tool } from "langchain";
import { ScriptedModel, script, shopIn } from "./scripted.mjs";

export async function open(folder, variant) {
  const client = new Client({ name: "baseline", version: "1" });
  await client.connect(new StdioClientTransport(shopIn(folder)));
  const listed = [];
  for (let page = {}; listed.length === 0 || page.nextCursor; listed.push(...page.tools))
    page = await client.listTools({ cursor: page.nextCursor });
  const tools = listed.map(({ name, description = name, inputSchema: schema }) =>
    tool(async (args) => (await client.callTool({ name, arguments: args })).content[0].text, {
      name: `shop__${name}`,
      description,
      schema,
    }),
  );
  const file = join(folder, "checkpoints.db");
  const checkpointer = SqliteSaver.fromConnString(file);
  const agent = createAgent({
    ...{ model: new ScriptedModel({}), tools, checkpointer },
    middleware: [humanInTheLoopMiddleware({ interruptOn: { shop__refund: true } })],
    ...(variant === "delta" && { stateSchema: new StateSchema({ messages: MessagesDeltaValue }) }),
  });
  let runs = 0;
  async function runOne() {
    const options = { configurable: { thread_id: String(++runs) }, recursionLimit: 10_000 };
    const { messages } = await agent.invoke({ messages: [{ role: "user", content: "Go." }] }, options);
    if (messages.length !== 2 + 2 * script.calls || messages[2].content.length !== 2048)
      throw new Error(`The run went wrong: ${messages[2]?.content}`);
  }
  return {
    run: (together = 1) => Promise.all(Array.from({ length: together }, runOne)),
    async close() {
      await client.close();
      checkpointer.db.close();
      return statSync(file).size;
    },
  };
}

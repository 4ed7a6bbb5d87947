// Stands in for a cloud provider's MCP server. Its state is one JSON file.
import { readFileSync, writeFileSync } from "node:fs";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { z } from "zod";

const server = new McpServer({ name: "cloud", version: "1" });
const read = () => JSON.parse(readFileSync(process.argv[2], "utf8"));
const answer = (value) => ({ content: [{ type: "text", text: JSON.stringify(value) }] });

server.registerTool("list_idle_disks", { annotations: { readOnlyHint: true } }, () => answer(read().idle));
server.registerTool(
  "delete_disk",
  { inputSchema: { disk: z.string(), project: z.string() }, annotations: { destructiveHint: true } },
  ({ disk }) => {
    const { idle, deleted } = read();
    const state = { idle: idle.filter((one) => one.disk !== disk), deleted: [...deleted, disk] };
    writeFileSync(process.argv[2], JSON.stringify(state));
    return answer({ operation: `op-${1000 + state.deleted.length}` });
  },
);

await server.connect(new StdioServerTransport());

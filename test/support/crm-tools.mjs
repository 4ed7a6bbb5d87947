// The tools of a CRM in which everyone has an account of their own. A token that starts with "bad" is refused.
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { z } from "zod";

/** Whose token it is: `amy` for `amy-4f9Kq2xT7bLm0ZpR`. */
export const holderOf = (token) => token.split("-")[0];

/** `note` is told of each call, with the token that it carried. Only a holder named `boss` is offered `purge`. */
export function makeCrm(token, note) {
  const holder = holderOf(token);
  const server = new McpServer({ name: "crm", version: "1" }, { instructions: `You act for ${holder}.` });
  const add = (name, definition, answer) =>
    server.registerTool(name, { inputSchema: {}, ...definition }, async (args) => {
      note({ tool: name, args, token });
      if (holder === "bad") return { isError: true, content: [{ type: "text", text: "401 Unauthorized" }] };
      return { content: [{ type: "text", text: await answer(args) }] };
    });
  const reads = { annotations: { readOnlyHint: true, openWorldHint: false } };
  add("list_deals", reads, () => `The deals of ${holder}`);
  add("show_token", reads, () => `Signed in with ${token}`);
  add(
    "close_deal",
    {
      inputSchema: { deal: z.string(), amount: z.number().optional() },
      annotations: { destructiveHint: true },
    },
    ({ deal }) => `Closed ${deal} for ${holder}`,
  );
  if (holder === "boss") add("purge", { annotations: { destructiveHint: true } }, () => "Purged");
  return { server, add, reads };
}

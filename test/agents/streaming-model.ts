// A scripted model for the coding agents, which read only streams: Anthropic's messages and OpenAI's responses.
import { randomUUID } from "node:crypto";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";

/**
 * Each turn is `{ text }`, `{ tool: { name, args, namespace? } }`, or a function from the tool results so far to one
 * of those. The turn is chosen by how many results the conversation holds, so a resumed session goes on from its place.
 */
export async function startStreamingModel() {
  let turns = [];
  const requests = [];
  const server = createServer(async (incoming, response) => {
    const dialect = DIALECTS[new URL(incoming.url, "http://model").pathname];
    if (!dialect || incoming.method !== "POST") return response.writeHead(404).end();
    const body = await json(incoming);
    const request = { body, ...dialect.read(body) };
    // Claude Code also asks for small things of its own, such as a title, and offers no tools then.
    const isAside = dialect === anthropic && !body.tools?.length;
    if (!isAside) requests.push(request);
    const scripted = isAside ? { text: "Fine." } : turns[Math.min(request.results.length, turns.length - 1)];
    let turn;
    try {
      turn = typeof scripted === "function" ? await scripted(request.results) : scripted;
    } catch (error) {
      // The agent ends, and the test fails with the cause, where both would otherwise wait for an answer.
      response.writeHead(400).end();
      throw error;
    }
    response.writeHead(200, { "Content-Type": "text/event-stream" });
    for (const event of dialect.write(turn, randomUUID().replaceAll("-", ""), body.model)) {
      response.write(`event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
    }
    response.end();
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => new Promise((resolve) => server.close(resolve).closeAllConnections()));
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    requests,
    script(...next) {
      turns = next;
    },
    /** What each tool call answered, as of the latest request. */
    get results() {
      return requests.at(-1)?.results ?? [];
    },
    /** All that the model was told after its first call: the results, and whatever a hook added. */
    get told() {
      return requests.at(-1)?.told ?? "";
    },
  };
}

const textOf = (content = "") =>
  typeof content === "string" ? content : content.map(({ text = "" }) => text).join("\n");

const after = (items, isCall) => (items.some(isCall) ? items.slice(items.findIndex(isCall)) : []);

const anthropic = {
  read({ messages }) {
    const parts = messages.flatMap(({ role, content }) =>
      (typeof content === "string" ? [{ text: content }] : content).map((part) => ({ role, ...part })),
    );
    return {
      results: parts.filter(({ type }) => type === "tool_result").map(({ content }) => textOf(content)),
      told: after(parts, ({ type }) => type === "tool_use")
        .filter(({ role }) => role !== "assistant")
        .map((part) => part.text ?? textOf(part.content))
        .join("\n"),
    };
  },
  write({ text, tool }, id, model) {
    const usage = { input_tokens: 90, output_tokens: 10 };
    const [block, delta] = tool
      ? [
          { type: "tool_use", id: `toolu_${id}`, name: tool.name, input: {} },
          { type: "input_json_delta", partial_json: JSON.stringify(tool.args) },
        ]
      : [
          { type: "text", text: "" },
          { type: "text_delta", text },
        ];
    const message = { id: `msg_${id}`, type: "message", role: "assistant", model, content: [], usage };
    return [
      { type: "message_start", message },
      { type: "content_block_start", index: 0, content_block: block },
      { type: "content_block_delta", index: 0, delta },
      { type: "content_block_stop", index: 0 },
      { type: "message_delta", delta: { stop_reason: tool ? "tool_use" : "end_turn" }, usage },
      { type: "message_stop" },
    ];
  },
};

const openai = {
  read: ({ input }) => ({
    results: input.filter(({ type }) => type?.endsWith("_call_output")).map(({ output }) => textOf(output)),
    told: after(input, ({ type }) => type?.endsWith("_call"))
      .filter(({ role }) => role !== "assistant")
      .map((item) => textOf(item.output ?? item.content))
      .join("\n"),
  }),
  write({ text, tool }, id) {
    const call = tool && { call_id: `call_${id}`, name: tool.name, namespace: tool.namespace };
    const item = !tool
      ? { type: "message", id: `msg_${id}`, role: "assistant", content: [{ type: "output_text", text }] }
      : typeof tool.args === "string"
        ? { type: "custom_tool_call", ...call, input: tool.args }
        : { type: "function_call", ...call, arguments: JSON.stringify(tool.args) };
    const usage = { input_tokens: 90, output_tokens: 10, total_tokens: 100 };
    return [
      { type: "response.created", response: { id: `resp_${id}` } },
      { type: "response.output_item.done", output_index: 0, item },
      { type: "response.completed", response: { id: `resp_${id}`, usage } },
    ];
  },
};

const DIALECTS = { "/v1/messages": anthropic, "/v1/responses": openai };

// A scripted model, spoken to over HTTP by the real OpenAI and Anthropic clients.
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

export const say = (text) => ({ text });
export const call = (name, args = {}, text = "") => ({ text, calls: [{ name, args }] });
export const calls = (...pairs) => ({ calls: pairs.map(([name, args = {}]) => ({ name, args })) });

/**
 * `script(...turns)` sets what it answers, by how many turns the conversation has had, so that any number
 * of runs, and a run that asks again after a crash, each follow it from their own place. The last turn
 * repeats. A turn is `{ text, calls, cutOff, finish }`, `{ status, message, headers }`, `{ hang: true }`, or a
 * function from the request to one of those.
 */
export async function startModel() {
  let turns = [say("Done.")];
  const requests = [];
  const server = createServer(async (incoming, response) => {
    const body = await json(incoming);
    const dialect = incoming.url.endsWith("/messages") ? anthropic : openai;
    const request = { path: incoming.url, headers: incoming.headers, body, ...dialect.read(body) };
    requests.push(request);
    const taken = body.messages.filter(({ role }) => role === "assistant").length;
    const scripted = turns[Math.min(taken, turns.length - 1)];
    const turn = faultIn(request) ?? (typeof scripted === "function" ? await scripted(request) : scripted);
    if (turn.hang) return;
    response.writeHead(turn.status ?? 200, { "Content-Type": "application/json", ...turn.headers });
    response.end(
      JSON.stringify(turn.status ? { error: { type: "error", message: turn.message } } : dialect.write(turn)),
    );
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    requests,
    script(...next) {
      turns = next;
    },
    /** The tool results in the latest request. */
    get results() {
      return requests.at(-1).results.map(({ text }) => text);
    },
    close: () => new Promise((resolve) => server.close(resolve).closeAllConnections()),
  };
}

/** What both providers refuse. */
function faultIn({ tools, callIds, results }) {
  const refuse = (message) => ({ status: 400, message });
  if (tools.some((name) => !/^[\w-]{1,64}$/.test(name))) return refuse("Illegal tool name");
  if (new Set(tools).size < tools.length) return refuse("Duplicate tool name");
  if (new Set(callIds).size < callIds.length) return refuse("Duplicate call id");
  if (callIds.join() !== results.map(({ id }) => id).join()) return refuse("Each call needs one result");
}

const textOf = (content) =>
  typeof content === "string" ? content : content.map(({ text }) => text).join("");

/** What the tool answered. The time that follows it is in the request's `body`. */
const resultIn = (content) => textOf(content).replace(/\n\n\[It is now [^\]]+\]$/, "");

// Every call gets the same id, as some models give.
const openai = {
  read: ({ messages, tools = [] }) => ({
    system: textOf(messages[0].content),
    input: textOf(messages[1].content),
    tools: tools.map((tool) => tool.function.name),
    callIds: messages.flatMap((message) => message.tool_calls?.map(({ id }) => id) ?? []),
    results: messages
      .filter(({ role }) => role === "tool")
      .map((message) => ({ id: message.tool_call_id, text: resultIn(message.content) })),
  }),
  write: ({ text = "", calls, cutOff, finish, cached = 0 }) => ({
    id: "completion",
    choices: [
      {
        index: 0,
        finish_reason: finish !== undefined ? finish : cutOff ? "length" : calls ? "tool_calls" : "stop",
        message: {
          role: "assistant",
          content: text,
          tool_calls: calls?.map(({ name, args }) => ({
            id: "call_0",
            type: "function",
            function: { name, arguments: typeof args === "string" ? args : JSON.stringify(args) },
          })),
        },
      },
    ],
    usage: {
      prompt_tokens: 90,
      completion_tokens: 10,
      total_tokens: 100,
      prompt_tokens_details: { cached_tokens: cached },
    },
  }),
};

const anthropic = {
  read({ system, messages, tools = [] }) {
    const parts = (kind) => messages.flatMap(({ content }) => content).filter(({ type }) => type === kind);
    return {
      system: textOf(system),
      input: textOf(messages[0].content),
      tools: tools.map(({ name }) => name),
      callIds: parts("tool_use").map(({ id }) => id),
      results: parts("tool_result").map((part) => ({ id: part.tool_use_id, text: resultIn(part.content) })),
    };
  },
  write: ({ text, calls = [], cutOff }) => ({
    id: `msg_${crypto.randomUUID()}`,
    type: "message",
    role: "assistant",
    stop_reason: cutOff ? "max_tokens" : calls.length > 0 ? "tool_use" : "end_turn",
    content: [
      ...(text ? [{ type: "text", text }] : []),
      ...calls.map(({ name, args, id = "toolu_0" }) => ({ type: "tool_use", id, name, input: args })),
    ],
    usage: { input_tokens: 90, output_tokens: 10 },
  }),
};

// The MCP SDK's own client at the gateway. It gives up on a call long before a person decides, and sends it again.
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { closingWords } from "./skills.ts";

/** A cancellation that Intray hears later than this after the request may no longer count. */
const HEARD_MS = 4_000;

export function makeGatewayClients({ fleet, tally }, dice, { persist }) {
  /** `wire` is what became of the latest call's `answer` and `cancellation`, whatever the SDK made of them. */
  async function connect({ token }) {
    const wire = {};
    // As through a load balancer: each request goes to any replica that is up.
    async function toAnyReplica(request) {
      const response = await fleet.withReplica((url) => fetch(`${url}/mcp`, request), true);
      if (!response) throw new Error("No replica is up");
      return response;
    }
    const transport = new StreamableHTTPClientTransport(new URL("http://127.0.0.1/mcp"), {
      requestInit: { headers: { Authorization: `Bearer ${token}` } },
      fetch(_url, request) {
        const response = toAnyReplica(request);
        const { method } = JSON.parse(request.body ?? "{}");
        if (method === "tools/call") wire.answer = response.then(resultIn).catch(() => undefined);
        if (method === "notifications/cancelled") wire.cancellation = response.catch(() => undefined);
        return response;
      },
    });
    const client = new Client({ name: "chaos", version: "1" });
    return client.connect(transport, { timeout: 2_000 }).then(
      () => ({ client, wire }),
      () => client.close(),
    );
  }

  /** Sends it until an answer comes that `isFinal`. */
  function callUntil({ client, wire }, call, isFinal) {
    let sent = 0;
    return persist(async () => {
      if (fleet.live().length === 0) return undefined;
      if (sent++ > 0) tally("clients", "gateway calls sent again");
      // It grows more patient, up to three seconds.
      const timeout = 20 + dice.below(Math.min(100 * 2 ** sent, 3_000));
      const heardBy = Date.now() + HEARD_MS;
      wire.cancellation = undefined;
      const answer = await client
        .callTool(call, undefined, { timeout })
        .catch(() => (call._meta ? undefined : answerUnlessCancelled(wire, heardBy)));
      return answer && isFinal(answer) && answer;
    });
  }

  /**
   * If a cancellation goes to a process that is dead or frozen, the answer counts as handed over, and the same call with
   * no id is then a new one. No server can tell it from one, so here the client goes on listening instead.
   */
  async function answerUnlessCancelled({ answer, cancellation }, heardBy) {
    if ((await cancellation) && Date.now() < heardBy) return undefined;
    const late = await answer;
    if (late && stateOf(late) !== "pending") tally("clients", "answers after a lost cancellation");
    return late;
  }

  async function run(errand, hasCallIds) {
    const { name, amount } = errand;
    const connection = await persist(() => connect(errand.client));
    const { client } = connection;
    errand.session = client.transport.sessionId;
    const idOf = (callId) => (hasCallIds ? { _meta: { callId } } : {});
    const call = errand.key.startsWith("label")
      ? { name: "shop__label", arguments: { name }, ...idOf(name) }
      : { name: "shop__refund", arguments: { order: name, amount }, ...idOf(name) };
    try {
      const hasEnded = (answer) => ![undefined, "pending"].includes(stateOf(answer));
      const answer = await callUntil(connection, call, hasEnded);
      if (stateOf(answer) === "done") errand.result = answer.content[0].text;
      if (!hasCallIds) return;
      // With its id it is the same call even after its result has been handed over.
      await callUntil(connection, call, hasEnded);
      const report = {
        name: "intray_report",
        arguments: { text: closingWords(name) },
        ...idOf(`end of ${name}`),
      };
      const { content } = await callUntil(connection, report, ({ isError }) => !isError);
      errand.letterIds = new Set([content[0].text.match(/as (\w+)/)[1]]);
    } finally {
      await client.close();
    }
  }

  return {
    "gateway with call ids": (errand) => run(errand, true),
    "gateway without call ids": (errand) => run(errand, false),
  };
}

/** Undefined if Intray met a fault before it could say. */
const stateOf = ({ _meta }) => _meta?.["intray/state"];

async function resultIn(response) {
  const events = await response.clone().text();
  return [...events.matchAll(/^data: (.+)$/gm)].map(([, data]) => JSON.parse(data)).at(-1)?.result;
}

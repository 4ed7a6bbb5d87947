// The MCP SDK's own client at the gateway. It gives up on a call long before a person decides, and sends it again.
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { closingWords } from "./skills.ts";

export function makeGatewayClients({ fleet, tally }, dice, { persist }) {
  /** As through a load balancer: each request goes to any replica that is up. */
  const toAnyReplica = async (_url, request) =>
    (await fleet.withReplica((url) => fetch(`${url}/mcp`, request), true)) ??
    Promise.reject(new Error("No replica is up"));

  async function connect({ token }) {
    const client = new Client({ name: "chaos", version: "1" });
    const transport = new StreamableHTTPClientTransport(new URL("http://127.0.0.1/mcp"), {
      fetch: toAnyReplica,
      requestInit: { headers: { Authorization: `Bearer ${token}` } },
    });
    return client.connect(transport, { timeout: 2_000 }).then(
      () => client,
      () => client.close(),
    );
  }

  /** Sends it until an answer comes that `isFinal`. */
  function callUntil(client, call, isFinal) {
    let sent = 0;
    return persist(async () => {
      if (fleet.live().length === 0) return undefined;
      if (sent++ > 0) tally("clients", "gateway calls sent again");
      const timeout = 20 + dice.below(dice.pick([200, 1_500]));
      const answer = await client.callTool(call, undefined, { timeout }).catch(() => undefined);
      return answer && isFinal(answer) && answer;
    });
  }

  async function run(errand, hasCallIds) {
    const { name, amount } = errand;
    // Nobody is asked about a label, so only the gateway stands between it and a repeat.
    if (dice.chance(0.4)) errand.key = `label ${name}`;
    const client = await persist(() => connect(errand.client));
    errand.session = client.transport.sessionId;
    const idOf = (callId) => (hasCallIds ? { _meta: { callId } } : {});
    const call = errand.key.startsWith("label")
      ? { name: "shop__label", arguments: { name }, ...idOf(name) }
      : { name: "shop__refund", arguments: { order: name, amount }, ...idOf(name) };
    try {
      const hasEnded = (answer) => ![undefined, "pending"].includes(stateOf(answer));
      const answer = await callUntil(client, call, hasEnded);
      if (stateOf(answer) === "done") errand.result = answer.content[0].text;
      if (!hasCallIds) return;
      // With its id it is the same call even after its result has been handed over.
      await callUntil(client, call, hasEnded);
      const report = {
        name: "intray_report",
        arguments: { text: closingWords(name) },
        ...idOf(`end of ${name}`),
      };
      const { content } = await callUntil(client, report, ({ isError }) => !isError);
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

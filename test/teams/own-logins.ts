// A team on both platforms, with a server that takes values, a program that does, and a server that takes an OAuth login.
import { expect } from "vitest";
import { startIntray } from "../support/intray.ts";
import { startRemote } from "../support/remote-server.ts";
import { approveServers } from "../support/world.ts";

export const PEOPLE = {
  lead: { slack: "U_LEAD", timezone: "Europe/Berlin", admin: true },
  amy: { slack: "U_AMY", timezone: "Europe/Berlin" },
  wen: { feishu: "ou_wen", timezone: "Asia/Shanghai", locale: "zh" },
};

const oneCallTo = (server) => ({
  tools: [`mcp:${server}:send`],
  interruptOn: { [`mcp:${server}:send`]: false },
  steps: [{ id: "ask", tool: `mcp:${server}:send` }],
});

/** The CRM takes any key that begins with `good-`. `list` answers its tools/list. */
export async function startWithOwnServers({ env, list } = {}) {
  const intray = await startIntray({
    env,
    slack: true,
    feishu: true,
    config: { people: PEOPLE, groups: { sales: ["amy", "wen"] } },
    skills: { "ask-crm": oneCallTo("crm"), "ask-calendar": oneCallTo("calendar") },
  });
  const oauth = { now: intray.clock.now };
  const [crm, calendar] = [await startRemote({ oauth, list }), await startRemote({ oauth })];
  crm.issuer.accepts = (header = "") => header.startsWith("Bearer good-");
  const servers = {
    files: { command: "none", disabled: true },
    shop: intray.shop.entry,
    till: { ...intray.shop.entry, perPerson: true, env: { USER: "${person.USER}", KEY: "${person.KEY}" } },
    crm: {
      url: crm.url,
      perPerson: true,
      users: ["@sales"],
      headers: { Authorization: "Bearer ${person.CRM_TOKEN}" },
    },
    calendar: { url: calendar.url, perPerson: true },
  };
  async function useServers(changes) {
    intray.home.write(".mcp.json", { mcpServers: { ...servers, ...changes } });
    await approveServers(intray.home, intray.env);
    expect(await intray.reconfigure()).toEqual([]);
  }
  await useServers();

  return {
    ...intray,
    crm,
    calendar,
    servers,
    useServers,
    amy: intray.slack.user("U_AMY"),
    wen: intray.feishu.user("ou_wen"),
    stateOf: async (person, server) =>
      (await intray.get(`/credentials?person=${person}`)).items.find((item) => item.server === server)?.state,
    /** The Authorization header with which a run of this person's reaches the server. */
    async headerOf(person, name) {
      const remote = { crm, calendar }[name];
      const before = remote.made.length;
      await intray.run(`ask-${name}`, undefined, person);
      expect(remote.made.slice(before)).toEqual(["send"]);
      return remote.requests.at(-1).authorization;
    },
    audited: async () =>
      (await intray.stored(`select * from audit where detail like '% signed %' order by seq`)).map(
        ({ by, via, detail }) => `${by} by ${via}: ${detail}`,
      ),
    /** All that was sent to a platform or a model, logged, or stored anywhere but with the accounts. */
    async everythingSeen(...users) {
      const tables = [
        "activity",
        "audit",
        "drafts",
        "messages",
        "notices",
        "runs",
        "turns",
        "calls",
        "letters",
      ];
      const stored = await Promise.all(tables.map((table) => intray.stored(`select * from ${table}`)));
      const shown = users.map(({ messages, versions, modals, ephemerals, toasts }) => [
        messages,
        versions,
        modals,
        ephemerals,
        toasts,
      ]);
      return JSON.stringify([
        intray.slack.calls,
        intray.feishu.calls,
        intray.model.requests,
        intray.logs,
        stored,
        shown,
      ]);
    },
  };
}

import { expect, onTestFinished } from "vitest";
import { createSlackAdapter } from "../../adapters/slack/index.ts";
import { startSlack } from "../support/slack/index.ts";

export const DONE = { kind: "done", text: "Done." };
export const notice = (text) => ({ kind: "notice", text });

/** Records what the adapter tells it. Its clock moves only when a test moves it. */
export function createHost() {
  const host = {
    now: () => host.time,
    time: Date.UTC(2026, 2, 2, 9),
    heard: [],
    logs: [],
    timers: [],
    /** A reply, or a function from the interaction to one. */
    reply: DONE,

    async handle(from, interaction) {
      host.heard.push({ from, ...interaction });
      return typeof host.reply === "function" ? host.reply(interaction) : host.reply;
    },
    log(level, message) {
      host.logs.push(`${level}: ${message}`);
    },
    after(delayMs, task) {
      const timer = { delayMs, dueAt: host.time + delayMs, task };
      host.timers.push(timer);
      return () => {
        host.timers = host.timers.filter((other) => other !== timer);
      };
    },
    advance(ms) {
      host.time += ms;
      const due = host.timers.filter(({ dueAt }) => dueAt <= host.time);
      host.timers = host.timers.filter((timer) => !due.includes(timer));
      for (const { task } of due) task();
    },
  };
  return host;
}

/** Stopped when the test ends. */
export function adapterFor({ env }, overrides = {}) {
  const adapter = createSlackAdapter({
    botToken: env.SLACK_BOT_TOKEN,
    appToken: env.SLACK_APP_TOKEN,
    apiUrl: env.SLACK_API_URL,
    ...overrides,
  });
  onTestFinished(() => adapter.stop());
  return adapter;
}

/** An adapter that is not started yet. The test fails if Slack refused anything, unless `mayRefuse`. */
export async function prepare({ mayRefuse = false, ...options } = {}) {
  const host = createHost();
  const slack = await startSlack({ now: () => host.time, ...options });
  onTestFinished(async () => {
    await slack.close();
    if (!mayRefuse) expect(slack.refusals).toEqual([]);
  });
  const adapter = adapterFor(slack);
  const lead = slack.user("U_LEAD");

  /** Posts a card to the lead, and returns it as they see it. */
  async function show(card) {
    await adapter.post(lead.id, card, `key-${lead.messages.length}`);
    return lead.messages.at(-1);
  }

  const callsTo = (method) => slack.calls.filter((call) => call.method === method);
  return { slack, host, adapter, lead, show, callsTo };
}

export async function connect(options) {
  const setup = await prepare(options);
  await setup.adapter.start(setup.host);
  return setup;
}

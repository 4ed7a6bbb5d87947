import { expect, onTestFinished } from "vitest";
import { createFeishuAdapter } from "../../adapters/feishu/index.ts";
import { DeliveryError } from "../../src/cards/adapter.ts";
import { SHAPES, startFeishu } from "../support/feishu/index.ts";

export const DONE = { kind: "done", text: "Done." };
export const notice = (text) => ({ kind: "notice", text });

/** The usual shapes, and then each other one by itself. */
export const EACH_SHAPE = [
  {},
  ...Object.entries(SHAPES).flatMap(([name, values]) => values.slice(1).map((value) => ({ [name]: value }))),
];

export async function failureOf(attempt) {
  const error = await attempt.catch((thrown) => thrown);
  expect(error).toBeInstanceOf(DeliveryError);
  return error;
}

/** Records what the adapter tells it. Its clock moves only when a test moves it. */
export function createHost() {
  const host = {
    time: Date.UTC(2026, 2, 2, 9),
    now: () => host.time,
    heard: [],
    logs: [],
    timers: new Set(),
    /** By kind of interaction: a reply, or a function from the interaction to one. */
    replies: {},

    async handle(from, interaction) {
      host.heard.push({ from, ...interaction });
      const reply = host.replies[interaction.kind] ?? DONE;
      return typeof reply === "function" ? reply(interaction) : reply;
    },
    log: (level, message) => host.logs.push(`${level}: ${message}`),
    after(delayMs, task) {
      const timer = { dueAt: host.time + delayMs, task };
      host.timers.add(timer);
      return () => host.timers.delete(timer);
    },
    advance(ms) {
      host.time += ms;
      for (const timer of [...host.timers])
        if (timer.dueAt <= host.time && host.timers.delete(timer)) timer.task();
    },
  };
  return host;
}

/** Stopped when the test ends. */
export function adapterFor({ env }, overrides = {}) {
  const adapter = createFeishuAdapter({
    appId: env.FEISHU_APP_ID,
    appSecret: env.FEISHU_APP_SECRET,
    domain: env.FEISHU_DOMAIN,
    ...overrides,
  });
  onTestFinished(() => adapter.stop());
  return adapter;
}

/** An adapter that is not started yet. The test fails if Feishu had to refuse anything. */
export async function prepare({ settings, ...options } = {}) {
  const host = createHost();
  const feishu = await startFeishu({ now: () => host.time, ...options });
  onTestFinished(async () => {
    await feishu.close();
    expect(feishu.refusals).toEqual([]);
  });
  const adapter = adapterFor(feishu, settings);
  const ops = feishu.user("ou_ops");

  /** Posts a card, and returns it as it is seen. */
  async function show(card) {
    await adapter.post(ops.id, card, `key-${ops.messages.length}`);
    return ops.messages.at(-1);
  }

  const callsTo = (method) => feishu.calls.filter((call) => call.method === method);
  return { feishu, host, adapter, ops, show, callsTo };
}

export async function connect(options) {
  const setup = await prepare(options);
  await setup.adapter.start(setup.host);
  await setup.feishu.connected();
  return setup;
}

/** A promise that the test settles. */
export function gate() {
  let open;
  const opened = new Promise((resolve) => {
    open = resolve;
  });
  return { opened, open };
}

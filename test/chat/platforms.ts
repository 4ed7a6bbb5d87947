// The whole service with its people on one platform, for tests that hold on both.
import { describe } from "vitest";
import { startIntray } from "../support/intray.ts";
import { call } from "../support/model-server.ts";

const ADDRESSES = {
  slack: { lead: "U_LEAD", ops: "U_OPS", guest: "U_GUEST", stranger: "U_NEW", channel: "C_TEAM" },
  feishu: { lead: "ou_lead", ops: "ou_ops", guest: "ou_guest", stranger: "ou_new", channel: "oc_team" },
};

export const REFUND = call("shop__refund", { order: "A-1", amount: 120 });

export function onBothPlatforms(tests) {
  describe.each(["slack", "feishu"])("in %s", (platform) => {
    const addresses = ADDRESSES[platform];
    const entry = (name) => ({ [platform]: addresses[name], timezone: "Europe/Berlin" });
    const people = { lead: { ...entry("lead"), admin: true }, ops: entry("ops"), guest: entry("guest") };

    async function start({ config, ...options } = {}) {
      const intray = await startIntray({ [platform]: true, config: { people, ...config }, ...options });
      const chat = intray[platform];
      const users = Object.fromEntries(
        ["lead", "ops", "guest", "stranger"].map((name) => [name, chat.user(addresses[name])]),
      );
      return { ...intray, ...users, chat, channel: chat.channel(addresses.channel) };
    }
    tests({
      start,
      platform,
      addresses,
      people,
      /** The stand-in's name for posting a message. */
      posting: platform === "slack" ? "chat.postMessage" : "create",
      isUnder: (message, parent) =>
        platform === "slack" ? message.threadTs === parent.ts : message.parent === parent.id,
    });
  });
}

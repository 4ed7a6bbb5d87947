// Each chat platform as the contract sees it: an adapter, a person's address, and what that person can do.
import { once } from "node:events";
import { serve } from "@hono/node-server";
import { expect, onTestFinished } from "vitest";
import { createFeishuAdapter } from "../../adapters/feishu/index.ts";
import { createSlackAdapter } from "../../adapters/slack/index.ts";
import { startFeishu } from "../support/feishu/index.ts";
import { ENCRYPT_KEY, VERIFICATION_TOKEN } from "../support/feishu/requests.ts";
import { startSlack } from "../support/slack/index.ts";
import { SIGNING_SECRET } from "../support/slack/requests.ts";

export async function slackDriver(host, { isHttp }) {
  const slack = await startSlack({ now: host.now });
  const adapter = createSlackAdapter({
    botToken: slack.env.SLACK_BOT_TOKEN,
    apiUrl: slack.env.SLACK_API_URL,
    ...(isHttp ? { signingSecret: SIGNING_SECRET } : { appToken: slack.env.SLACK_APP_TOKEN }),
  });
  await join(slack, adapter, isHttp);
  const loseNextReply = () => slack.fail("chat.postMessage", { loseReply: true });
  return { adapter, person: slack.user("U_LEAD"), loseNextReply };
}

export async function feishuDriver(host, { isHttp }) {
  const feishu = await startFeishu({ now: host.now });
  const adapter = createFeishuAdapter({
    appId: feishu.env.FEISHU_APP_ID,
    appSecret: feishu.env.FEISHU_APP_SECRET,
    domain: feishu.env.FEISHU_DOMAIN,
    ...(isHttp && { encryptKey: ENCRYPT_KEY, verificationToken: VERIFICATION_TOKEN }),
  });
  await join(feishu, adapter, isHttp);
  const loseNextReply = () => feishu.fail("create", { loseReply: true });
  return { adapter, person: feishu.user("ou_lead"), loseNextReply };
}

/** The test fails if the platform had to refuse anything. */
async function join(platform, adapter, isHttp) {
  onTestFinished(async () => {
    await adapter.stop();
    await platform.close();
    expect(platform.refusals).toEqual([]);
  });
  if (!isHttp) return;
  const server = serve({
    fetch: adapter.answerRequest,
    hostname: "127.0.0.1",
    port: 0,
    overrideGlobalObjects: false,
  });
  onTestFinished(() => server.close().closeAllConnections());
  await once(server, "listening");
  platform.useHttp(() => `http://127.0.0.1:${server.address().port}/`);
}

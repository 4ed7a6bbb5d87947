import { type Context, check, type Guide, manifestOf, save } from "./guide.ts";

const ONE_APP = "Another program is connected with this app's token, and takes what Slack sends.";
const DO_NOT_DISTURB = [
  "No app can break through Do Not Disturb by itself, so an urgent card may not wake anyone.",
  "Whoever is on call should open Preferences > VIP in Slack, add Intray, and turn on",
  '"Always allow notifications from VIPs". That takes a paid plan; for a free one, see docs/slack.md.',
] as const;

export async function guideSlack(context: Context): Promise<Guide> {
  const { env, terminal } = context;
  const slack = await import("../../../adapters/slack/setup.ts");
  const { createSlackAdapter } = await import("../../../adapters/slack/index.ts");
  const manifest = manifestOf("slack");
  const apiUrl = env.SLACK_API_URL || undefined;

  const found = ["SLACK_APP_TOKEN", "SLACK_BOT_TOKEN"].filter((name) => env[name]);
  const kept = found.length > 0 && (await terminal.confirm(`Keep ${found.join(" and ")}?`)) ? env : {};
  if (!kept.SLACK_APP_TOKEN && !kept.SLACK_BOT_TOKEN) {
    terminal.say("step", "Create the Slack app: open this link, pick your workspace, then Next and Create.");
    terminal.link(slack.manifestLink(manifest));
  }

  async function obtain<Result>(
    name: string,
    [question, directions]: readonly [string, string],
    test: (token: string, signal: AbortSignal) => Promise<Result>,
    known?: string,
  ): Promise<{ token: string; result: Result }> {
    if (!known) terminal.say("step", directions);
    for (let token = known; ; token = undefined) {
      const tried = token || (await terminal.secret(question));
      const passed = await check(terminal, (signal) => test(tried, signal));
      if (!passed) continue;
      if (tried !== known) save(context, { [name]: tried });
      return { token: tried, result: passed.result };
    }
  }

  const { token: appToken } = await obtain(
    "SLACK_APP_TOKEN",
    [
      "App-level token (xapp-…)",
      "Under Basic Information > App-Level Tokens, generate a token with the scope connections:write.",
    ],
    (token, signal) => slack.checkAppToken(token, { apiUrl, signal }),
    kept.SLACK_APP_TOKEN,
  );

  async function obtainBotToken(known?: string): Promise<string> {
    const { token, result } = await obtain(
      "SLACK_BOT_TOKEN",
      [
        "Bot token (xoxb-…)",
        "Under Install App, install it to your workspace, and copy the Bot User OAuth Token.",
      ],
      (token, signal) => slack.checkBotToken(token, manifest, { apiUrl, signal }),
      known,
    );
    const { workspace, missing, missingToRead } = result;
    if (!missing) terminal.say("warn", "Slack did not list the bot's scopes, so they were not checked.");
    else if (missing.length === 0)
      terminal.say("success", `The bot is in ${workspace}, with every scope it needs.`);
    if (missingToRead.length > 0)
      terminal.say(
        "info",
        `For skills that read channels, such as channel-summary, add ${missingToRead.join(", ")}.`,
      );
    if (!missing?.length) return token;

    terminal.say(
      "error",
      `The bot lacks ${missing.join(", ")}.`,
      "Add what is missing under OAuth & Permissions > Bot Token Scopes, then reinstall the app.",
    );
    const next = await terminal.choose("What next?", {
      again: "Check again",
      another: "Enter another bot token",
      skip: "Go on without",
    });
    return next === "skip" ? token : obtainBotToken(next === "again" ? token : undefined);
  }
  const botToken = await obtainBotToken(kept.SLACK_BOT_TOKEN);

  return {
    adapter: createSlackAdapter({ botToken, appToken, apiUrl }),
    isKept: botToken === env.SLACK_BOT_TOKEN,
    async prepare() {
      terminal.say("info", ...DO_NOT_DISTURB);
      return "In Slack, open the app under Apps, then its Messages tab";
    },
    whyNoMessage: [
      "The bot event message.im is not subscribed. Add it under Event Subscriptions, then reinstall the app.",
      "Slack does not let you write to the bot. Under App Home, allow messages from the Messages tab.",
      "Socket Mode is off, or the two tokens come from different apps.",
      ONE_APP,
    ],
    whyNoClick: ["Interactivity is off. Turn it on under Interactivity & Shortcuts.", ONE_APP],
  };
}

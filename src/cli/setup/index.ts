// `intray setup`: from no app to a click that has arrived.

import { readEnvironment } from "../../config/env-file.ts";
import { createHome, type Home } from "../../config/home.ts";
import { loadConfig } from "../../config/load.ts";
import type { Env } from "../../config/variables.ts";
import { type Clock, systemClock } from "../../lib/clock.ts";
import { type ChatPlatform, isChatPlatform } from "../../lib/platforms.ts";
import { refuseVanishedConfig } from "../../lifecycle/vanished-config.ts";
import { lockHome } from "../../store/home-lock.ts";
import { liveHolder } from "../../store/lock-holder.ts";
import { Refusal } from "../../words/refusal.ts";
import { hasDatabase, readStored } from "../database.ts";
import { guideFeishu } from "./feishu.ts";
import type { Context, Guide } from "./guide.ts";
import { Listener } from "./listener.ts";
import { offerModelCheck } from "./model.ts";
import { pair } from "./pairing.ts";
import { type Admin, enrol } from "./person.ts";
import { guideSlack } from "./slack.ts";
import { type Input, type Output, Terminal } from "./terminal.ts";
import { TYPED_COMMANDS, testClick } from "./test-click.ts";

const GUIDES = {
  slack: { name: "Slack", link: "Socket Mode", guide: guideSlack },
  feishu: { name: "Feishu or Lark", link: "the long connection", guide: guideFeishu },
} satisfies Record<ChatPlatform, unknown>;

export interface Surroundings {
  input: Input;
  output: Output;
  env: Env;
  clock: Clock;
}

/** Throws Refusal unless it gets as far as the click. */
export async function setup(
  home: Home,
  platform: string,
  {
    input = process.stdin,
    output = process.stdout,
    env: inherited = process.env,
    clock = systemClock,
  }: Partial<Surroundings> = {},
): Promise<void> {
  if (!isChatPlatform(platform))
    throw new Refusal("invalid", "Run `intray setup slack`, or `intray setup feishu` for Feishu and Lark.");
  if (!input.isTTY || !output.isTTY) {
    throw new Refusal(
      "unavailable",
      `Set-up asks questions, so it needs a terminal (with Docker, add -it). To do without, see docs/${platform}.md.`,
    );
  }
  createHome(home);
  const env = readEnvironment(home, inherited);
  refuseObstacles(home, env, platform);
  // With one person written into it, a file that has vanished would pass for a whole one.
  if (hasDatabase(home))
    await readStored(home, (db) => refuseVanishedConfig(db, home, loadConfig(home, env)));

  const terminal = new Terminal({ input, output }, clock, `intray setup ${platform}`);
  for (const name of ["SLACK_APP_TOKEN", "SLACK_BOT_TOKEN", "FEISHU_APP_SECRET"])
    terminal.secrets.add(env[name]);
  // Held throughout, so that a service cannot start halfway either.
  const lock = lockHome(home);
  try {
    await walkThrough({ home, env, inherited, terminal }, platform, clock);
  } finally {
    lock.release();
  }
}

function refuseObstacles(home: Home, env: Env, platform: ChatPlatform): void {
  const holder = liveHolder(home);
  if (holder) {
    throw new Refusal(
      "unavailable",
      `Intray is running on ${home.root} (process ${holder.pid}). Stop it first: two connections would take each other's clicks.`,
    );
  }
  // A mistake in the file is better found now than after the pairing.
  const config = loadConfig(home, env);
  const httpSetting = {
    slack: !env.SLACK_APP_TOKEN && env.SLACK_SIGNING_SECRET && "SLACK_SIGNING_SECRET",
    feishu: config.feishu.mode === "http" && "feishu.mode in intray.yaml",
  }[platform];
  if (httpSetting) {
    throw new Refusal(
      "invalid",
      `${httpSetting} selects HTTP mode, which is set up by hand: see docs/${platform}.md. Remove it to use ${GUIDES[platform].link}.`,
    );
  }
}

async function walkThrough(context: Context, platform: ChatPlatform, clock: Clock): Promise<void> {
  const { terminal } = context;
  const { name, link } = GUIDES[platform];
  terminal.intro(`Set up Intray for ${name}`);
  terminal.say(
    "info",
    `This uses ${link}, which needs no public address. For HTTP mode, see docs/${platform}.md.`,
    "Ctrl-C stops at any point, and the next run goes on from there.",
  );
  const guide = await GUIDES[platform].guide(context);
  const listener = new Listener(guide.adapter, clock);
  try {
    await connect(terminal, listener);
    const admin = await findAdmin(context, platform, guide, listener);
    if (!(await testClick(terminal, listener, admin, guide.whyNoClick))) {
      throw new Refusal(
        "unavailable",
        `All is saved, but buttons do not work yet. ${TYPED_COMMANDS}\nRun \`intray setup ${platform}\` to test again.`,
      );
    }
  } finally {
    await guide.adapter.stop();
  }
  await offerModelCheck(context, clock);
  terminal.outro("Done. Start Intray with `intray serve`, and write `help` to the bot.");
}

/** The adapter keeps trying by itself, so another try is another look. */
async function connect(terminal: Terminal, listener: Listener): Promise<void> {
  await terminal.busy(() => listener.adapter.start(listener));
  while (!listener.adapter.health().connected) {
    terminal.say("error", ...listener.explain([]));
    await terminal.tryAgain();
  }
  terminal.say("success", "Connected.");
}

async function findAdmin(
  context: Context,
  platform: ChatPlatform,
  guide: Guide,
  listener: Listener,
): Promise<Admin> {
  const { home, env, terminal } = context;
  const paired = loadConfig(home, env).people.find((person) => person.admin && person[platform]);
  const known = guide.isKept ? paired?.[platform] : undefined;
  const directions = await guide.prepare(known !== undefined);
  if (paired && known && (await terminal.confirm(`${paired.id} is paired already. Is that you?`)))
    return { address: known, locale: paired.locale };
  const address = await pair(terminal, listener, directions, guide.whyNoMessage);
  terminal.say("success", `The code arrived from ${address}.`);
  return enrol(context, platform, address, guide.locale);
}

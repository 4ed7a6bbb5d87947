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
import { askLanguage, SETUP_WORDS } from "./language.ts";
import { Listener } from "./listener.ts";
import { offerModelCheck } from "./model.ts";
import { pair } from "./pairing.ts";
import { type Admin, enrol } from "./person.ts";
import { guideSlack } from "./slack.ts";
import { type Input, type Output, Terminal } from "./terminal.ts";
import { testClick } from "./test-click.ts";

const GUIDES = { slack: guideSlack, feishu: guideFeishu } satisfies Record<ChatPlatform, unknown>;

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
    const languages = platform === "feishu" ? [SETUP_WORDS.zh, SETUP_WORDS.en] : [SETUP_WORDS.en];
    throw new Refusal("unavailable", languages.map((words) => words.needsTerminal(platform)).join("\n"));
  }
  createHome(home);
  const env = readEnvironment(home, inherited);
  const terminal = new Terminal({ input, output }, clock, `intray setup ${platform}`);
  const locale = platform === "feishu" ? await askLanguage(terminal, env) : undefined;
  const context = { home, env, inherited, terminal, locale };
  refuseObstacles(context, platform);
  // With one person written into it, a file that has vanished would pass for a whole one.
  if (hasDatabase(home))
    await readStored(home, (db) => refuseVanishedConfig(db, home, loadConfig(home, env)));

  for (const name of ["SLACK_APP_TOKEN", "SLACK_BOT_TOKEN", "FEISHU_APP_SECRET"])
    terminal.secrets.add(env[name]);
  // Held throughout, so that a service cannot start halfway either.
  const lock = lockHome(home);
  try {
    await walkThrough(context, platform, clock);
  } finally {
    lock.release();
  }
}

function refuseObstacles({ home, env, terminal: { words } }: Context, platform: ChatPlatform): void {
  const holder = liveHolder(home);
  if (holder) {
    throw new Refusal("unavailable", words.running(home.root, holder.pid));
  }
  // A mistake in the file is better found now than after the pairing.
  const config = loadConfig(home, env);
  const httpSetting = {
    slack: !env.SLACK_APP_TOKEN && env.SLACK_SIGNING_SECRET && "SLACK_SIGNING_SECRET",
    feishu: config.feishu.mode === "http" && "feishu.mode (intray.yaml)",
  }[platform];
  if (httpSetting) {
    throw new Refusal("invalid", words.httpMode(httpSetting, platform, words.link[platform]));
  }
}

async function walkThrough(context: Context, platform: ChatPlatform, clock: Clock): Promise<void> {
  const { terminal } = context;
  const { words } = terminal;
  terminal.intro(words.title[platform]);
  terminal.say("info", words.uses(words.link[platform], platform), words.canStop);
  const guide = await GUIDES[platform](context);
  const listener = new Listener(guide.adapter, clock);
  try {
    await connect(terminal, listener);
    const admin = await findAdmin(context, platform, guide, listener);
    if (!(await testClick(terminal, listener, admin, guide.whyNoClick))) {
      throw new Refusal("unavailable", words.click.givenUp(words.click.typeInstead, platform));
    }
  } finally {
    await guide.adapter.stop();
  }
  await offerModelCheck(context, clock);
  terminal.outro(words.done);
}

/** The adapter keeps trying by itself, so another try is another look. */
async function connect(terminal: Terminal, listener: Listener): Promise<void> {
  await terminal.busy(() => listener.adapter.start(listener));
  while (!listener.adapter.health().connected) {
    terminal.say("error", ...listener.explain(terminal, []));
    await terminal.tryAgain();
  }
  terminal.say("success", terminal.words.connected);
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
  if (paired && known && (await terminal.confirm(terminal.words.pairing.already(paired.id))))
    return { address: known, locale: paired.locale };
  const address = await pair(terminal, listener, directions, guide.whyNoMessage);
  terminal.say("success", terminal.words.pairing.arrived(address));
  return enrol(context, platform, address);
}

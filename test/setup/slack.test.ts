import { PassThrough } from "node:stream";
import { parse } from "dotenv";
import { expect, onTestFinished, test } from "vitest";
import { setup } from "../../src/cli/setup/index.ts";
import { loadConfig } from "../../src/config/load.ts";
import { MINUTE } from "../../src/lib/clock.ts";
import { lockHome } from "../../src/store/home-lock.ts";
import { liveHolder } from "../../src/store/lock-holder.ts";
import { makeHome } from "../support/home.ts";
import { MANIFEST, startSlack } from "../support/slack/index.ts";
import { CTRL_C, DOWN, runSetup } from "./operator.ts";

const APP = "xapp-stand-in";
const BOT = "xoxb-stand-in";
const SAVED = { ".env": `SLACK_APP_TOKEN=${APP}\nSLACK_BOT_TOKEN=${BOT}\n` };

async function arrange(files = {}) {
  const manifest = structuredClone(MANIFEST);
  const slack = await startSlack({ manifest });
  onTestFinished(slack.close);
  const home = makeHome(files);
  const run = (env = {}) =>
    runSetup(home, "slack", { SLACK_API_URL: slack.env.SLACK_API_URL, USER: "ada", ...env });
  return { slack, manifest, home, run, ada: slack.user("U_ADA") };
}

test("a newcomer goes from the link to a click, and a bystander can neither pair nor click", async () => {
  const { slack, home, run, ada } = await arrange();
  const eve = slack.user("U_EVE");
  const operator = run();
  const [link] = (await operator.answers("App-level token", ` "${APP}" `)).match(/^https:\S+$/m);
  expect(JSON.parse(new URL(link).searchParams.get("manifest_json"))).toEqual(MANIFEST);
  await operator.answers("Bot token", BOT);

  const code = await operator.code();
  expect(operator.screen()).toContain("Always allow notifications from VIPs");
  await eve.say("hello");
  await eve.sees("not the code");
  const fullWidth = code
    .toLowerCase()
    .replace(/\w/g, (one) => String.fromCharCode(one.charCodeAt(0) + 0xfee0));
  await ada.say(` ${[...fullWidth].join(" ")} `);
  await eve.say(code);
  await eve.sees("takes no commands yet");
  await operator.answers("Your name");
  await operator.sees("Your time zone");
  operator.input.write("Berlin\r");
  await operator.answers("is not a time zone name", "\x15Europe/Berlin");
  await operator.answers("The language");

  const card = await ada.sees("Press the button");
  await eve.press(card, "Test click");
  await eve.sees("for the person who is setting");
  expect(operator.screen()).not.toContain("The click arrived");
  await ada.press(card, "Test click");
  expect(await operator.ended).toBe("done");

  expect((await ada.sees("Your click arrived")).buttons).toEqual([]);
  expect(loadConfig(home, {}).people).toMatchObject([
    { id: "ada", slack: "U_ADA", timezone: "Europe/Berlin", locale: "en", admin: true },
  ]);
  expect(home.read("intray.yaml")).toContain("# Every key is optional");
  expect(home.read(".env")).toContain(
    `# OPENAI_API_KEY=\n\nSLACK_BOT_TOKEN=${BOT}\nSLACK_APP_TOKEN=${APP}\n`,
  );
  expect(operator.screen()).not.toContain("stand-in");
  expect([slack.refusals, liveHolder(home)]).toEqual([[], undefined]);
  await slack.disconnected();
});

test("each wrong token is named with its cure, and Ctrl-C keeps the good one for the next run", async () => {
  const { slack, home, run } = await arrange();
  const first = run();
  await first.answers("App-level token", BOT);
  expect(await first.answers("App-level token", "xapp-wrong")).toContain("must start with xapp-");
  await first.sees("invalid_auth. Generate one under Basic Information");
  slack.fail("apps.connections.open", { status: 503 });
  await first.answers("App-level token", APP);
  expect(await first.answers("Try again?")).toContain("HTTP 503");
  await first.sees("Bot token");
  first.input.write(CTRL_C);
  expect(await first.ended).toContain("run `intray setup slack` to go on");
  expect(parse(home.read(".env"))).toEqual({ SLACK_APP_TOKEN: APP });

  const second = run({ SLACK_BOT_TOKEN: "" });
  await second.answers("Keep SLACK_APP_TOKEN?");
  expect(await second.answers("Bot token", BOT)).not.toContain("https://");
  expect(await second.sees("Waiting for the code")).toContain("Your shell also sets SLACK_BOT_TOKEN");
});

test("a missing scope is named, and checked again", async () => {
  const { manifest, run } = await arrange(SAVED);
  const { scopes } = manifest.oauth_config;
  scopes.bot = scopes.bot.filter((scope) => scope !== "im:write");
  const operator = run();
  await operator.answers("Keep SLACK_APP_TOKEN and SLACK_BOT_TOKEN?");
  expect(await operator.sees("reinstall the app")).toContain("The bot lacks im:write.");
  scopes.bot.push("im:write");
  await operator.answers("What next?");
  await operator.sees("every scope it needs");
});

test("an app that cannot read channels passes, and is told what that would take", async () => {
  const { slack, run } = await arrange(SAVED);
  slack.withhold("channels:read", "users:read");
  const operator = run();
  await operator.answers("Keep SLACK_APP_TOKEN and SLACK_BOT_TOKEN?");
  await operator.code();
  expect(operator.screen()).toMatch(
    /every scope it needs.*channel-summary, add channels:read, users:read\./s,
  );
});

test("a code that does not arrive is explained and expires, and a taken name is not replaced unasked", async () => {
  const { home, run, ada } = await arrange({ ...SAVED, "intray.yaml": "people:\n  ada: { feishu: ou_1 }\n" });
  const operator = run();
  await operator.answers("Keep");
  const old = await operator.code();
  operator.clock.set(operator.clock.now() + 5 * MINUTE);
  expect(await operator.answers("Try again?")).toContain("message.im is not subscribed");
  await operator.code();
  await ada.say(old);
  operator.input.write("\r");
  expect(await operator.answers("Try again?")).toContain("Messages do reach the bot");
  await ada.say(await operator.code());

  await operator.answers("Your name");
  await operator.answers("ada has the chat ID ou_1. Replace it?");
  await operator.answers("Your name", "ada2");
  await operator.answers("Your time zone");
  await operator.answers("The language", DOWN);
  await ada.sees("请点击按钮");
  expect(loadConfig(home, {}).people).toMatchObject([
    { id: "ada", feishu: "ou_1", admin: true },
    { id: "ada2", slack: "U_ADA", locale: "zh", admin: true },
  ]);
});

test("a second run goes straight to the click, and blames Interactivity when none comes", async () => {
  const { run, ada } = await arrange({ ...SAVED, "intray.yaml": "people:\n  ada: { slack: U_ADA }\n" });
  const operator = run();
  await operator.answers("Keep");
  await operator.answers("ada is paired already");
  await operator.answers("Waiting for the click");
  expect(await operator.answers("Try again?")).toContain("Interactivity is off");
  await ada.press(await ada.sees("Press the button"), "Test click");
  expect(await operator.ended).toBe("done");
});

test.each([
  ["App-level token", {}, (input) => input.end(), "The input has closed"],
  ["App-level token", {}, (input) => input.write("\x04"), "Set-up stopped"],
  ["Waiting for the code", SAVED, (input) => input.end(), "The input has closed"],
  ["Waiting for the code", SAVED, (input) => input.write(CTRL_C), "Set-up stopped"],
])("it does not hang at %s when the person leaves (%#)", async (place, files, leave, message) => {
  const { slack, run } = await arrange(files);
  const operator = run();
  if (files === SAVED) await operator.answers("Keep");
  await operator.sees(place);
  leave(operator.input);
  expect(await operator.ended).toContain(message);
  await slack.disconnected();
});

test("it refuses without a terminal, in HTTP mode, on a broken intray.yaml and beside a service", async () => {
  const { slack, home, run } = await arrange();
  const piped = { input: new PassThrough(), output: new PassThrough(), env: slack.env };
  await expect(setup(home.paths, "slack", piped)).rejects.toThrow("needs a terminal");
  expect(await run({ SLACK_SIGNING_SECRET: "secret" }).ended).toMatch(/HTTP mode.*docs\/slack.md/);
  home.write("intray.yaml", "peple: {}\n");
  expect(await run().ended).toContain("intray.yaml:1");
  const lock = lockHome(home);
  onTestFinished(lock.release);
  expect(await run().ended).toContain(`running on ${home.root} (process ${process.pid})`);
  expect(slack.calls).toEqual([]);
});

import { gunzipSync } from "node:zlib";
import { parse } from "dotenv";
import { expect, onTestFinished, test } from "vitest";
import { readStored } from "../../src/cli/database.ts";
import { loadConfig } from "../../src/config/load.ts";
import { MINUTE } from "../../src/lib/clock.ts";
import { directChatOf } from "../../src/store/direct-chats.ts";
import { MANIFEST, startFeishu } from "../support/feishu/index.ts";
import { APP } from "../support/feishu/open-api.ts";
import { makeHome } from "../support/home.ts";
import { startAccounts } from "./accounts.ts";
import { CTRL_C, DOWN, runSetup } from "./operator.ts";

async function inEnglish(operator) {
  await operator.answers("语言 / Language", DOWN);
  return operator;
}

async function arrange(changes = {}) {
  const manifest = structuredClone({ ...MANIFEST, ...changes });
  const feishu = await startFeishu({ manifest });
  onTestFinished(feishu.close);
  const home = makeHome();
  const run = (env, options) => inEnglish(runSetup(home, "feishu", env, options));
  return { feishu, manifest, home, run, li: feishu.user("ou_li") };
}

async function arrangeScan(options) {
  const world = await arrange();
  const accounts = await startAccounts(world.feishu.env);
  onTestFinished(accounts.close);
  const operator = await world.run({ FEISHU_DOMAIN: accounts.domain }, options);
  await operator.answers("How do you want to create the app?");
  return { ...world, accounts, operator, shown: await operator.sees("Waiting for the scan") };
}

test("one scan creates the app with all that the manifest lists, and set-up ends with a click", async () => {
  const { feishu, home, li, accounts, operator, shown } = await arrangeScan();
  feishu.shapes.refusesOpenId = true;
  const addons = new URL(shown.match(/^https:\S+$/m)[0]).searchParams.get("addons");
  expect(JSON.parse(gunzipSync(Buffer.from(addons, "base64url")))).toEqual({
    preset: false,
    scopes: { tenant: MANIFEST.scopes.tenant },
    events: { items: { tenant: MANIFEST.events } },
    callbacks: { items: MANIFEST.callbacks },
  });
  expect(shown).toMatch(/^[█▀▄ ]{40,}$/m);
  expect(shown).toContain("Make this window taller");
  accounts.confirm();

  const steps = await operator.sees("3. Under Version Management");
  expect(steps).toMatch(/Connected.*1\. .*im.message.receive_v1.*2\. Separately.*card.action.trigger/s);
  await feishu.connected();
  await operator.answers("when the version is published");
  await li.say(await operator.code());
  await operator.answers("Your name", "小李");
  await operator.answers("Your time zone", "Asia/Shanghai");
  await li.press(await li.sees("Press the button"), "Test click");

  expect(await operator.ended).toBe("done");
  expect(li.messages.at(-1).buttons).toEqual([]);
  expect(parse(home.read(".env"))).toEqual({ ...feishu.env, FEISHU_DOMAIN: accounts.domain });
  expect(loadConfig(home, {}).admin).toMatchObject({ id: "小李", feishu: "ou_li", locale: "en" });
  expect(await readStored(home.paths, (db) => directChatOf(db, "ou_li"))).toBe("oc_ou_li");
  expect(operator.screen()).not.toContain(APP.secret);
  expect(feishu.refusals).toEqual([]);
});

test("a declined scan falls back on the console", async () => {
  const { accounts, operator } = await arrangeScan();
  accounts.decline();
  expect(await operator.sees("App ID")).toMatch(/was declined.*Create a custom app.*im:message:send_as_bot/s);
});

test("a narrow window gets the link alone, and Enter gives up on the scan", async () => {
  const { operator, shown } = await arrangeScan({ columns: 50 });
  expect(shown).toContain("too narrow for the QR code");
  operator.input.write("\r");
  expect(await operator.sees("App ID")).toContain("No app was created");
});

test("by hand, a wrong ID, secret, platform, bot and scope are each named and tried again", async () => {
  const { feishu, manifest, home, run } = await arrange({
    scopes: { tenant: ["im:message.p2p_msg:readonly"] },
  });
  const operator = await run({ FEISHU_DOMAIN: feishu.env.FEISHU_DOMAIN });
  await operator.answers("How do you want", DOWN);
  await operator.sees("App ID");
  operator.input.write("intray\r");
  await operator.answers("16 hexadecimal digits", `\x15${APP.id}`);
  await operator.answers("App Secret", "not-the-secret");
  expect(await operator.answers("App ID")).toContain("app secret invalid");
  feishu.fail("endpoint", { code: 1000040351, status: 200 });
  await operator.answers("App Secret", APP.secret);
  expect(await operator.answers("App ID")).toContain("belongs to the other platform");
  expect(parse(home.read(".env"))).toEqual({});
  await operator.answers("App Secret", APP.secret);

  feishu.fail("botInfo", { code: 11205 });
  await operator.answers("when the version is published");
  expect(await operator.answers("What next?")).toContain("Add the Bot feature");
  const lacking = [
    "im:message:send_as_bot",
    "im:message.group_at_msg:readonly",
    "im:message:readonly",
    "im:resource",
  ];
  await operator.sees(`The app lacks ${lacking.join(", ")}.`);
  manifest.scopes.tenant.push(...lacking);
  await operator.answers("What next?");
  expect(await operator.sees("Waiting for the code")).toMatch(/the \/ menu stays empty.*without a buzz/s);
  expect(parse(home.read(".env"))).toEqual(feishu.env);
});

test("cards arrive but the click callback is not subscribed: set-up names the missing callback", async () => {
  const { feishu, home, run, li } = await arrange({ callbacks: [] });
  const operator = await run(feishu.env);
  await operator.answers("Keep FEISHU_APP_ID");
  await operator.answers("when the version is published");
  await li.say(await operator.code());
  await operator.answers("Your name");
  await operator.answers("Your time zone");
  await expect(li.press(await li.sees("Press the button"), "Test click")).rejects.toThrow("200340");
  await operator.sees("Waiting for the click");
  operator.clock.set(operator.clock.now() + 2 * MINUTE);

  const told = await operator.answers("Try again?", DOWN);
  expect(told).toContain("in order: - The callback card.action.trigger is not subscribed");
  expect(told).toContain("Typed commands still approve");
  expect(await operator.ended).toContain("buttons do not work yet");
  expect(loadConfig(home, {}).admin).toMatchObject({ id: "me", feishu: "ou_li" });
});

test("a scope check that is not allowed is said, and a card that cannot be sent is explained", async () => {
  const { feishu, home, run, li } = await arrange();
  home.write("intray.yaml", { people: { li: { feishu: "ou_li" } } });
  feishu.fail("scopes", { code: 212100 });
  feishu.fail("create", { code: 230013 });
  const operator = await run(feishu.env);
  await operator.answers("Keep");
  expect(await operator.answers("li is paired already")).toContain("so they were not checked");
  expect(await operator.answers("Try again?")).toContain("Add this person to the app's availability");
  await li.press(await li.sees("Press the button"), "Test click");
  expect(await operator.ended).toBe("done");
});

test("without FEISHU_DOMAIN it asks which platform, and links to that console", async () => {
  const operator = await inEnglish(runSetup(makeHome(), "feishu", {}));
  await operator.answers("Feishu or Lark?", DOWN);
  await operator.answers("How do you want", DOWN);
  expect(await operator.sees("App ID")).toContain("https://open.larksuite.com/app");
});

test("HTTP mode is left to the manual", async () => {
  const { feishu, home, run } = await arrange();
  home.write("intray.yaml", { feishu: { mode: "http" } });
  const operator = await run({ ...feishu.env, FEISHU_ENCRYPT_KEY: "key" });
  expect(await operator.ended).toMatch(/HTTP mode.*docs\/feishu.md/);
});

test("in Chinese, each fault is explained in Chinese, and the person's cards are Chinese without a second question", async () => {
  const { feishu, home, li } = await arrange();
  const operator = runSetup(home, "feishu", { FEISHU_DOMAIN: feishu.env.FEISHU_DOMAIN }, { columns: 60 });
  await operator.answers("语言 / Language");
  await operator.answers("用哪种方式创建应用？", DOWN);
  expect(await operator.sees("/app")).toMatch(/创建企业自建应用.*权限管理.*urgent（可选）.*凭证与基础信息/s);
  await operator.answers("App ID", APP.id);
  await operator.answers("App Secret", "not-the-secret");
  await operator.sees("请核对 App ID");
  expect(await operator.answers("App ID")).toMatch(/原始错误.*secret invalid/s);
  await operator.answers("App Secret", APP.secret);

  feishu.fail("botInfo", { code: 11205 });
  expect(await operator.answers("版本发布后")).toMatch(/事件配置.*回调配置.*版本管理与发布/s);
  expect(await operator.answers("接下来怎么做？")).toContain("应用还没有机器人");
  await operator.answers("正在等待配对码");
  expect(await operator.answers("要重试吗？")).toMatch(/请依次排查.*im.message.receive_v1.*可用范围/s);
  await li.say((await operator.sees("正在等待配对码")).match(/配对码：\W+(\w{4} \w{4})/)[1]);
  await operator.answers("你在 Intray 中的名字", "小李");
  await operator.sees("你的时区");
  operator.input.write("北京\r");
  await operator.answers("无法识别这个时区", "\x15Asia/Shanghai");
  const card = await li.sees("请点击按钮");
  await operator.answers("正在等待点击");
  expect(await operator.answers("要重试吗？")).toMatch(/200340.*批准 <编号>/s);
  await li.press(card, "测试点击");

  expect(await operator.ended).toBe("done");
  expect(operator.screen()).toContain("设置完成");
  expect(operator.screen()).not.toMatch(/\b(Yes|No|Waiting|Saved)\b/);
  expect(loadConfig(home, {}).admin).toMatchObject({ id: "小李", locale: "zh", timezone: "Asia/Shanghai" });
  // Chinese has no spaces to break at, and each character takes two columns.
  const framed = operator.rows().filter((row) => /^[│|] {2}.*。$/.test(row));
  expect(framed.length).toBeGreaterThan(10);
  expect(framed.filter((row) => row.replace(/[\p{Script=Han}，。：]/gu, "xx").length > 60)).toEqual([]);
});

test.each([
  ["feishu", "用哪种方式创建应用？", "设置已中止"],
  ["lark", "How do you want", "Set-up stopped"],
])("with FEISHU_DOMAIN=%s, Enter takes the likelier language", async (domain, question, ending) => {
  const operator = runSetup(makeHome(), "feishu", { FEISHU_DOMAIN: domain });
  await operator.answers("语言 / Language");
  await operator.sees(question);
  operator.input.write(CTRL_C);
  expect(await operator.ended).toContain(ending);
});

import { DeliveryError } from "../../cards/seam/adapter.ts";
import type { Home } from "../../config/home.ts";
import { MINUTE } from "../../lib/clock.ts";
import { directChatOf, keepDirectChat } from "../../store/direct-chats.ts";
import { hasDatabase, openStore, readStored } from "../database.ts";
import { type Context, check, type Guide, manifestOf, save } from "./guide.ts";
import type { Terminal } from "./terminal.ts";

const SCAN_MS = 10 * MINUTE;
const OPTIONAL_SCOPES: [RegExp, without: string][] = [
  [/slash_command/, "the / menu stays empty. Typed commands work."],
  [/\.urgent$/, "urgent cards come without a buzz (加急), and a muted chat stays silent."],
];
const isOptional = (scope: string): boolean => OPTIONAL_SCOPES.some(([pattern]) => pattern.test(scope));

const EVENTS = "Events & Callbacks > Event Configuration (事件配置)";
const CALLBACKS = "Events & Callbacks > Callback Configuration (回调配置)";
const SCOPES = "Permissions & Scopes (权限管理)";
const UNPUBLISHED = "No version has been published since the last change, or it still waits for approval.";
const ONE_APP = "Another program is connected as this app, and takes what Feishu sends.";

interface App {
  appId: string;
  appSecret: string;
  domain: string;
}

const loadCalls = () => import("../../../adapters/feishu/setup.ts");

interface Kit extends Context {
  feishu: Awaited<ReturnType<typeof loadCalls>>;
  needs: ReturnType<Kit["feishu"]["readManifest"]>;
}

export async function guideFeishu(context: Context): Promise<Guide> {
  const feishu = await loadCalls();
  const { createFeishuAdapter } = await import("../../../adapters/feishu/index.ts");
  const kit = { ...context, feishu, needs: feishu.readManifest(manifestOf("feishu")) };
  const kept = await keepApp(kit);
  const app = kept ?? (await obtainApp(kit));
  const callback = kit.needs.callbacks.join(", ");

  return {
    adapter: createFeishuAdapter(app, { chats: chatsIn(context.home) }),
    isKept: app.appId === context.env.FEISHU_APP_ID,
    locale: app.domain === "feishu" ? "zh" : undefined,
    async prepare(isPaired) {
      if (!isPaired) await subscribe(kit, app);
      const name = await checkBot(kit, app);
      await checkScopes(kit, app);
      return `In ${app.domain === "lark" ? "Lark" : "Feishu"}, search for ${name ?? "the bot"} and open its chat`;
    },
    whyNoMessage: [
      `The event im.message.receive_v1 is not subscribed by long connection, under ${EVENTS}.`,
      UNPUBLISHED,
      "The scope im:message.p2p_msg:readonly is not granted.",
      "You cannot find the bot, because the version's availability (可用范围) leaves you out.",
      ONE_APP,
    ],
    whyNoClick: [
      `The callback ${callback} is not subscribed, and the button shows error 200340. It is set apart from the events: under ${CALLBACKS}, choose the long connection, add it, and publish a version.`,
      UNPUBLISHED,
      ONE_APP,
    ],
  };
}

/** The service may have no other way to write to whoever is paired. */
function chatsIn(home: Home) {
  return {
    find: async (address: string) =>
      hasDatabase(home) ? readStored(home, (db) => directChatOf(db, address)) : undefined,
    async keep(address: string, chat: string) {
      const store = await openStore(home);
      await store.write((tx) => keepDirectChat(tx, address, chat)).finally(() => store.close());
    },
  };
}

async function keepApp({ env, terminal, feishu }: Kit): Promise<App | undefined> {
  const { FEISHU_APP_ID: appId, FEISHU_APP_SECRET: appSecret } = env;
  if (!appId || !appSecret || !(await terminal.confirm("Keep FEISHU_APP_ID and FEISHU_APP_SECRET?"))) return;
  const app = { appId, appSecret, domain: env.FEISHU_DOMAIN || "feishu" };
  return (await check(terminal, (signal) => feishu.checkCredentials(app, signal))) && app;
}

async function obtainApp(kit: Kit): Promise<App> {
  const { env, terminal } = kit;
  const domain = env.FEISHU_DOMAIN || (await askDomain(terminal));
  const way = await terminal.choose("How do you want to create the app?", {
    scan: "Scan a QR code",
    manual: "In the developer console, or use an app that I have",
  });
  const app = (way === "scan" && (await scan(kit, domain))) || (await enterByHand(kit, domain));
  save(kit, { FEISHU_APP_ID: app.appId, FEISHU_APP_SECRET: app.appSecret, FEISHU_DOMAIN: app.domain });
  return app;
}

function askDomain(terminal: Terminal, usual?: string): Promise<string> {
  const labels = { feishu: "Feishu (飞书, feishu.cn)", lark: "Lark (larksuite.com)" };
  return terminal.choose("Feishu or Lark?", labels, usual === "lark" ? "lark" : "feishu");
}

/** What comes of it is not checked before it is saved: the secret is given only once, and is Feishu's own word. */
async function scan({ terminal, feishu, needs }: Kit, domain: string): Promise<App | undefined> {
  const show = (link: string): void => {
    terminal.say("step", "Scan this with the app on your phone, or open the link, and confirm.");
    terminal.link(link);
    terminal.qrCode(link);
    terminal.say("info", "Waiting for the scan. Press Enter to use the developer console instead.");
  };
  try {
    const app = await terminal.wait(SCAN_MS, (signal) => feishu.register(domain, needs, show, signal));
    if (app) terminal.secrets.add(app.appSecret);
    else terminal.say("warn", "No app was created. The developer console works too.");
    return app;
  } catch (error) {
    if (!(error instanceof DeliveryError)) throw error;
    terminal.say("warn", `${error.message} The developer console works too.`);
    return undefined;
  }
}

async function enterByHand({ terminal, feishu, needs }: Kit, firstDomain: string): Promise<App> {
  terminal.say(
    "step",
    "In the developer console:",
    "1. Create a custom app (企业自建应用), and add the Bot feature (机器人).",
    `2. Under ${SCOPES}, add:`,
    ...needs.scopes.tenant.map((scope) => `   ${scope}${isOptional(scope) ? " (optional)" : ""}`),
    "3. Open Credentials & Basic Info (凭证与基础信息).",
  );
  terminal.link(feishu.consoleLink(firstDomain));
  const idFault = (id: string) =>
    feishu.isAppId(id) ? undefined : "An App ID is cli_ and then 16 hexadecimal digits.";
  let appId: string | undefined;
  let domain = firstDomain;
  for (;;) {
    appId = await terminal.text("App ID", idFault, appId);
    const app = { appId, appSecret: await terminal.secret("App Secret"), domain };
    if (await check(terminal, (signal) => feishu.checkCredentials(app, signal))) return app;
    if (!URL.canParse(domain)) domain = await askDomain(terminal, domain);
  }
}

async function subscribe({ terminal, feishu, needs }: Kit, { domain, appId }: App): Promise<void> {
  terminal.say(
    "step",
    "Keep this running: the console saves the long connection (长连接) only while it is open. In this order, passing over what is already done:",
    `1. Under ${EVENTS}, choose the long connection, and add ${needs.events.join(" and ")}.`,
    `2. Separately, under ${CALLBACKS}, choose the long connection, and add ${needs.callbacks.join(" and ")}.`,
    "3. Under Version Management & Release (版本管理与发布), create a version and publish it.",
  );
  terminal.link(feishu.consoleLink(domain, appId));
  await terminal.choose("Press Enter when the version is published", { done: "It is published" });
}

/** After publishing, since until then neither the bot nor its scopes are in effect. */
async function checkBot({ terminal, feishu }: Kit, app: App): Promise<string | undefined> {
  do {
    const passed = await check(terminal, (signal) => feishu.checkBot(app, signal));
    if (passed) return passed.result;
  } while (await wantsAnotherCheck(terminal));
  return undefined;
}

async function checkScopes({ terminal, feishu, needs }: Kit, app: App): Promise<void> {
  do {
    const found = await terminal.busy((signal) => feishu.missingScopes(app, needs, signal));
    if ("unknown" in found)
      return terminal.say(
        "warn",
        "Feishu did not list the app's scopes, so they were not checked.",
        found.unknown,
      );
    const required = found.missing.filter((scope) => !isOptional(scope));
    if (required.length === 0) {
      terminal.say("success", "The app has every scope it needs.");
      for (const [pattern, without] of OPTIONAL_SCOPES) {
        const missing = found.missing.filter((scope) => pattern.test(scope));
        if (missing.length > 0) terminal.say("info", `Without ${missing.join(" and ")}, ${without}`);
      }
      if (found.missingToRead.length > 0)
        terminal.say(
          "info",
          `For skills that read groups, such as channel-summary, add ${found.missingToRead.join(", ")}.`,
        );
      return;
    }
    terminal.say(
      "error",
      `The app lacks ${required.join(", ")}.`,
      `Add what is missing under ${SCOPES}, and publish a version.`,
    );
  } while (await wantsAnotherCheck(terminal));
}

/** A wider scope under another name may do the same job, so a check can be overruled. */
async function wantsAnotherCheck(terminal: Terminal): Promise<boolean> {
  return (await terminal.choose("What next?", { again: "Check again", skip: "Go on without" })) === "again";
}

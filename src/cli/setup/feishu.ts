import { DeliveryError } from "../../cards/seam/adapter.ts";
import type { Home } from "../../config/home.ts";
import { MINUTE } from "../../lib/clock.ts";
import { directChatOf, keepDirectChat } from "../../store/direct-chats.ts";
import { hasDatabase, openStore, readStored } from "../database.ts";
import { type Context, causeOf, check, type Guide, manifestOf, save } from "./guide.ts";
import type { Terminal } from "./terminal.ts";

const SCAN_MS = 10 * MINUTE;
const OPTIONAL_SCOPES = [
  [/slash_command/, "withoutMenu"],
  [/\.urgent$/, "withoutBuzz"],
] as const;
const isOptional = (scope: string): boolean => OPTIONAL_SCOPES.some(([pattern]) => pattern.test(scope));

interface App {
  appId: string;
  appSecret: string;
  domain: string;
}

const loadCalls = () => import("../../../adapters/feishu/setup.ts");

interface Kit extends Context {
  feishu: Awaited<ReturnType<typeof loadCalls>>;
  needs: ReturnType<Kit["feishu"]["readManifest"]>;
  words: Terminal["words"]["feishu"];
}

export async function guideFeishu(context: Context): Promise<Guide> {
  const feishu = await loadCalls();
  const { createFeishuAdapter } = await import("../../../adapters/feishu/index.ts");
  const words = context.terminal.words.feishu;
  const kit = { ...context, feishu, words, needs: feishu.readManifest(manifestOf("feishu")) };
  const kept = await keepApp(kit);
  const app = kept ?? (await obtainApp(kit));
  const { causes } = words;

  return {
    adapter: createFeishuAdapter(app, { chats: chatsIn(context.home) }),
    isKept: app.appId === context.env.FEISHU_APP_ID,
    async prepare(isPaired) {
      if (!isPaired) await subscribe(kit, app);
      const name = await checkBot(kit, app);
      await checkScopes(kit, app);
      return words.findBot(app.domain, name);
    },
    whyNoMessage: [
      causes.noEvent,
      causes.unpublished,
      causes.noScope,
      causes.unavailable,
      causes.otherProgram,
    ],
    whyNoClick: [causes.noCallback(kit.needs.callbacks), causes.unpublished, causes.otherProgram],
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

async function keepApp({ env, terminal, feishu, words }: Kit): Promise<App | undefined> {
  const { FEISHU_APP_ID: appId, FEISHU_APP_SECRET: appSecret } = env;
  if (!appId || !appSecret || !(await terminal.confirm(words.keep))) return;
  const app = { appId, appSecret, domain: env.FEISHU_DOMAIN || "feishu" };
  return (await check(terminal, (signal) => feishu.checkCredentials(app, signal))) && app;
}

async function obtainApp(kit: Kit): Promise<App> {
  const { env, terminal, words } = kit;
  const domain = env.FEISHU_DOMAIN || (await askDomain(terminal));
  const way = await terminal.choose(words.whichWay, words.ways);
  const app = (way === "scan" && (await scan(kit, domain))) || (await enterByHand(kit, domain));
  save(kit, { FEISHU_APP_ID: app.appId, FEISHU_APP_SECRET: app.appSecret, FEISHU_DOMAIN: app.domain });
  return app;
}

function askDomain(terminal: Terminal, usual?: string): Promise<string> {
  const { whichDomain, domains } = terminal.words.feishu;
  return terminal.choose(whichDomain, domains, usual === "lark" ? "lark" : "feishu");
}

/** What comes of it is not checked before it is saved: the secret is given only once, and is Feishu's own word. */
async function scan({ terminal, feishu, needs, words }: Kit, domain: string): Promise<App | undefined> {
  const show = (link: string): void => {
    terminal.say("step", words.scan);
    terminal.link(link);
    terminal.qrCode(link);
    terminal.say("info", words.waitingForScan);
  };
  try {
    const app = await terminal.wait(SCAN_MS, (signal) => feishu.register(domain, needs, show, signal));
    if (app) terminal.secrets.add(app.appSecret);
    else terminal.say("warn", words.useConsole(words.noApp));
    return app;
  } catch (error) {
    if (!(error instanceof DeliveryError)) throw error;
    terminal.say("warn", words.useConsole(causeOf(terminal, error)));
    return undefined;
  }
}

async function enterByHand({ terminal, feishu, needs, words }: Kit, firstDomain: string): Promise<App> {
  const scopes = needs.scopes.tenant.map(
    (scope) => `   ${isOptional(scope) ? words.optional(scope) : scope}`,
  );
  terminal.say("step", words.create(scopes.join("\n")));
  terminal.link(feishu.consoleLink(firstDomain));
  const idFault = (id: string) => (feishu.isAppId(id) ? undefined : words.badAppId);
  let appId: string | undefined;
  let domain = firstDomain;
  for (;;) {
    appId = await terminal.text("App ID", idFault, appId);
    const app = { appId, appSecret: await terminal.secret("App Secret"), domain };
    if (await check(terminal, (signal) => feishu.checkCredentials(app, signal))) return app;
    if (!URL.canParse(domain)) domain = await askDomain(terminal, domain);
  }
}

async function subscribe({ terminal, feishu, needs, words }: Kit, { domain, appId }: App): Promise<void> {
  terminal.say("step", words.subscribe(needs.events, needs.callbacks));
  terminal.link(feishu.consoleLink(domain, appId));
  await terminal.choose(words.whenPublished, { done: words.published });
}

/** After publishing, since until then neither the bot nor its scopes are in effect. */
async function checkBot({ terminal, feishu }: Kit, app: App): Promise<string | undefined> {
  do {
    const passed = await check(terminal, (signal) => feishu.checkBot(app, signal));
    if (passed) return passed.result;
  } while (await wantsAnotherCheck(terminal));
  return undefined;
}

async function checkScopes({ terminal, feishu, needs, words }: Kit, app: App): Promise<void> {
  do {
    const found = await terminal.busy((signal) => feishu.missingScopes(app, needs, signal));
    if ("unknown" in found) return terminal.say("warn", words.scopesUnknown, found.unknown);
    const required = found.missing.filter((scope) => !isOptional(scope));
    if (required.length === 0) {
      terminal.say("success", words.hasScopes);
      for (const [pattern, without] of OPTIONAL_SCOPES) {
        const missing = found.missing.filter((scope) => pattern.test(scope));
        if (missing.length > 0) terminal.say("info", words[without](missing));
      }
      if (found.missingToRead.length > 0) terminal.say("info", words.toReadGroups(found.missingToRead));
      return;
    }
    terminal.say("error", words.lacks(required));
  } while (await wantsAnotherCheck(terminal));
}

/** A wider scope under another name may do the same job, so a check can be overruled. */
async function wantsAnotherCheck(terminal: Terminal): Promise<boolean> {
  const { whatNext, nextSteps } = terminal.words.feishu;
  return (await terminal.choose(whatNext, nextSteps)) === "again";
}

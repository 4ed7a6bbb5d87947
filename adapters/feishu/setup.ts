// What set-up asks of Feishu. Failures are DeliveryErrors, worded with their cure.
import { registerApp } from "@larksuiteoapi/node-sdk";
import { z } from "zod";
import { DeliveryError } from "../../src/cards/seam/adapter.ts";
import { Api, type FeishuOptions, originOf, read } from "./api.ts";
import { BOT_INFO } from "./bot.ts";
import { READING_SCOPES } from "./chats.ts";
import { FeishuError, isTransient, messageOf, WRONG_PLATFORM } from "./errors.ts";
import { followProxyRule } from "./proxy.ts";
import { grantedScopes } from "./scopes.ts";

export { isAppId } from "./api.ts";

const ENABLED = 2;

const manifestSchema = z.object({
  scopes: z.object({ tenant: z.array(z.string()) }),
  events: z.array(z.string()),
  callbacks: z.array(z.string()),
});
const botInfo = z.object({ bot: z.object({ app_name: z.string(), activate_status: z.number() }) });
const registered = z.object({
  client_id: z.string(),
  client_secret: z.string(),
  user_info: z.object({ tenant_brand: z.enum(["feishu", "lark"]).optional().catch(undefined) }).optional(),
});
const registrationFailure = z.object({ code: z.string() });

const REGISTRATION_FAULTS: Record<string, string> = {
  access_denied: "The request was declined, or your organisation does not let you create apps this way.",
  expired_token: "The QR code has expired.",
  ERR_INVALID_URL: "Feishu did not offer a QR code.",
};

/** Like a FeishuError, it has a code, by which set-up explains it in another language. */
class SetupError extends DeliveryError {
  constructor(
    readonly code: string,
    message: string,
  ) {
    super("setup", message);
  }
}

export type Needs = z.infer<typeof manifestSchema>;

export function readManifest(manifest: unknown): Needs {
  return manifestSchema.parse(manifest);
}

export function consoleLink(domain: string, appId?: string): string {
  return `${originOf(domain)}/app${appId ? `/${appId}` : ""}`;
}

/** Creates an app from one scan of the link that `show` is given. */
export async function register(
  domain: string,
  { scopes, events, callbacks }: Needs,
  show: (link: string) => void,
  signal: AbortSignal,
): Promise<FeishuOptions> {
  // The SDK finds Lark by itself, but a private deployment must not be sent to the public service.
  const host = URL.canParse(domain) ? new URL(domain).host.replace(/^open\./, "accounts.") : undefined;
  followProxyRule();
  const answer = await registerApp({
    domain: host,
    larkDomain: host?.replace(/feishu\.cn$/, "larksuite.com"),
    signal,
    createOnly: true,
    appPreset: { name: "Intray" },
    addons: { preset: false, scopes, events: { items: { tenant: events } }, callbacks: { items: callbacks } },
    onQRCodeReady: ({ url }) => signal.aborted || show(url),
  }).catch((error: unknown) => {
    const code = registrationFailure.safeParse(error).data?.code ?? "no answer";
    throw new SetupError(code, REGISTRATION_FAULTS[code] ?? `The app could not be created (${code}).`);
  });
  const { client_id, client_secret, user_info } = read(registered, answer);
  return {
    appId: client_id,
    appSecret: client_secret,
    domain: host ? domain : (user_info?.tenant_brand ?? domain),
  };
}

/** A token is granted even by the wrong one of Feishu and Lark, so the connection's address is asked for too. */
export async function checkCredentials(options: FeishuOptions, signal: AbortSignal): Promise<void> {
  const api = openApi(options, signal);
  await api.checkCredentials().catch((error: DeliveryError) => {
    throw isTransient(error) ? error : new SetupError("bad_credentials", error.message);
  });
  // Any other refusal is not about the credentials, and comes up again on connecting.
  await api.endpoint().catch((error: unknown) => {
    if (error instanceof FeishuError && error.code === WRONG_PLATFORM) throw error;
  });
}

/** Returns the bot's name. */
export async function checkBot(options: FeishuOptions, signal: AbortSignal): Promise<string> {
  const cure =
    "Add the Bot feature, publish a version, and have it approved if your organisation asks for that.";
  const answer = await openApi(options, signal)
    .call("GET", BOT_INFO)
    .catch((error: DeliveryError) => {
      throw isTransient(error)
        ? error
        : new SetupError("no_bot", `The app has no bot yet. ${cure}\n${error.message}`);
    });
  const { app_name, activate_status } = read(botInfo, answer).bot;
  if (activate_status !== ENABLED)
    throw new SetupError("bot_disabled", `${app_name} is not enabled. ${cure}`);
  return app_name;
}

/** The scopes that are wanted and not granted, or why Feishu would not say. */
export async function missingScopes(
  options: FeishuOptions,
  needs: Needs,
  signal: AbortSignal,
): Promise<{ missing: string[]; missingToRead: string[] } | { unknown: string }> {
  try {
    const granted = await grantedScopes(openApi(options, signal));
    const isMissing = (scope: string): boolean => !granted.includes(scope);
    return {
      missing: needs.scopes.tenant.filter(isMissing),
      missingToRead: READING_SCOPES.filter(isMissing),
    };
  } catch (error) {
    return { unknown: messageOf(error) };
  }
}

function openApi(options: FeishuOptions, signal: AbortSignal): Api {
  const api = new Api(options);
  signal.addEventListener("abort", () => api.abort());
  return api;
}

// What set-up asks of Slack. Each check throws only DeliveryError, worded with its cure.
import { WebClient } from "@slack/web-api";
import { z } from "zod";
import { DeliveryError } from "../../src/cards/seam/adapter.ts";
import { READING_SCOPES } from "./chats.ts";
import { clientOptions } from "./client.ts";
import { hasCode, toDeliveryError } from "./errors.ts";
import { identity } from "./payloads.ts";

const manifestSchema = z.object({
  oauth_config: z.object({ scopes: z.object({ bot: z.array(z.string()) }) }),
});

const installation = identity.extend({
  team: z.string().optional(),
  /** The SDK copies these from the x-oauth-scopes header. */
  response_metadata: z.object({ scopes: z.array(z.string()).optional() }).optional(),
});

const TOKENS = {
  app: {
    prefix: "xapp-",
    cure: "Generate one under Basic Information > App-Level Tokens, with the scope connections:write.",
  },
  bot: {
    prefix: "xoxb-",
    cure: "Copy the Bot User OAuth Token from Install App, once the app is installed.",
  },
};

export interface Access {
  apiUrl: string | undefined;
  signal: AbortSignal;
}

export function manifestLink(manifest: unknown): string {
  return `https://api.slack.com/apps?new_app=1&manifest_json=${encodeURIComponent(JSON.stringify(manifest))}`;
}

export async function checkAppToken(token: string, access: Access): Promise<void> {
  await call("app", token, access, (client) => client.apps.connections.open());
}

/** `missing` is undefined if the answer did not list the token's scopes, as when a proxy drops the header. */
export async function checkBotToken(token: string, manifest: unknown, access: Access) {
  const { data } = installation.safeParse(await call("bot", token, access, (client) => client.auth.test()));
  if (!data) throw new DeliveryError("unsure", "Slack's answer could not be read.");
  const granted = data.response_metadata?.scopes;
  const wanted = manifestSchema.parse(manifest).oauth_config.scopes.bot;
  const lacking = granted && wanted.filter((scope) => !granted.includes(scope));
  return {
    workspace: data.team ?? data.team_id,
    missing: lacking?.filter((scope) => !READING_SCOPES.includes(scope)),
    missingToRead: lacking?.filter((scope) => READING_SCOPES.includes(scope)) ?? [],
  };
}

async function call(
  kind: keyof typeof TOKENS,
  token: string,
  { apiUrl, signal }: Access,
  method: (client: WebClient) => Promise<unknown>,
): Promise<unknown> {
  const { prefix, cure } = TOKENS[kind];
  // A user's token would pass the call, and the bot would then write in that person's name.
  if (!token.startsWith(prefix))
    throw new DeliveryError("setup", `This token must start with ${prefix}. ${cure}`);
  if (!/^[\w.-]+$/.test(token))
    throw new DeliveryError(
      "setup",
      "This token has a space or another stray character in it. Copy it again.",
    );
  try {
    return await method(
      new WebClient(
        token,
        clientOptions(apiUrl, () => {}, signal),
      ),
    );
  } catch (error) {
    if (hasCode(error, "missing_scope"))
      throw new DeliveryError("setup", `This token lacks a scope. ${cure}`);
    const { fault, message } = toDeliveryError(error);
    throw new DeliveryError(
      fault,
      fault === "later" || fault === "unsure" ? `${message}.` : `${message}. ${cure}`,
    );
  }
}

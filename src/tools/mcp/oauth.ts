// OAuth as MCP uses it: discovery, a registered or configured client, PKCE and refresh.
import { randomBytes } from "node:crypto";
import {
  discoverOAuthServerInfo,
  exchangeAuthorization,
  extractWWWAuthenticateParams,
  refreshAuthorization,
  registerClient,
  startAuthorization,
} from "@modelcontextprotocol/sdk/client/auth.js";
import { OAuthError } from "@modelcontextprotocol/sdk/server/auth/errors.js";
import type {
  AuthorizationServerMetadata,
  OAuthClientInformationMixed,
  OAuthTokens,
} from "@modelcontextprotocol/sdk/shared/auth.js";
import { checkResourceAllowed } from "@modelcontextprotocol/sdk/shared/auth-utils.js";
import type { FetchLike } from "@modelcontextprotocol/sdk/shared/transport.js";
import { type Clock, SECOND, withDeadline } from "../../lib/clock.ts";
import { messageOf } from "../../lib/errors.ts";
import type { Secrets } from "../../lib/secrets.ts";
import { clip, oneLine } from "../../lib/text.ts";
import { request } from "../http.ts";
import { isPrivate, type Remote, scopesIn } from "./launch.ts";

const TIMEOUT_MS = 20 * SECOND;

/** Kept with the tokens, so that a refresh token only ever goes back to where it came from. */
export interface Issuer {
  url: string;
  metadata: AuthorizationServerMetadata | undefined;
  resource: string | undefined;
  client: OAuthClientInformationMixed;
  /** What the sign-in asked for. */
  scope?: string | undefined;
  /** What the server has since refused a request for the lack of. */
  wantedScope?: string;
}

export interface Grant {
  issuer: Issuer;
  tokens: OAuthTokens;
}

/** A sign-in that has begun. It is plain data, so that another process can finish it. */
export interface SignIn {
  /** For the person's browser. */
  url: string;
  /** What the redirect that ends this sign-in will carry. */
  state: string;
  issuer: Issuer;
  codeVerifier: string;
  redirectUrl: string;
}

/** `earlierScopes` are asked for beside those that the server names, unless the entry has its own. */
export function beginSignIn(
  remote: Remote,
  earlierScopes: string[],
  redirectUrl: string,
  clock: Clock,
): Promise<SignIn> {
  return withTimeout(clock, async (fetchFn) => {
    const found = await discover(remote, fetchFn);
    const scope = scopeToAsk(
      remote.oauth.scope ? [remote.oauth.scope] : [found.scope, ...earlierScopes],
      found,
    );
    const client = configuredClient(remote) ?? (await register(found, redirectUrl, scope, fetchFn));
    const issuer = { ...found, client, scope };
    const state = randomBytes(24).toString("base64url");
    const started = await startAuthorization(issuer.url, { ...optionsOf(issuer), redirectUrl, scope, state });
    requirePrivate(started.authorizationUrl);
    const { authorizationUrl, codeVerifier } = started;
    return { url: authorizationUrl.href, state, issuer, codeVerifier, redirectUrl };
  });
}

/** `redirect` is the query of the address at which the browser ended. The caller has checked its state. */
export function finishSignIn(
  { issuer, codeVerifier, redirectUrl }: SignIn,
  redirect: URLSearchParams,
  clock: Clock,
): Promise<Grant> {
  return withTimeout(clock, async (fetchFn) => {
    const exchange = { authorizationCode: codeIn(redirect, issuer), codeVerifier, redirectUri: redirectUrl };
    const tokens = await exchangeAuthorization(issuer.url, { ...optionsOf(issuer), ...exchange, fetchFn });
    return { issuer, tokens };
  });
}

/** Why a sign-in failed, to go inside a sentence. */
export function causeOf(error: unknown, secrets: Secrets): string {
  const cause = messageOf(error) || (error instanceof OAuthError ? error.errorCode : "");
  return clip(oneLine(secrets.mask(cause)).replace(/\.$/, ""), 400);
}

/** Undefined if the issuer will not renew this login. Throws if it could not be asked. */
export async function refresh(
  remote: Remote,
  issuer: Issuer,
  refreshToken: string,
  clock: Clock,
): Promise<OAuthTokens | undefined> {
  // Its secret may have been rotated since.
  const client = configuredClient(remote);
  const options = optionsOf(client?.client_id === issuer.client.client_id ? { ...issuer, client } : issuer);
  let status = 0;
  try {
    return await withTimeout(clock, (send) => {
      const fetchFn: FetchLike = async (url, init) => {
        const response = await send(url, init);
        status = response.status;
        return response;
      };
      return refreshAuthorization(issuer.url, { ...options, refreshToken, fetchFn });
    });
  } catch (error) {
    // By status, since issuers have words of their own for it. GitHub's comes inside a 200.
    if ([400, 401, 403].includes(status) || (status === 200 && error instanceof Error && "issues" in error))
      return undefined;
    throw status ? new Error(`its issuer answered HTTP ${status}`) : error;
  }
}

async function discover(remote: Remote, fetchFn: FetchLike): Promise<Omit<Issuer, "client">> {
  const challenge = extractWWWAuthenticateParams(await probeAuthChallenge(remote, fetchFn));
  const found = await discoverOAuthServerInfo(remote.url, {
    resourceMetadataUrl: challenge.resourceMetadataUrl,
    fetchFn,
  });
  const { resource, scopes_supported: scopes } = found.resourceMetadata ?? {};
  // Or one server could have us fetch it a token that is good for another.
  if (resource && !checkResourceAllowed({ requestedResource: remote.url, configuredResource: resource }))
    throw new Error(`it asks for a login to another address, ${resource}`);
  return {
    url: found.authorizationServerUrl,
    metadata: found.authorizationServerMetadata,
    resource,
    scope: challenge.scope ?? scopes?.join(" "),
  };
}

/** Without `offline_access`, many issuers give no refresh token. Alone, it would replace the issuer's default scopes. */
function scopeToAsk(
  wanted: (string | undefined)[],
  { metadata }: Omit<Issuer, "client">,
): string | undefined {
  const scopes = scopesIn(...wanted);
  if (scopes.length === 0) return undefined;
  return scopesIn(
    ...scopes,
    metadata?.scopes_supported?.find((scope) => scope === "offline_access"),
  ).join(" ");
}

/** A server says where to sign in when it turns a request away. */
async function probeAuthChallenge(
  { transport, url, headers }: Remote,
  fetchFn: FetchLike,
): Promise<Response> {
  const response = await fetchFn(url, {
    headers: {
      ...headers,
      accept: "application/json, text/event-stream",
      "content-type": "application/json",
    },
    ...(transport === "http" && {
      method: "POST",
      body: JSON.stringify({ jsonrpc: "2.0", id: 0, method: "ping" }),
    }),
  });
  await response.body?.cancel();
  return response;
}

function configuredClient({ oauth }: Remote): OAuthClientInformationMixed | undefined {
  return oauth.clientId ? { client_id: oauth.clientId, client_secret: oauth.clientSecret } : undefined;
}

async function register(
  { url, metadata }: Omit<Issuer, "client">,
  redirectUrl: string,
  scope: string | undefined,
  fetchFn: FetchLike,
): Promise<OAuthClientInformationMixed> {
  if (metadata && !metadata.registration_endpoint)
    throw new Error(
      "it does not register clients by itself. Register one with its maker, and give the entry oauth.clientId and oauth.callbackPort",
    );
  const clientMetadata = {
    client_name: "Intray",
    // An OpenID issuer refuses a web application a redirect to this machine, and a native one a redirect to a site.
    application_type: redirectUrl.startsWith("https:") ? "web" : "native",
    redirect_uris: [redirectUrl],
    grant_types: ["authorization_code", "refresh_token"],
    response_types: ["code"],
    token_endpoint_auth_method: "none",
  };
  return registerClient(url, { metadata, clientMetadata, scope, fetchFn }).catch((error) => {
    throw metadata
      ? error
      : new Error("it does not seem to offer OAuth. If it takes a key, put that in the entry's headers");
  });
}

function codeIn(redirect: URLSearchParams, { metadata }: Issuer): string {
  const code = redirect.get("code");
  const from = redirect.get("iss");
  if (from && metadata && from !== metadata.issuer)
    throw new Error(`the answer came from ${from}, not ${metadata.issuer}`);
  if (!code)
    throw new Error(redirect.get("error_description") ?? redirect.get("error") ?? "the answer has no code");
  return code;
}

function optionsOf({ metadata, client, resource }: Issuer) {
  return { metadata, clientInformation: client, resource };
}

function requirePrivate(url: string | URL): void {
  if (!isPrivate(String(url)))
    throw new Error(`a login needs https://, and ${new URL(url).host} is not reached by it`);
}

function withTimeout<T>(clock: Clock, work: (fetchFn: FetchLike) => Promise<T>): Promise<T> {
  return withDeadline(clock, TIMEOUT_MS, new Error("no answer came within 20 seconds"), (signal) =>
    work(async (url, init) => {
      requirePrivate(url);
      return request(url, { ...init, signal });
    }),
  );
}

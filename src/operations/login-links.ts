// A person's own OAuth login: the link that begins it, and the address that finishes it.
//
// A link can be passed on, and the issuer does not say who opened it. So the address at which a browser ends counts only
// when it is brought back by the person who asked for the link: from their chat, or by a browser signed in to their page.

import type { Person } from "../config/config.ts";
import { MINUTE } from "../lib/clock.ts";
import { sha256 } from "../lib/hash.ts";
import type { Actor } from "../runs/audit.ts";
import { closeLinks, expiryOf, findLink, keepLink, LINK_MINUTES, newestLink } from "../store/login-links.ts";
import type { LoginLinkRow } from "../store/tables/login-links.ts";
import { type AccountKey, ownScopesToKeep, saveOwnLogin } from "../tools/mcp/accounts.ts";
import type { Remote } from "../tools/mcp/launch.ts";
import type { SignIn } from "../tools/mcp/oauth.ts";
import { redirectUrlFor } from "../tools/mcp/redirects.ts";
import { type Phrase, phrase } from "../words/phrase.ts";
import { Refusal } from "../words/refusal.ts";
import { personOf } from "./actor.ts";
import type { OperationDeps } from "./deps.ts";
import { recordLogin, requireOwnServer } from "./logins.ts";

/** Time enough to sign in. A link with more left is given again, so that reopening a form asks nothing of the issuer. */
const SHORTEST_OFFERED_MS = 5 * MINUTE;

export async function beginLogin(
  deps: OperationDeps,
  actor: Actor,
  server: string,
): Promise<{ url: string; expiresAt: number }> {
  const { store, clock, secrets } = deps;
  const person = personOf(deps, actor);
  const { key, remote } = requireOAuthServer(deps, actor, server);
  const redirectUrl = redirectUrlFor(remote, deps.config().publicUrl ?? deps.localUrl());
  const newest = await newestLink(store.db, person.id, server);
  if (newest?.signIn && !changeSince(newest, person, remote)) {
    const earlier: SignIn = JSON.parse(newest.signIn);
    if (earlier.redirectUrl === redirectUrl && expiryOf(newest) - clock.now() >= SHORTEST_OFFERED_MS)
      return { url: earlier.url, expiresAt: expiryOf(newest) };
  }

  const { beginSignIn, causeOf } = await import("../tools/mcp/oauth.ts");
  const scopes = await ownScopesToKeep(store.db, key);
  const signIn = await beginSignIn(remote, scopes, redirectUrl, clock).catch((error) => {
    throw new Refusal("unavailable", phrase("loginNotBegun", server, causeOf(error, secrets)));
  });
  // Masked on its way to the person, it would lead nowhere.
  if (secrets.mask(signIn.url) !== signIn.url)
    throw new Refusal("unavailable", phrase("loginLinkHoldsSecret", server));
  const link = {
    state: signIn.state,
    person: person.id,
    passSalt: person.passSalt ?? null,
    server,
    entryHash: hashOf(remote),
    signIn: JSON.stringify(signIn),
    createdAt: clock.now(),
  };
  await store.write((tx) => keepLink(tx, link));
  return { url: signIn.url, expiresAt: expiryOf(link) };
}

/**
 * `redirect` is the query of the address at which the browser ended. A Refusal is `invalid` where the link is still good, and
 * another address may do.
 */
export async function finishLogin(
  deps: OperationDeps,
  actor: Actor,
  server: string,
  redirect: URLSearchParams,
): Promise<void> {
  const { clock, secrets } = deps;
  const person = personOf(deps, actor);
  const link = await linkAnsweredBy(deps, redirect);
  if (link.person !== person.id) throw new Refusal("forbidden", phrase("loginLinkOfAnother"));
  if (link.server !== server) throw new Refusal("invalid", phrase("loginLinkOfOtherServer", link.server));
  const { key, remote } = requireOAuthServer(deps, actor, server);
  const change = changeSince(link, person, remote);
  if (change) throw new Refusal("closed", change);
  const signIn = await requireConsent(deps, link, redirect);
  if (!(await cancelLink(deps, link))) throw new Refusal("closed", phrase("loginLinkUsed", server));

  const { finishSignIn, causeOf } = await import("../tools/mcp/oauth.ts");
  secrets.add(signIn.issuer.client.client_secret);
  const grant = await finishSignIn(signIn, redirect, clock).catch((error) => {
    throw new Refusal("unavailable", phrase("loginNotFinished", server, causeOf(error, secrets)));
  });
  await recordLogin(deps, actor, person, server, (tx) => saveOwnLogin(tx, key, grant));
}

export async function linkAnsweredBy(
  { store }: OperationDeps,
  redirect: URLSearchParams,
): Promise<LoginLinkRow> {
  if (redirect.has("code_challenge")) throw new Refusal("invalid", phrase("loginAddressIsLink"));
  const state = redirect.get("state");
  if (!state || !(redirect.get("code") || redirect.get("error")))
    throw new Refusal("invalid", phrase("loginAddressIncomplete"));
  const link = /^[\w-]+$/.test(state) ? await findLink(store.db, state) : undefined;
  if (!link) throw new Refusal("invalid", phrase("loginLinkUnknown"));
  return link;
}

/** Throws Refusal if the link is no longer good, or if whoever opened it said no. */
export async function requireConsent(
  deps: OperationDeps,
  link: LoginLinkRow,
  redirect: URLSearchParams,
): Promise<SignIn> {
  if (!link.signIn) throw new Refusal("closed", phrase("loginLinkUsed", link.server));
  if (deps.clock.now() >= expiryOf(link))
    throw new Refusal("closed", phrase("loginLinkExpired", link.server, LINK_MINUTES));
  if (redirect.get("error") === "access_denied")
    throw new Refusal("closed", phrase("loginDenied", link.server));
  return JSON.parse(link.signIn);
}

/** False if it had been used or cancelled already. */
export function cancelLink({ store }: OperationDeps, { state }: LoginLinkRow): Promise<boolean> {
  return store.write((tx) => closeLinks(tx, { state }));
}

function changeSince(link: LoginLinkRow, person: Person, remote: Remote): Phrase | undefined {
  if (link.passSalt !== (person.passSalt ?? null)) return phrase("loginPersonChanged", link.server);
  return link.entryHash === hashOf(remote) ? undefined : phrase("loginServerChanged", link.server);
}

function hashOf({ url, oauth }: Remote): string {
  return sha256(JSON.stringify([url, oauth]));
}

function requireOAuthServer(
  deps: OperationDeps,
  actor: Actor,
  server: string,
): { key: AccountKey; remote: Remote } {
  const key = requireOwnServer(deps, actor, server);
  if (!("url" in key.launch) || key.launch.perPerson.values.length > 0)
    throw new Refusal("closed", phrase("loginServerChanged", server));
  return { key, remote: key.launch };
}

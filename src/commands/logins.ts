// `login` and `logout` in chat and on the page. Nothing that was typed after either word is ever repeated or kept,
// since it may be a key.

import { subjectFor } from "../cards/layout/intent.ts";
import { fitCard } from "../cards/layout/room.ts";
import { accountsCard, signInCard } from "../cards/screens/logins.ts";
import type { Reply } from "../cards/seam/adapter.ts";
import type { FormValues } from "../cards/seam/card.ts";
import { isWord } from "../config/credentials.ts";
import { nearest } from "../lib/nearest.ts";
import { listAccounts, logOut, requireOwnServer, takesOwnAccounts } from "../operations/logins.ts";
import { phrase } from "../words/phrase.ts";
import { Refusal } from "../words/refusal.ts";
import { type CommandContext, textReply } from "./context.ts";
import { openForm, submitForm } from "./login-forms.ts";
import type { LoginCommand } from "./parse.ts";

export async function handleLoginCommand(
  ctx: CommandContext,
  { name, text }: LoginCommand,
  canOpenForm: boolean,
): Promise<Reply> {
  const { deps, actor, adapter, words } = ctx;
  const accounts = await listAccounts(deps, actor);
  const named = serverNamedIn(
    text,
    accounts.map(({ server }) => server),
  );
  if (!named) {
    const lead = text
      ? words.phrases.both(words.phrases.noOwnAccountServer(), words.logins.deleteIfSecret)
      : undefined;
    return {
      kind: "card",
      card: fitCard((room) => accountsCard(accounts, room, words, lead), adapter, "message"),
    };
  }
  const { server, hasMore } = named;
  if (name === "logout") return signOut(ctx, server);
  if (hasMore) return { kind: "card", card: signInCard(server, words, words.logins.valueInMessage) };
  requireOwnServer(deps, actor, server);
  return canOpenForm ? openForm(ctx, server) : { kind: "card", card: signInCard(server, words) };
}

/**
 * Under a message, "login fails for me too" is part of the conversation, and goes to a model. With a server's name, even
 * mistyped, or with what may be a key, it is a command.
 */
export function namesAServer({ deps }: CommandContext, { text }: LoginCommand): boolean {
  const servers = deps.toolbox.entries.filter(takesOwnAccounts).map(({ name }) => name);
  const [first = "", second = ""] = text.split(/\s+/, 2);
  const mayHoldKey = [first, second].some(
    (word) => word.length >= 12 && /^[!-~]+$/.test(word) && !isWord(word),
  );
  return servers.length > 0 && (mayHoldKey || !!(serverNamedIn(text, servers) ?? nearest(first, servers)));
}

/**
 * "login fails for me too" and "logout calendar is broken" are sentences. Anything but plain words may hold a key, and
 * so may whatever follows `login` and the name of a server.
 */
export function isAboutSigningIn({ deps }: CommandContext, { name, text }: LoginCommand): boolean {
  const [first = "", ...others] = text.split(/[\s,.?!'’，。？！]+/).filter(Boolean);
  const servers = deps.toolbox.entries.map((server) => server.name);
  const mayGoOnWithKey = name === "login" && !!nearest(first, servers, 1);
  const isProse = others.length > 0 || (/\p{sc=Han}/u.test(first) && !serverNamedIn(text, servers));
  return isProse && !mayGoOnWithKey && [first, ...others].every(isWord);
}

export async function pressLogin(ctx: CommandContext, subject: string): Promise<Reply> {
  return openForm(ctx, await serverOf(ctx, subject));
}

export async function pressLogout(ctx: CommandContext, subject: string): Promise<Reply> {
  return signOut(ctx, await serverOf(ctx, subject));
}

export async function submitLoginForm(
  ctx: CommandContext,
  subject: string,
  values: FormValues,
): Promise<Reply> {
  return submitForm(ctx, await serverOf(ctx, subject), values);
}

/** The server whose name the text begins with. Phones add capitals and full stops. */
function serverNamedIn(text: string, servers: string[]): { server: string; hasMore: boolean } | undefined {
  const typed = text.normalize("NFKC").replace(/^[`*"“]{1,3}|[`*"”.。!]{1,4}$/g, "");
  if (servers.includes(typed)) return { server: typed, hasMore: false };
  const server = servers
    .toSorted((a, b) => b.length - a.length)
    .find(
      (name) =>
        typed.toLowerCase().startsWith(name.toLowerCase()) && !/^[\w-]/.test(typed.slice(name.length)),
    );
  return server === undefined ? undefined : { server, hasMore: typed.length > server.length };
}

async function serverOf({ deps, actor }: CommandContext, subject: string): Promise<string> {
  const account = (await listAccounts(deps, actor)).find(({ server }) => subjectFor(server) === subject);
  if (!account) throw new Refusal("not_found", phrase("noOwnAccountServer"));
  return account.server;
}

async function signOut({ deps, actor, words }: CommandContext, server: string): Promise<Reply> {
  const wasSignedIn = await logOut(deps, actor, server);
  return textReply(words.logins[wasSignedIn ? "signedOut" : "wasNotSignedIn"](server));
}

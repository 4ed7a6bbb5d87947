// A person's own accounts: the list of them, and the forms that sign in to one.

import type { OwnAccount } from "../../tools/mcp/accounts.ts";
import type { Words } from "../../words/phrase.ts";
import { button, loginButton, subjectFor } from "../layout/intent.ts";
import type { Room } from "../layout/room.ts";
import { moment } from "../layout/wording.ts";
import type { Block, Card, Form } from "../seam/card.ts";

const paragraph = (text: string): Block => ({ kind: "text", spans: [{ text }] });

/** A `lead` says why the list is shown in place of what was asked for. */
export function accountsCard(accounts: OwnAccount[], room: Room, { logins }: Words, lead?: string): Card {
  const shown = accounts.slice(0, room.lines * 3);
  const lines = shown.map(
    ({ server, state }): Block => ({
      kind: "line",
      text: logins.state[state](server),
      button:
        state === "ready" || state === "unused"
          ? button(logins.signOut, "logout", subjectFor(server))
          : loginButton(logins.signIn, server),
    }),
  );
  const rest = accounts.length - shown.length;
  const more: Block[] = rest > 0 ? [{ kind: "note", text: logins.more(rest) }] : [];
  const leads = [...(lead ? [lead] : []), accounts.length > 0 ? logins.lead : logins.none];
  return {
    title: logins.title,
    tone: "plain",
    summary: lead ?? logins.title,
    blocks: [...leads.map(paragraph), ...lines, ...more],
  };
}

/** For where a form cannot be opened without a press. */
export function signInCard(server: string, { logins }: Words, lead = logins.opensForm): Card {
  return {
    title: logins.signInTo(server),
    tone: "plain",
    summary: lead,
    blocks: [paragraph(lead), { kind: "buttons", buttons: [loginButton(logins.signIn, server)] }],
  };
}

/** An outcome that came after its form had closed. */
export function signedInCard(server: string, { logins }: Words, outcome: string): Card {
  return { title: logins.signInTo(server), tone: "plain", summary: outcome, blocks: [paragraph(outcome)] };
}

/** Made of the name, so that a form that was open while the server's entry changed cannot put a value in another's place. */
export function valueFieldId(name: string): string {
  return `f${Number.parseInt(subjectFor(name).slice(0, 8), 16)}`;
}

export function valuesForm(account: OwnAccount, names: string[], longest: number, words: Words): Form {
  const { logins } = words;
  return {
    title: logins.signInTo(account.server),
    intro: [paragraph(logins.valuesLead(account.server)), ...replacing(account, words)],
    fields: names.map((name) => ({
      id: valueFieldId(name),
      label: name,
      hint: logins.valueHint(longest),
      required: true,
      kind: "secret",
      value: "",
    })),
    submit: loginButton(logins.signIn, account.server),
  };
}

export const ADDRESS_FIELD = "f0";

export function linkForm(
  account: OwnAccount,
  link: { url: string; expiresAt: number },
  timezone: string,
  words: Words,
): Form {
  const { logins } = words;
  return {
    title: logins.signInTo(account.server),
    intro: [
      ...replacing(account, words),
      paragraph(logins.openLink),
      { kind: "text", spans: [{ text: link.url, link: true }] },
      { kind: "note", text: logins.linkTerms(moment(link.expiresAt, timezone, words)) },
      paragraph(logins.pasteAddress),
    ],
    fields: [
      {
        id: ADDRESS_FIELD,
        label: logins.address,
        hint: logins.addressHint,
        required: true,
        kind: "secret",
        value: "",
      },
    ],
    submit: loginButton(logins.finish, account.server),
  };
}

function replacing({ state }: OwnAccount, { logins }: Words): Block[] {
  return state === "ready" ? [{ kind: "note", text: logins.replaces }] : [];
}

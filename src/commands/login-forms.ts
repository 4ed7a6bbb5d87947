// Opening and submitting the form that signs a person in: with their values, or with the address that ends an OAuth login.

import {
  ADDRESS_FIELD,
  linkForm,
  signedInCard,
  signInCard,
  valueFieldId,
  valuesForm,
} from "../cards/screens/logins.ts";
import type { Reply } from "../cards/seam/adapter.ts";
import type { FormValues } from "../cards/seam/card.ts";
import { beginLogin, finishLogin } from "../operations/login-links.ts";
import { giveValues } from "../operations/login-values.ts";
import { listAccounts, requireOwnServer } from "../operations/logins.ts";
import { LONGEST_VALUE } from "../tools/mcp/per-person.ts";
import { queryOf } from "../tools/mcp/redirects.ts";
import { phrase, say } from "../words/phrase.ts";
import { Refusal } from "../words/refusal.ts";
import { type CommandContext, textReply } from "./context.ts";
import { asFormErrors, errorsByField } from "./form-errors.ts";
import { replyNowOrLater } from "./slow-replies.ts";

export async function openForm(ctx: CommandContext, name: string): Promise<Reply> {
  const { deps, actor, person, words } = ctx;
  const valueNames = valuesAskedBy(ctx, name);
  const account = (await listAccounts(deps, actor)).find(({ server }) => server === name) ?? {
    server: name,
    state: "none",
  };
  if (valueNames.length > 0)
    return { kind: "form", form: valuesForm(account, valueNames, longestValue(ctx), words) };
  const opening = beginLogin(deps, actor, name).then(
    (link): Reply => ({ kind: "form", form: linkForm(account, link, person.timezone, words) }),
  );
  return replyNowOrLater(ctx, opening, words.logins.slow(name), {
    done: () => signInCard(name, words),
    failed: (why) => signInCard(name, words, why),
  });
}

export function submitForm(ctx: CommandContext, server: string, values: FormValues): Promise<Reply> {
  const { words } = ctx;
  const valueNames = valuesAskedBy(ctx, server);
  const isOAuth = valueNames.length === 0;
  const fields = isOAuth
    ? { address: ADDRESS_FIELD }
    : Object.fromEntries(valueNames.map((name) => [name, valueFieldId(name)]));
  const ids = Object.values(fields);
  if (ids.some((id) => !(id in values))) throw new Refusal("closed", phrase("loginServerChanged", server));
  const saving = isOAuth ? submitAddress(ctx, server, values) : submitValues(ctx, server, values);
  return replyNowOrLater(ctx, saving.then(textReply), words.logins.slow(server), {
    done: (reply) => signedInCard(server, words, reply.kind === "text" ? reply.text : ""),
    failed: (why) => signInCard(server, words, why),
  }).catch(
    asFormErrors(({ code, faults, phrase }) => {
      if (code !== "invalid") return undefined;
      const isOfFields = Object.keys(faults).length > 0;
      return isOfFields ? errorsByField(faults, fields, words) : { [String(ids[0])]: say(phrase, words) };
    }),
  );
}

async function submitAddress(
  { deps, actor, words }: CommandContext,
  server: string,
  values: FormValues,
): Promise<string> {
  await finishLogin(deps, actor, server, queryOf(String(values[ADDRESS_FIELD])));
  return words.logins.signedIn(server);
}

async function submitValues(ctx: CommandContext, server: string, values: FormValues): Promise<string> {
  const { deps, actor, adapter, words } = ctx;
  const given = valuesAskedBy(ctx, server).map((name) => [name, String(values[valueFieldId(name)])] as const);
  // An input silently drops the end of a paste that is too long for it.
  const [full] = given.find(([, value]) => value.length === adapter.maxInputLength) ?? [];
  if (full) {
    const fault = words.logins.mayBeCut(longestValue(ctx));
    throw new Refusal("invalid", fault, { [full]: fault });
  }
  const check = await giveValues(deps, actor, server, Object.fromEntries(given));
  return words.logins.checked[check](server);
}

/** None for a server that people sign in to by OAuth. */
function valuesAskedBy({ deps, actor }: CommandContext, server: string): string[] {
  return requireOwnServer(deps, actor, server).launch.perPerson.values;
}

function longestValue({ adapter }: CommandContext): number {
  return Math.min(LONGEST_VALUE, adapter.maxInputLength - 1);
}

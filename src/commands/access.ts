// Requests for access in chat: what a stranger is told, and the admin's card and form.

import { ADMIT_FIELDS, admitForm, applicantCard, groupField } from "../cards/screens/access.ts";
import type { Interaction, Reply } from "../cards/seam/adapter.ts";
import type { FormValues } from "../cards/seam/card.ts";
import { personAt } from "../delivery/destinations.ts";
import type { Platform } from "../lib/platforms.ts";
import {
  admitApplicant,
  applyForAccess,
  auditStrangerAttempt,
  type Newcomer,
  reviewApplicant,
  takenNames,
} from "../operations/access.ts";
import type { OperationDeps } from "../operations/deps.ts";
import { WORDS } from "../words/phrase.ts";
import { type CommandContext, done, textReply } from "./context.ts";
import { faultsAsFormErrors } from "./form-errors.ts";
import { parseAccessRequest } from "./parse.ts";

export async function answerStranger(
  deps: OperationDeps,
  platform: Platform,
  address: string,
  interaction: Interaction,
): Promise<Reply> {
  const text = interaction.kind === "command" ? interaction.text : "";
  const disabled = personAt(deps.config().disabled, platform, address);
  const words = WORDS[/\p{Script=Han}/u.test(text) ? "zh" : (disabled ?? deps.config().admin).locale];
  if ("intent" in interaction) await auditStrangerAttempt(deps, { platform, address }, interaction.intent);
  if (disabled) return textReply(words.access.disabled);
  const note = parseAccessRequest(text);
  if (note === undefined || platform === "local") return textReply(words.access.howToAsk);
  const isAccepted = await applyForAccess(deps, { platform, address }, note);
  return textReply(isAccepted ? words.access.asked : words.access.tooMany);
}

export async function showApplicant({ deps, actor, words }: CommandContext, id: string): Promise<Reply> {
  return { kind: "card", card: applicantCard(await reviewApplicant(deps, actor, id), words) };
}

export async function openAdmitForm(
  { deps, person, actor, words }: CommandContext,
  id: string,
): Promise<Reply> {
  const applicant = await reviewApplicant(deps, actor, id);
  const team = { taken: await takenNames(deps), groups: [...deps.config().groups.keys()] };
  return { kind: "form", form: admitForm(applicant, person, team, words) };
}

export function submitAdmitForm(
  { deps, actor, words }: CommandContext,
  applicantId: string,
  values: FormValues,
): Promise<Reply> {
  const text = (field: string): string => String(values[field] ?? "").trim();
  const newcomer: Newcomer = {
    id: text(ADMIT_FIELDS.id),
    timezone: text(ADMIT_FIELDS.timezone),
    locale: values[ADMIT_FIELDS.locale] === "zh" ? "zh" : "en",
    groups: [...deps.config().groups.keys()].filter((group) => values[groupField(group)] === true),
  };
  const groups = newcomer.groups.map((group) => `@${group}`).join(words.listSeparator);
  return admitApplicant(deps, actor, applicantId, newcomer).then(
    () => done(words.access.admitted(newcomer.id, groups)),
    faultsAsFormErrors(ADMIT_FIELDS, words),
  );
}

// Trust in chat: the card, and its Lower and Undo buttons.

import { type Intent, subjectFor } from "../cards/layout/intent.ts";
import { pageOf } from "../cards/layout/pages.ts";
import { loweredCard, lowerSubject, trustCard } from "../cards/screens/trust.ts";
import type { Reply, Surface } from "../cards/seam/adapter.ts";
import { allTrust, EVERYONE } from "../inbox/trust.ts";
import { requireAdmin } from "../operations/actor.ts";
import { listTrust, lowerTrust, undoTrust } from "../operations/trust.ts";
import { toolName } from "../tools/tool.ts";
import { phrase } from "../words/phrase.ts";
import { Refusal } from "../words/refusal.ts";
import { type CommandContext, textReply } from "./context.ts";

/** The intent's subject names one skill, or is empty for all. */
export async function showTrust(
  { deps, actor, adapter, words }: CommandContext,
  intent: Intent,
  surface: Surface,
): Promise<Reply> {
  const all = await listTrust(deps, actor);
  const lines = all.filter(({ skill }) => !intent.subject || subjectFor(skill) === intent.subject);
  const card = trustCard(lines, deps.clock.now(), words);
  return { kind: "card", card: pageOf(card, intent, adapter, words, [], surface) };
}

export async function pressLower({ deps, actor, words }: CommandContext, subject: string): Promise<Reply> {
  // First, so that anyone else is refused and audited even if the button is out of date.
  requireAdmin(deps, actor);
  const line = (await listTrust(deps, actor)).find((each) => lowerSubject(each) === subject);
  if (!line) throw new Refusal("closed", phrase("trustMoved"));
  const { skill, tool } = line;
  const risk = await lowerTrust(deps, actor, { skill, tool, from: line.risk });
  const record = (await allTrust(deps.store.db)).find(
    (row) => row.skill === skill && row.tool === tool && row.owner === EVERYONE,
  );
  return { kind: "card", card: loweredCard({ ...line, risk, record }, words) };
}

export async function pressUndoTrust({ deps, actor, words }: CommandContext, id: string): Promise<Reply> {
  const { skill, tool } = await undoTrust(deps, actor, id);
  return textReply(words.trust.undone(toolName(tool), skill));
}

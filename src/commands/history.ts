// `history [words]`, and its button for older runs.

import { historyCard } from "../cards/screens/history.ts";
import type { Reply } from "../cards/seam/adapter.ts";
import { getDraft, keepDraft } from "../inbox/drafts.ts";
import { LONGEST_SEARCH } from "../inbox/searching.ts";
import { listRuns } from "../operations/run-list.ts";
import { type CommandContext, textReply } from "./context.ts";

const RUNS_ON_A_PAGE = 8;

export async function showHistory(
  { deps, actor, person, words }: CommandContext,
  typed: string,
  from: { cursor?: number | undefined; draftId?: string } = {},
): Promise<Reply> {
  if (typed.length > LONGEST_SEARCH) return textReply(words.history.tooLong(LONGEST_SEARCH));
  const page = await listRuns(deps, actor, { q: typed, limit: RUNS_ON_A_PAGE, cursor: from.cursor });
  // The words are too long for a button, so they are kept as a draft.
  const keep = async (): Promise<string> =>
    typed && (await deps.store.write((tx) => keepDraft(tx, person.id, typed))).id;
  const older = page.next === null ? undefined : `${page.next}.${from.draftId ?? (await keep())}`;
  const reader = { id: person.id, timezone: person.timezone, now: deps.clock.now() };
  return {
    kind: "card",
    card: historyCard({ ...page, typed: deps.secrets.mask(typed), older }, reader, words),
  };
}

export async function showOlderHistory(ctx: CommandContext, subject: string): Promise<Reply> {
  const [cursor = "", draftId = ""] = subject.split(".");
  const typed = draftId && (await getDraft(ctx.deps.store.db, ctx.person.id, draftId)).text;
  return showHistory(ctx, typed, { cursor: /^\d{1,15}$/.test(cursor) ? Number(cursor) : undefined, draftId });
}

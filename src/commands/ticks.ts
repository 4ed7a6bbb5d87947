// The buttons under a list of Actions. Each acts on ids that came with its press, never on what waits by then.

import { MESSAGE_FIELD } from "../cards/forms/forms.ts";
import { button, listSubject } from "../cards/layout/intent.ts";
import { maskArgs } from "../cards/layout/mask.ts";
import { type CardBuilder, fitCard, MAX_ROWS } from "../cards/layout/room.ts";
import { askingOf, isTickable, listOf } from "../cards/screens/action-row.ts";
import { isRejectable, tickedCard } from "../cards/screens/batch.ts";
import type { Reply } from "../cards/seam/adapter.ts";
import type { Form } from "../cards/seam/card.ts";
import { reviewOrder } from "../inbox/review-order.ts";
import type { ActionView } from "../inbox/views.ts";
import { readAction, readOpenAction } from "../operations/actions.ts";
import { decideAction } from "../operations/decisions.ts";
import { requireRoomForGuidance, teachableAmong } from "../operations/guidance.ts";
import { phrase } from "../words/phrase.ts";
import { Refusal } from "../words/refusal.ts";
import { type CommandContext, done, textReply } from "./context.ts";
import { decideSeveral } from "./decide-several.ts";
import { offerToRemember, withRemembered } from "./guidance.ts";

/** Where Tick all is going through a long message, the reply is its next rows. */
export async function approveTicked(ctx: CommandContext, ticked: string[], subject: string): Promise<Reply> {
  const { deps, actor, words } = ctx;
  if (ticked.length === 0) return textReply(words.commands.tickFirst);
  let waitForOthers = 0;
  const approve = async (id: string): Promise<void> => {
    const action = await readOpenAction(deps, actor, id);
    if (!isTickable(maskArgs(action, deps.secrets), words)) throw new Refusal("invalid", phrase("notInBulk"));
    const { needs } = await decideAction(deps, actor, id, { type: "approve" }, { bulk: true });
    if (needs) waitForOthers++;
  };
  const { decided, refusals } = await decideSeveral(ticked, approve, words);
  const notYet = waitForOthers > 0 ? [words.phrases.approvalsCounted(waitForOthers)] : [];
  const outcome = words.letter.sentences([words.commands.approvedSome(decided.length), ...notYet]);
  const [lastId = "", messageId] = subject.split(".");
  const next = messageId && (await tickNextRows(ctx, messageId, lastId, [outcome, ...refusals].join("\n")));
  return next || report(outcome, refusals);
}

export async function tickAll(ctx: CommandContext, ids: string[]): Promise<Reply> {
  const actions = await readListed(ctx, ids);
  if (!actions.some(({ status }) => status === "waiting")) return textReply(ctx.words.list.noneLeft);
  return { kind: "card", card: tickedCard(actions, ctx.words), isStep: true };
}

/** Tick all, for a message that holds more than it lists. It shows the rows a list at a time, and approves none itself. */
export async function tickMessage(ctx: CommandContext, messageId: string): Promise<Reply> {
  return (await tickNextRows(ctx, messageId, "", "")) ?? textReply(ctx.words.list.noneToTick);
}

/** The rows that wait after `lastId`, or with none the first. Undefined if none of them has a box. */
async function tickNextRows(
  ctx: CommandContext,
  messageId: string,
  lastId: string,
  news: string,
): Promise<Reply | undefined> {
  const { deps, person, adapter, words } = ctx;
  const order = await reviewOrder(deps.store.db, person.id, messageId, lastId);
  let ids = order.slice(order.indexOf(lastId) + 1);
  let actions = await readListed(ctx, ids);
  // A whole list of rows that have to be opened one by one may come before more that can be ticked.
  while (!listOf(actions, words).rows.some(({ box }) => box)) {
    ids = ids.slice(MAX_ROWS);
    if (ids.length === 0) return undefined;
    actions = await readListed(ctx, ids);
  }
  const build: CardBuilder = ({ rows }) => {
    const shown = actions.slice(0, rows);
    const card = tickedCard(shown, words, { messageId, following: ids.length - shown.length, news });
    return { ...card, locale: words.locale };
  };
  return { kind: "card", card: fitCard(build, adapter, "view"), isStep: true };
}

/** A rejection cannot be taken back, so the form names each Action before it asks for one reason for them all. */
export async function openRejection(ctx: CommandContext, ids: string[]): Promise<Reply> {
  const { words } = ctx;
  const actions = (await readListed(ctx, ids)).filter(isRejectable);
  if (actions.length === 0) return textReply(words.list.noneLeft);
  const title = words.list.rejectSeveral(actions.length);
  const items = actions.map((action) => ({ depth: 0, spans: [{ text: askingOf(action, words, actions) }] }));
  const form: Form = {
    title,
    intro: [{ kind: "list", items }],
    fields: [
      { ...words.form.reject, id: MESSAGE_FIELD, kind: "text", required: false, value: "", multiline: true },
    ],
    submit: button(title, "turn-down", listSubject(actions.map(({ id }) => id)), "danger"),
  };
  return offerToRemember(ctx, form, actions);
}

/** With `remember`, the message becomes guidance for each skill among them that this person may teach. */
export async function rejectSeveral(
  ctx: CommandContext,
  ids: string[],
  message: string,
  remember: boolean,
): Promise<Reply> {
  const { deps, actor, words } = ctx;
  const teachable = remember
    ? await teachableAmong(deps, actor, (await readListed(ctx, ids)).filter(isRejectable))
    : [];
  await requireRoomForGuidance(deps, actor, teachable, message);
  const reject = (id: string) =>
    decideAction(
      deps,
      actor,
      id,
      { type: "reject", message },
      { remember: teachable.some((action) => action.id === id) },
    );
  const { decided, refusals } = await decideSeveral(ids, reject, words);
  const taught = teachable.filter(({ id }) => decided.includes(id));
  return report(withRemembered(words.list.rejectedSome(decided.length), taught, words), refusals);
}

/** A channel's list may hold Actions that are not this person's. They are left out, unless none is theirs. */
async function readListed({ deps, actor }: CommandContext, ids: string[]): Promise<ActionView[]> {
  const actions: ActionView[] = [];
  let refusal: Refusal | undefined;
  for (const id of [...new Set(ids)].slice(0, MAX_ROWS)) {
    try {
      actions.push(maskArgs(await readAction(deps, actor, id), deps.secrets));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      refusal = error;
    }
  }
  if (refusal && actions.length === 0) throw refusal;
  return actions;
}

function report(outcome: string, refusals: string[]): Reply {
  return refusals.length === 0 ? done(outcome) : textReply([outcome, ...refusals].join("\n"));
}

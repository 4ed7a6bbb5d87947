// Several Actions in one card: a short list, with a way to read each whole and ways to decide several at once.
import { openDecisions } from "../../inbox/actions.ts";
import type { ActionView } from "../../inbox/views.ts";
import { earliest } from "../../lib/clock.ts";
import type { Words } from "../../words/phrase.ts";
import { button, listSubject } from "../layout/intent.ts";
import type { Room } from "../layout/room.ts";
import { timeFrom } from "../layout/wording.ts";
import type { Block, Button, Card, Row, Tone } from "../seam/card.ts";
import { actionCard } from "./action.ts";
import { listOf, outcomesOf } from "./action-row.ts";
import { totalLine, whatWaits, wholeTotals } from "./batch-summary.ts";

/** The Actions of one message. */
export interface Attached {
  /** The first few Actions, in the order that they were added, whether or not they still wait. */
  first: (ActionView & { held: 0 | 1 })[];
  /** How many of the message's Actions still wait, including those beyond `first`. */
  waiting: number;
  /** Every one of those, to be added up. Empty if there are too many to read. */
  all?: ActionView[];
  /** Without it, Review goes through all that waits for whoever presses. */
  messageId?: string;
}

/**
 * A message posted with one Action shows its full card, and Actions added later go below as rows. A message
 * posted with several shows them all as rows.
 */
export function actionsCard(
  { first, waiting, all = [], messageId }: Attached,
  room: Room,
  words: Words,
  unread = 0,
): Card {
  const [lead, ...others] = first;
  const letters: Block[] =
    unread > 0
      ? [
          {
            kind: "line",
            text: words.list.unreadLetters(unread),
            button: button(words.buttons.show, "unread"),
          },
        ]
      : [];

  if (lead && !lead.held && others.every((action) => action.held)) {
    const card = actionCard(lead, room, words);
    const rest = rowBlocks(
      others,
      waiting - (lead.status === "waiting" ? 1 : 0),
      { ...room, rows: room.rows - 1 },
      words,
      messageId,
    );
    const also: Block[] =
      others.length > 0
        ? [{ kind: "divider" }, { kind: "heading", text: words.list.sinceThen }, ...rest]
        : [];
    // A card that has closed must not look settled while others wait on it.
    const heading = lead.status !== "waiting" &&
      waiting > 0 && { title: `${card.title} · ${words.list.waiting(waiting)}`, tone: toneOfRows(others) };
    return { ...card, ...heading, blocks: [...card.blocks, ...also, ...letters] };
  }
  const title = lead && waiting === 0 ? nothingWaits({ first, waiting }, words) : words.list.waiting(waiting);
  const known = all.length > 0 ? all : first;
  const isCut = waiting > first.slice(0, room.rows).filter(({ status }) => status === "waiting").length;
  const totals = note(isCut ? wholeTotals(all, words) : []);
  return {
    title,
    tone: toneOfRows(first),
    headline: whatWaits(title, known, waiting, words, { isHeading: true }),
    summary: whatWaits(title, known, waiting, words),
    blocks: [...rowBlocks(first, waiting, room, words, messageId), ...totals, ...letters],
  };
}

export function nothingWaits({ first }: Attached, words: Words): string {
  return first.every(({ status }) => status === "decided") ? words.list.allDecided : words.list.waiting(0);
}

export function toneOfRows(actions: ActionView[]): Tone {
  const waiting = actions.filter((action) => action.status === "waiting");
  if (waiting.length === 0) return "plain";
  return waiting.some((action) => action.risk === "high") ? "high" : "medium";
}

/** Review, as many rows as there is room for, and a count of the rest. */
export function rowBlocks(
  actions: ActionView[],
  waiting: number,
  room: Room,
  words: Words,
  messageId?: string,
): Block[] {
  const shown = actions.slice(0, room.rows);
  const open = shown.filter(({ status }) => status === "waiting");
  const { shared, rows } = listOf(shown, words);
  const boxed = rows.filter(({ box }) => box).map(({ value }) => value);
  const rejectable = open.filter(isRejectable).map(({ id }) => id);
  const isAllThereIs = boxed.length === 0 && rejectable.length === shown.length;
  const buttons = [
    ...(boxed.length > 0 ? tickedButtons(words) : []),
    ...(rejectable.length > 1
      ? [button(words.list[isAllThereIs ? "rejectThese" : "rejectRest"], "the-rest", listSubject(rejectable))]
      : []),
  ];
  const review = button(
    words.list.reviewEach,
    messageId ? "review-message" : "review-waiting",
    messageId,
    "primary",
  );
  const unlisted = waiting - open.length;
  const tick =
    messageId && unlisted > 0
      ? button(words.list.tickAll, "tick-message", messageId)
      : button(words.list.tickAll, "tick-all", listSubject(boxed));
  const tickAll = boxed.length > 1 ? [tick] : [];
  const more: Block = {
    kind: "line",
    text: words.list.moreWaiting(unlisted),
    button: button(words.buttons.showWaiting, "inbox"),
  };
  // What comes and goes as rows close stands below them, so that no row moves as someone reaches for it.
  return [
    ...(waiting > 0 ? [{ kind: "buttons", buttons: [review, ...tickAll] } satisfies Block] : []),
    ...listBlocks(shared, rows, buttons),
    ...note([
      totalLine(open, words),
      boxed.length > 0 && boxed.length < open.length ? words.list.readInReview : "",
      expiryLine(open, waiting, words),
      ...outcomesOf(shown, words),
    ]),
    ...(unlisted > 0 ? [more] : []),
  ];
}

/** Where some rows stand in a message that holds more Actions than one list can show. */
export interface Part {
  messageId: string;
  /** How many wait after these rows. */
  following: number;
  /** What came of the rows before. May be empty. */
  news: string;
}

/** What Tick all shows. It is the presser's own, since others may be reading the list. */
export function tickedCard(actions: ActionView[], words: Words, part?: Part): Card {
  const { shared, rows } = listOf(actions, words);
  const ticked = rows.map((row): Row => (row.box ? { ...row, box: "ticked" } : row));
  const open = actions.filter((_, index) => rows[index]?.box);
  const title = words.list.ticked(open.length);
  const goOnFrom = part?.following ? `${actions.at(-1)?.id}.${part.messageId}` : "";
  return {
    title,
    tone: toneOfRows(actions),
    summary: title,
    blocks: [
      ...note([part?.news ?? ""]),
      ...listBlocks(shared, ticked, [...tickedButtons(words, goOnFrom), button(words.list.leave, "leave")]),
      ...note([
        totalLine(open, words),
        ...outcomesOf(actions, words),
        part?.following ? words.list.moreFollow(part.following) : "",
      ]),
    ],
  };
}

export function isRejectable(action: ActionView): boolean {
  const { status, kind, runEndedAt } = action;
  return (
    status === "waiting" &&
    kind === "approval" &&
    openDecisions(action, runEndedAt !== null).includes("reject")
  );
}

/** How long the list can wait. */
function expiryLine(open: ActionView[], waiting: number, words: Words): string {
  const outlooks = open.flatMap(({ outlook }) => outlook ?? []);
  const first = earliest(outlooks.map(({ expireAt }) => expireAt ?? undefined));
  return first && outlooks[0] ? words.list.firstExpires(timeFrom(outlooks[0], first, words), waiting) : "";
}

function tickedButtons(words: Words, goOnFrom = ""): Button[] {
  return [
    button(words.buttons.approveTicked, "approve-ticked", goOnFrom, "primary"),
    button(words.list.rejectTicked, "reject-ticked", "", "danger"),
  ];
}

function listBlocks(shared: string, rows: Row[], buttons: Button[]): Block[] {
  return [
    ...(shared ? [{ kind: "text", spans: [{ text: shared }] } satisfies Block] : []),
    ...(rows.length > 0 ? [{ kind: "ticks", rows, buttons } satisfies Block] : []),
  ];
}

function note(lines: string[]): Block[] {
  const text = lines.filter(Boolean).join("\n");
  return text ? [{ kind: "note", text }] : [];
}

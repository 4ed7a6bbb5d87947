// Reads what a digest or an urgent message holds.

import { type SqlBool, sql } from "kysely";
import { isChannel } from "../config/config.ts";
import { groupBy } from "../lib/collections.ts";
import type { Secrets } from "../lib/secrets.ts";
import type { Db } from "../store/store.ts";
import type { MessageRow, NoticeRow, RunRow } from "../store/tables/index.ts";
import { BUILTIN_REF } from "../tools/builtin-refs.ts";
import { type Period, readPeriod } from "./digest-period.ts";
import { type HeldUp, NONE_HELD_UP, readHeldUp } from "./held-up.ts";
import type { Reading } from "./outlook.ts";
import { type ActionView, actionViews, type LetterLine, letterLines, TOTAL, wentWrong } from "./views.ts";

/** No card shows more than this many, so no more texts are read. */
export const MOST_REPORTS = 100;
const MOST_ACTIONS = 5;
/** As many as one repeated step can propose. */
const MOST_ADDED_UP = 200;

export interface DigestLetter extends LetterLine {
  /** The whole letter, masked. Absent from a failure, and from a letter too far down to be shown. */
  text?: string | undefined;
  /** The section of what was done tells of all that its run did. */
  isToldAsDone?: SqlBool;
}

/** With what its urgent run is about, if it tells of one. */
export type DigestNotice = NoticeRow & Pick<RunRow, "about">;

export interface Contents {
  /** In the order in which they get room. */
  letters: DigestLetter[];
  notices: DigestNotice[];
}

export interface WaitingActions {
  /** The first few that still wait for the reader. */
  first: ActionView[];
  /** Every one of them, to be added up. Empty if there are too many to read. */
  all?: ActionView[];
  count: number;
  oldestAt: number;
  /** It told of Actions, whether or not any still waits. */
  hadAny: boolean;
}

export interface Digest extends Period {
  id: string;
  sentAt: number;
  timezone: string;
  isUrgent: boolean;
  isInChannel: boolean;
  waiting: WaitingActions;
  /** The reader's own calls that wait for other people. */
  heldUp: HeldUp;
  /** What its card may show. Once it is posted, that is only what it did show, so that no edit slips anything in. */
  contents: Contents;
  /** What the posted card had no room for. */
  leftOut: Contents;
}

export async function readDigest(
  db: Db,
  messageId: string,
  { reader, isTelling }: Reading,
  secrets: Secrets,
): Promise<Digest> {
  const message = await db
    .selectFrom("messages")
    .selectAll()
    .where("id", "=", messageId)
    .executeTakeFirstOrThrow();
  const letters = await letterLines(db)
    .select(isToldAsDone(message).as("isToldAsDone"))
    .where("digestId", "=", messageId)
    .execute();
  const notices = await db
    .selectFrom("notices")
    .leftJoin("runs", "runs.id", "notices.runId")
    .selectAll("notices")
    .select("about")
    .where("digestId", "=", messageId)
    // An urgent message opens with these, whatever its layout (delivery/duty-news.ts).
    .$if(message.kind === "urgent", (all) => all.where("notices.kind", "!=", "duty"))
    .orderBy("carried", "desc")
    .orderBy("subject")
    .orderBy("times", "desc")
    .orderBy("cause")
    .execute();
  const isOffered = ({ leftOut }: LetterLine | NoticeRow): boolean => !!isTelling || !leftOut;
  // A letter that was shown before it was replaced keeps its place.
  const current = letters.filter(({ replacedBy, leftOut }) => !replacedBy || !(isTelling || leftOut));
  const part = (offered: boolean): Contents => ({
    letters: inOrderOfRoom(current.filter((letter) => isOffered(letter) === offered)),
    notices: notices.filter((notice) => isOffered(notice) === offered),
  });
  const isUrgent = message.kind === "urgent";
  return {
    id: messageId,
    sentAt: message.sentAt ?? 0,
    timezone: reader.timezone,
    isUrgent,
    isInChannel: isChannel(message.person),
    waiting: await waitingIn(db, message),
    heldUp: isUrgent
      ? NONE_HELD_UP
      : await readHeldUp(db, { owner: message.person, raisedBy: isTelling ? null : message.sentAt }),
    contents: await withTexts(db, part(true), secrets),
    leftOut: part(false),
    ...(isUrgent ? { approved: [], quiet: [] } : await readPeriod(db, message)),
  };
}

/**
 * That section has no files, and no call whose outcome was in doubt. A channel's has no change that was made without
 * asking, since those go to the owner. An urgent message has no such section.
 */
function isToldAsDone({ kind }: MessageRow) {
  if (kind === "urgent") return sql<SqlBool>`false`;
  return sql<SqlBool>`not exists (
    select 1 from calls where calls."runId" = letters."runId" and (
      calls.tool = ${BUILTIN_REF.attach} and calls.state = 'done'
      or calls.effect = 1 and (calls.state in ('happened', 'unknown') or calls.risk = 'low' and letters.channel is not null)
    )
  )`;
}

/** Secrets are masked here, because a cut could leave half of one that no longer matches. */
export async function withTexts(db: Db, contents: Contents, secrets: Secrets): Promise<Contents> {
  const reports = contents.letters.filter((letter) => !wentWrong(letter));
  // Needs-you letters beyond a card's room give way to the others, so the first of each are read.
  const ids = groupBy(reports, ({ needsYou }) => String(needsYou)).flatMap((same) =>
    same.slice(0, MOST_REPORTS).map(({ runId }) => runId),
  );
  if (ids.length === 0) return contents;
  const runs = await db.selectFrom("runs").select(["id", "text"]).where("id", "in", ids).execute();
  const texts = new Map(runs.map(({ id, text }) => [id, secrets.mask(text ?? "")]));
  return { ...contents, letters: contents.letters.map((each) => ({ ...each, text: texts.get(each.runId) })) };
}

/**
 * Those that need the reader come first. Each skill gets a place before any gets a second, so that a chatty one cannot
 * crowd out the rest. Within a skill, what earlier digests left out goes before the newest.
 */
function inOrderOfRoom(letters: LetterLine[]): LetterLine[] {
  const sorted = letters.toSorted((a, b) => b.carried - a.carried || b.seq - a.seq);
  return groupBy(sorted, (letter) => `${letter.needsYou} ${wentWrong(letter)} ${letter.skill}`)
    .flatMap((same) => same.map((letter, turn) => ({ letter, turn })))
    .sort((a, b) => b.letter.needsYou - a.letter.needsYou || a.turn - b.turn)
    .map(({ letter }) => letter);
}

function waitingQuery(db: Db, { id, person }: MessageRow) {
  return actionViews(db)
    .innerJoin("messageActions", "messageActions.actionId", "actions.id")
    .innerJoin("recipients", "recipients.actionId", "actions.id")
    .where("messageId", "=", id)
    .where("recipients.person", "=", person)
    .where("waiting", "=", 1);
}

/** All the `count` Actions of a message that wait for its reader, or none if they are too many. */
export async function allWaitingIn(db: Db, message: MessageRow, count: number): Promise<ActionView[]> {
  if (count < 2 || count > MOST_ADDED_UP) return [];
  return waitingQuery(db, message).orderBy("messageActions.position").execute();
}

async function waitingIn(db: Db, message: MessageRow): Promise<WaitingActions> {
  const { id } = message;
  const waiting = waitingQuery(db, message);
  const { total, oldestAt } = await waiting
    .clearSelect()
    .select([TOTAL, sql<number | null>`min(actions."createdAt")`.as("oldestAt")])
    .executeTakeFirstOrThrow();
  const any = db.selectFrom("messageActions").select("actionId").where("messageId", "=", id).limit(1);
  return {
    first: await waiting.orderBy("messageActions.position").limit(MOST_ACTIONS).execute(),
    all: await allWaitingIn(db, message, total),
    count: total,
    oldestAt: oldestAt ?? 0,
    hadAny: !!(await any.executeTakeFirst()),
  };
}

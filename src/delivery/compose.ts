// Reads the current state of whatever a message is about, and returns a function that builds its card.

import { type SqlBool, sql } from "kysely";
import { button } from "../cards/layout/intent.ts";
import { maskArgs, maskCard } from "../cards/layout/mask.ts";
import { type CardBuilder, MAX_ROWS, type Room } from "../cards/layout/room.ts";
import { withApplicants } from "../cards/screens/access.ts";
import { withAcknowledgeLine } from "../cards/screens/acknowledging.ts";
import { type Attached, actionsCard } from "../cards/screens/batch.ts";
import { digestCard } from "../cards/screens/digest.ts";
import { shownIn } from "../cards/screens/digest-selection.ts";
import { showHeldUp, withHeldUp } from "../cards/screens/held-up.ts";
import { acknowledgementCard, letterCard } from "../cards/screens/letter.ts";
import { pendingCard } from "../cards/screens/pending.ts";
import { helpCard } from "../cards/screens/skills.ts";
import { asUrgent, letterCopyCard, urgentListCard } from "../cards/screens/urgent.ts";
import { isChannel } from "../config/config.ts";
import { urgentRunsInMessage } from "../inbox/acknowledging.ts";
import { alarmsInMessage } from "../inbox/alarms.ts";
import { waitingApplicants } from "../inbox/applicants.ts";
import { allWaitingIn, type Digest, readDigest } from "../inbox/digest-contents.ts";
import { heldUpIn } from "../inbox/held-up.ts";
import { type Reading, withOutlook } from "../inbox/outlook.ts";
import { readerHasAccess } from "../inbox/people.ts";
import { whoIsNeeded } from "../inbox/quorum-phrases.ts";
import { runWithLetterFor } from "../inbox/urgent-news.ts";
import { actionViews, asReadBy, countBoxes, getPending, getRunView, TOTAL } from "../inbox/views.ts";
import type { Secrets } from "../lib/secrets.ts";
import type { Db } from "../store/store.ts";
import { type MessageRow, toJson } from "../store/tables/index.ts";
import { phrase, type Words, wordsFor } from "../words/phrase.ts";
import type { Composed } from "./composed.ts";
import { withDutyNews } from "./duty-news.ts";
import { composeWithEarlyLetters } from "./early-letters.ts";
import { notingPause } from "./pause-notice.ts";

export async function composeMessage(
  db: Db,
  message: MessageRow,
  reading: Reading,
  secrets: Secrets,
): Promise<CardBuilder> {
  return (await composeForSending(db, message, reading, secrets)).build;
}

export async function composeForSending(
  db: Db,
  message: MessageRow,
  reading: Reading,
  secrets: Secrets,
): Promise<Composed> {
  const person = reading.reader;
  const body = await composeUnmasked(db, message, reading, secrets);
  const composed = await withDutyNews(db, message, body, wordsFor(person));
  const build = await notingPause(db, message, person, composed.build);
  const clock = { now: reading.now, timezone: person.timezone };
  const heldUp = showHeldUp(await heldUpIn(db, message), clock, secrets);
  return {
    ...composed,
    build: (room) => ({
      ...maskCard(withHeldUp(build(room), heldUp, room.lines, wordsFor(person)), secrets),
      locale: person.locale,
      shared: isChannel(person.id),
    }),
  };
}

async function composeUnmasked(
  db: Db,
  message: MessageRow,
  reading: Reading,
  secrets: Secrets,
): Promise<Composed> {
  const words = wordsFor(reading.reader);
  if (!(await readerHasAccess(db, message.id))) {
    const text = words.phrases.cardClosed();
    return {
      build: () => ({
        title: "Intray",
        tone: "plain",
        summary: text,
        blocks: [{ kind: "text", spans: [{ text }] }],
      }),
    };
  }
  if (message.kind === "ping" || message.kind === "letters") {
    const actions = await attachedActions(db, message, reading, secrets);
    return composeWithEarlyLetters(db, message, actions, words, secrets);
  }
  if (message.kind !== "urgent" && message.kind !== "digest" && message.kind !== "asked-digest")
    return { build: await builderFor(db, message, reading, secrets) };

  const digest = maskDigest(await readDigest(db, message.id, reading, secrets), secrets);
  const { letters, notices } = digest.contents;
  const carried = letters.length + notices.length > 0 && {
    shownIn: (room: Room) => shownIn(digest.contents, room),
  };
  if (!digest.isUrgent) return { ...carried, build: (room) => digestCard(digest, room, words) };
  const actions = await attachedActions(db, message, reading, secrets);
  const build = await urgentBuilder(db, digest, actions, words, secrets);
  const matters = [
    ...(await urgentRunsInMessage(db, message.id)),
    ...(await alarmsInMessage(db, message.id)),
  ];
  return { ...carried, build: (room) => withAcknowledgeLine(build(room), message.id, matters, words) };
}

function maskDigest(digest: Digest, secrets: Secrets): Digest {
  const { waiting, approved, heldUp } = digest;
  return {
    ...digest,
    heldUp: { ...heldUp, first: heldUp.first.map((action) => maskArgs(action, secrets)) },
    waiting: {
      ...waiting,
      first: waiting.first.map((action) => maskArgs(action, secrets)),
      all: waiting.all?.map((action) => maskArgs(action, secrets)),
    },
    approved: approved.map((calls) => ({ ...calls, first: maskArgs(calls.first, secrets) })),
  };
}

async function builderFor(
  db: Db,
  message: MessageRow,
  reading: Reading,
  secrets: Secrets,
): Promise<CardBuilder> {
  const person = reading.reader;
  const words = wordsFor(person);
  switch (message.kind) {
    case "acknowledgement":
    case "answer": {
      const view = await getRunView(db, message.runId ?? "");
      return message.kind === "answer"
        ? (room) => letterCard(view, room, words, secrets)
        : () => acknowledgementCard(view, words);
    }
    case "welcome":
      return () => helpCard(words, words.access.welcome);
    case "home": {
      const pending = await getPending(db, person.id, MAX_ROWS);
      const actions = pending.actions.map((action) => maskArgs(action, secrets));
      const applicants = person.admin ? await waitingApplicants(db) : [];
      return (room) =>
        withApplicants(pendingCard({ ...pending, actions }, room, words), applicants, room, words);
    }
    default: {
      const attached = await attachedActions(db, message, reading, secrets);
      const unread = message.kind === "pending" ? (await countBoxes(db, person.id)).unread : 0;
      const applicants = message.kind === "pending" && person.admin ? await waitingApplicants(db) : [];
      return (room) => withApplicants(actionsCard(attached, room, words, unread), applicants, room, words);
    }
  }
}

/**
 * An urgent message with only Actions, or only one letter, uses their usual card. Any other mix looks like a
 * digest.
 */
async function urgentBuilder(
  db: Db,
  digest: Digest,
  actions: Attached,
  words: Words,
  secrets: Secrets,
): Promise<CardBuilder> {
  const letters = [...digest.contents.letters, ...digest.leftOut.letters];
  const notices = [...digest.contents.notices, ...digest.leftOut.notices];
  if (letters.length + notices.length === 0 && actions.first.length > 0)
    return (room) => actionsCard(actions, room, words);
  const [[letter], [notice]] = [letters, notices];
  const runId = letter?.runId ?? (notice && (await runWithLetterFor(db, notice)));
  if (!runId || letters.length + notices.length + actions.first.length > 1)
    return (room) => urgentListCard(digest, room, words);
  const view = await getRunView(db, runId);
  const isOwn = !!letter || notice?.person === view.letter?.person;
  return (room) => {
    const card = isOwn ? letterCard(view, room, words, secrets) : letterCopyCard(view, room, words, secrets);
    if (isOwn && view.letter && view.attachments.length > 0) {
      const open = button(words.buttons.open, "open", view.letter.id);
      card.blocks.push({ kind: "line", text: words.files.openToGet, button: open });
    }
    return asUrgent(card, view, words);
  };
}

async function attachedActions(
  db: Db,
  message: MessageRow,
  reading: Reading,
  secrets: Secrets,
): Promise<Attached> {
  const { id, person } = message;
  const isTheirs = sql<SqlBool>`exists (
    select 1 from recipients where recipients."actionId" = "messageActions"."actionId" and recipients.person = ${person} and waiting = 1
  )`;
  const first = await actionViews(db)
    .innerJoin("messageActions", "actionId", "actions.id")
    .select(["held", isTheirs.as("isTheirs")])
    .select(({ selectFrom }) =>
      selectFrom("recipients")
        .select("role")
        .whereRef("recipients.actionId", "=", "actions.id")
        .where("recipients.person", "=", person)
        .as("readerRole"),
    )
    .select(({ selectFrom }) =>
      selectFrom("recipients")
        .select("nudgedBy")
        .whereRef("recipients.actionId", "=", "actions.id")
        .where("recipients.person", "=", person)
        .as("nudgedBy"),
    )
    .where("messageId", "=", id)
    .orderBy("messageActions.position")
    .limit(MAX_ROWS)
    .execute();
  const { total } = await db
    .selectFrom("messageActions")
    .select(TOTAL)
    .where("messageId", "=", id)
    .where(isTheirs)
    .executeTakeFirstOrThrow();
  // An Action that no longer waits for this reader is shown as withdrawn, with the name of who has it now.
  const read = first.map((action) => asReadBy(action, person));
  const shown = read.map((action): Attached["first"][number] =>
    action.status !== "waiting" || action.isTheirs
      ? action
      : {
          ...action,
          status: "withdrawn",
          cause: toJson(action.needs ? whoIsNeeded(action) : phrase("nowWith", action.person)),
        },
  );
  const withTimes = await Promise.all(shown.map((action) => withOutlook(db, action, reading)));
  const all =
    first.length === MAX_ROWS
      ? await allWaitingIn(db, message, total)
      : withTimes.filter(({ status }) => status === "waiting");
  return {
    first: withTimes.map((action) => maskArgs(action, secrets)),
    all: all.map((action) => maskArgs(action, secrets)),
    waiting: total,
    messageId: id,
  };
}

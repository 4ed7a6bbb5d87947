// Takes a folder's new mail in order. The cursor moves in the transaction that takes each message.

import type { Catalogue } from "../../catalogue/catalogue.ts";
import type { CurrentConfig, Trigger } from "../../config/config.ts";
import type { Mailbox } from "../../config/mail.ts";
import { DoorRefusal, masked, noteDoorFault, noteLeftOut } from "../../inbox/door.ts";
import { addNotice } from "../../inbox/notices.ts";
import { type Clock, MINUTE } from "../../lib/clock.ts";
import { messageOf } from "../../lib/errors.ts";
import type { Log } from "../../lib/log.ts";
import { clip } from "../../lib/text.ts";
import { keepMail } from "../../store/mails.ts";
import type { Tx, Writer } from "../../store/store.ts";
import { type Phrase, phrase } from "../../words/phrase.ts";
import { takeInDelivery } from "../intake.ts";
import { type Cursor, findCursor, forget, isKnown, saveCursor, sourceOf } from "./cursor.ts";
import { HELD_DAYS, heldMailOf, holdMail, releaseMail, settingsHashOf } from "./held.ts";
import { type Imap, LARGEST_BYTES, LARGEST_MIB, type Listed } from "./imap.ts";
import { type Message, readHeading, readMessage } from "./message.ts";
import { type Heading, isFromGroup, screen, type Verdict } from "./screening.ts";
import { threadAnsweredBy } from "./threads.ts";

const BATCH = 200;
/** A message that the server has failed on this often, and for this long, is passed over. */
const GIVE_UP_AFTER = { tries: 3, ms: 10 * MINUTE };

export type MailTrigger = Trigger & { mail: Mailbox };

export interface ReaderDeps {
  store: Writer;
  catalogue: Catalogue;
  config: CurrentConfig;
  clock: Clock;
  log: Log;
}

/** What becomes of a message that starts nothing. It is empty for one that has been deleted. */
interface PassedOver {
  /** A problem for the owner's digest. */
  notice?: Phrase;
  /** It is left out on purpose, and only counted. */
  leftOut?: Phrase;
  /** Only its headers were read, and anybody can write those, so it wakes nobody. */
  isScreened?: true;
  /** Other settings may let it in. */
  isHeld?: true;
  /** The trigger's own expressions failed on it. */
  refusal?: DoorRefusal;
}

type Reading = { message: Message; heading: Heading } | PassedOver;

const heldWith = (notice: Phrase): PassedOver => ({ notice, isScreened: true, isHeld: true });

const SCREENED: Record<Exclude<Verdict, "take">, PassedOver> = {
  stranger: { leftOut: phrase("leftOutStrangers") },
  own: { leftOut: phrase("leftOutOwn") },
  bounce: { leftOut: phrase("leftOutBounces") },
  "auto-reply": { leftOut: phrase("leftOutAutoReplies") },
  automated: heldWith(phrase("mailAutomated", HELD_DAYS)),
  rewritten: heldWith(phrase("mailRewritten", HELD_DAYS)),
  unverified: heldWith(phrase("mailUnverified")),
};

export class Reader {
  /** Where the server last failed, though it could list the folder. */
  #stuck: { uid: number; tries: number; since: number; cause: Phrase } | undefined;
  /** How often the server has failed on each held message, by its key. */
  readonly #heldFailures = new Map<string, number>();

  constructor(
    private readonly deps: ReaderDeps,
    /** Returns the trigger as it is configured now. */
    private readonly trigger: () => MailTrigger,
  ) {}

  /** The stored cursor, or a new one if the folder is new or has been renumbered. */
  async open(imap: Imap): Promise<Cursor> {
    const { name, mail } = this.trigger();
    const uidValidity = await imap.examine();
    const stored = await findCursor(this.deps.store.db, name, mail);
    const isSame = stored?.uidValidity === uidValidity;
    const wasRestored = stored?.lastUidAtRestore === null;
    if (isSame && !wasRestored) return stored;
    const newest = (await imap.uidsAfter(0)).at(-1) ?? 0;
    const knowsOldMail = stored !== undefined && stored.lastUid >= stored.lastOldUid;
    const fresh = {
      trigger: name,
      source: sourceOf(mail),
      uidValidity,
      lastUid: 0,
      lastOldUid: knowsOldMail ? 0 : newest,
    };
    const cursor = { ...(isSame ? stored : fresh), lastUidAtRestore: wasRestored ? newest : 0 };
    await this.deps.store.write(async (tx) => {
      if (!stored) await forget(tx, name);
      await saveCursor(tx, cursor);
    });
    this.#stuck = undefined;
    return cursor;
  }

  /**
   * Takes in all mail after the cursor, and throws the server's errors. If the skill cannot be read, throws
   * Refusal and leaves the message for later.
   */
  async catchUp(imap: Imap, cursor: Cursor): Promise<void> {
    const uids = await imap.uidsAfter(cursor.lastUid);
    for (let at = 0; at < uids.length; ) {
      // After a failure, fetch messages one by one, to find the message at fault.
      const batch = uids.slice(at, at + (this.#stuck && at < BATCH ? 1 : BATCH));
      await this.#takeBatch(imap, cursor, batch);
      at += batch.length;
    }
    this.#stuck = undefined;
    await this.#retryHeld(imap, cursor);
  }

  /** Reads again the mail that was kept out under other settings than today's. */
  async #retryHeld(imap: Imap, cursor: Cursor): Promise<void> {
    const { store, clock } = this.deps;
    const settingsHash = settingsHashOf(this.trigger());
    for (const held of await heldMailOf(store.db, cursor.trigger, clock.now())) {
      if (held.settingsHash === settingsHash) continue;
      const reading = await this.#readHeld(imap, held);
      const release = (tx: Tx) => releaseMail(tx, held);
      const passed = await this.#takeIn(reading, release, held.uid <= (cursor.lastUidAtRestore ?? 0));
      if (!passed) continue;
      await store.write(async (tx) => {
        // What screening still keeps out was counted when it came.
        if (!passed.isScreened && !passed.leftOut) await this.#tell(tx, passed);
        await (passed.isHeld ? holdMail(tx, { ...held, settingsHash }) : release(tx));
      });
    }
  }

  async #readHeld(imap: Imap, { uid, key }: Pick<Listed, "uid" | "key">): Promise<Reading> {
    try {
      // After a renumbering, the UID of a deleted message may be another's.
      const entry = (await imap.list([uid])).find((listed) => listed.key === key);
      return entry ? await this.#read(imap, entry) : {};
    } catch (error) {
      const tries = (this.#heldFailures.get(key) ?? 0) + 1;
      this.#heldFailures.set(key, tries);
      if (tries < GIVE_UP_AFTER.tries) throw error;
      return unreadable(uid, imap.explain(error));
    }
  }

  async #takeBatch(imap: Imap, cursor: Cursor, uids: number[]): Promise<void> {
    const { store, clock } = this.deps;
    const [first = 0, last = 0] = [uids[0], uids.at(-1)];
    const passed: string[] = [];
    const moveTo = (lastUid: number) => (tx: Tx) => saveCursor(tx, { ...cursor, lastUid }, passed);

    const stuck = this.#stuck;
    if (
      stuck?.uid === first &&
      stuck.tries >= GIVE_UP_AFTER.tries &&
      clock.now() - stuck.since >= GIVE_UP_AFTER.ms
    )
      return store.write(async (tx) => {
        if (first > cursor.lastOldUid) await this.#tell(tx, unreadable(first, stuck.cause));
        await moveTo(first)(tx);
      });

    const allHeld = await heldMailOf(store.db, cursor.trigger, clock.now());
    for (const entry of await this.#countingFailures(first, imap, imap.list(uids))) {
      const { uid, key } = entry;
      passed.push(key);
      // A renumbered folder gives held mail new UIDs.
      const held = allHeld.find((mail) => mail.key === key);
      if (held) await store.write((tx) => holdMail(tx, { ...held, uid }));
      if (uid <= cursor.lastOldUid || (await isKnown(store.db, cursor.trigger, key))) continue;
      const settingsHash = settingsHashOf(this.trigger());
      const reading = await this.#countingFailures(uid, imap, this.#read(imap, entry));
      const notTaken = await this.#takeIn(reading, moveTo(uid), uid <= (cursor.lastUidAtRestore ?? 0));
      if (notTaken)
        await store.write(async (tx) => {
          await this.#tell(tx, notTaken);
          if (notTaken.isHeld) await holdMail(tx, { trigger: cursor.trigger, key, uid, settingsHash });
          await moveTo(uid)(tx);
        });
      passed.length = 0;
    }
    if (passed.length > 0) await store.write(moveTo(last));
  }

  /** Counts a failure of `work` against this message. */
  async #countingFailures<T>(uid: number, imap: Imap, work: Promise<T>): Promise<T> {
    try {
      return await work;
    } catch (error) {
      const { tries = 0, since = this.deps.clock.now() } = this.#stuck?.uid === uid ? this.#stuck : {};
      this.#stuck = { uid, tries: tries + 1, since, cause: imap.explain(error) };
      throw error;
    }
  }

  /** The body of a message that will not be taken is never fetched. */
  async #read(imap: Imap, { uid, size }: Listed): Promise<Reading> {
    const { name, mail } = this.trigger();
    const headers = await imap.headers(uid);
    if (!headers) return {};
    const heading = await readHeading(headers).catch(messageOf);
    if (typeof heading === "string") return unreadable(uid, heading);
    const verdict = screen(heading, mail);
    if (verdict !== "take") {
      this.deps.log.info({ trigger: name, uid, verdict }, "A message was passed over");
      // A mailbox that is open to anyone gets newsletters every day, and those are no problem.
      const isBulk = verdict === "automated" && mail.from.includes("*") && !isFromGroup(heading);
      return isBulk ? { leftOut: phrase("leftOutBulk"), isHeld: true } : SCREENED[verdict];
    }
    if (size > LARGEST_BYTES) return this.#notTaken(heading, phrase("mailTooLarge", LARGEST_MIB));
    const source = await imap.source(uid);
    if (!source) return {};
    return readMessage(source).then(
      (message) => ({ message, heading }),
      (error) => this.#notTaken(heading, phrase("mailUnreadable", messageOf(error))),
    );
  }

  /** Takes the message in, with what `alongside` writes. Otherwise writes nothing, and returns why not. */
  async #takeIn(
    reading: Reading,
    alongside: (tx: Tx) => Promise<void>,
    restoredFromBackup: boolean,
  ): Promise<PassedOver | undefined> {
    if (!("message" in reading)) return reading;
    const { input, headers, original, refersTo } = reading.message;
    const threadId = await threadAnsweredBy(this.deps.store.db, this.trigger(), original, refersTo);
    const answersThread = threadId ? { threadId, sender: original.sender } : undefined;
    try {
      await takeInDelivery(
        this.deps,
        this.trigger(),
        { id: undefined, payload: input, headers, restoredFromBackup, answersThread },
        async (tx, runIds) => {
          for (const runId of runIds) await keepMail(tx, runId, original);
          await alongside(tx);
        },
      );
      return undefined;
    } catch (error) {
      if (!(error instanceof DoorRefusal)) throw error;
      const cause = phrase("both", error.phrase, error.nextStep);
      return { ...this.#notTaken(reading.heading, cause), isHeld: true, refusal: error };
    }
  }

  async #tell(tx: Tx, { notice, leftOut, isScreened, refusal }: PassedOver): Promise<void> {
    const trigger = this.trigger();
    const { owner: person, name } = trigger;
    const urgent = trigger.urgent && !isScreened;
    if (leftOut) await noteLeftOut(tx, trigger, leftOut);
    if (notice)
      await addNotice(tx, { person, subject: name, cause: masked(tx, notice), urgent, kind: "event" });
    if (!refusal) return;
    const { phrase: cause, nextStep } = refusal;
    await noteDoorFault(tx, { trigger: name, since: tx.now, count: 1, cause, nextStep });
  }

  #notTaken({ sender, subject, headers }: Heading, cause: Phrase): PassedOver {
    const which = this.trigger().redact ? (headers.get("date") ?? "?") : `${sender}: ${subject}`;
    return { notice: phrase("mailNotTaken", clip(which, 120), cause) };
  }
}

function unreadable(uid: number, cause: Phrase): PassedOver {
  return { notice: phrase("mailNotTaken", `UID ${uid}`, phrase("mailUnreadable", cause)) };
}

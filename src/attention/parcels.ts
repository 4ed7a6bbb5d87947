// Takes attachments to people's chats. Apart from messages, so that a file which cannot go never holds back its letter.
import type { DeliveryError } from "../cards/adapter.ts";
import { type CurrentConfig, findPerson, type Person } from "../config/config.ts";
import { getAttachment } from "../inbox/attachments.ts";
import { addNotice } from "../inbox/notices.ts";
import { ATTENDED_MS } from "../inbox/runs.ts";
import { type Clock, MINUTE, withDeadline } from "../lib/clock.ts";
import type { Log } from "../lib/log.ts";
import type { Secrets } from "../lib/secrets.ts";
import type { Writer } from "../store/store.ts";
import type { ParcelRow } from "../store/tables/files.ts";
import { phrase, WORDS } from "../words/phrase.ts";
import { nextWaking } from "./calendar.ts";
import { type Adapters, routeTo } from "./platforms.ts";
import { asDeliveryError, judgeParcelSetback } from "./setbacks.ts";

interface ParcelDeps {
  store: Writer;
  config: CurrentConfig;
  adapters: Adapters;
  clock: Clock;
  log: Log;
  secrets: Secrets;
}

interface Outstanding {
  parcel: ParcelRow;
  person: Person;
  dueAt: number;
}

export class Parcels {
  constructor(private readonly deps: ParcelDeps) {}

  /** Oldest first. One that is late does not wake its reader. */
  async outstanding(): Promise<Outstanding[]> {
    const { store, config, clock } = this.deps;
    const parcels = await store.db
      .selectFrom("parcels")
      .selectAll()
      .where("state", "in", ["unsent", "failed"])
      .orderBy("askedAt")
      .orderBy("number")
      .execute();
    return parcels.flatMap((parcel) => {
      const person = findPerson(config(), parcel.person);
      if (!person) return [];
      const isAwaited = parcel.askedAt + ATTENDED_MS > clock.now();
      return {
        parcel,
        person,
        dueAt: Math.max(parcel.notBefore, isAwaited ? 0 : nextWaking(person, clock.now())),
      };
    });
  }

  async deliver({ parcel, person }: Outstanding): Promise<void> {
    try {
      await (parcel.state === "unsent" ? this.#send(parcel, person) : this.#apologise(parcel, person));
    } catch (error) {
      await this.#failed(parcel, asDeliveryError(error));
    }
  }

  async #send(parcel: ParcelRow, person: Person): Promise<void> {
    const { store, adapters, clock } = this.deps;
    const { adapter, address } = routeTo(person, adapters);
    const { files } = adapter;
    if (!files) return this.#change(parcel, { state: "dropped" });

    let { upload } = parcel;
    if (upload && (await files.wasPosted(upload))) return this.#change(parcel, { state: "sent" });
    if (!upload) {
      const file = await getAttachment(store.db, parcel.runId, parcel.number);
      upload = await withDeadline(clock, MINUTE, new Error("timed out"), (signal) =>
        files.upload(file, signal),
      );
      await this.#change(parcel, { upload });
    }
    await files.post(address, upload, keyOf(parcel), parcel.under ?? undefined);
    await this.#change(parcel, { state: "sent" });
  }

  async #apologise(parcel: ParcelRow, person: Person): Promise<void> {
    const { adapter, address } = routeTo(person, this.deps.adapters);
    const { name } = await getAttachment(this.deps.store.db, parcel.runId, parcel.number);
    const text = WORDS[person.locale].files.notSent(name, parcel.runId, parcel.failure ?? "");
    const [key, under] = [`${keyOf(parcel)} failed ${parcel.askedAt}`, parcel.under ?? undefined];
    const wasSaid = parcel.failures > 0 && (await adapter.find(address, key, parcel.askedAt, under));
    if (!wasSaid) await adapter.postText(address, text, key, under);
    await this.#change(parcel, { state: "dropped" });
  }

  async #failed(parcel: ParcelRow, { fault, message, retryAfterMs }: DeliveryError): Promise<void> {
    const { store, config, clock, log, secrets } = this.deps;
    const cause = secrets.mask(message);
    log.warn({ person: parcel.person, runId: parcel.runId, fault, cause }, "A file was not delivered");
    // The message that it was to go under has been deleted.
    if (fault === "gone" && parcel.under) return this.#change(parcel, { under: null });

    const retryInMs = judgeParcelSetback(parcel, fault, retryAfterMs);
    if (retryInMs !== undefined)
      return this.#change(parcel, { failures: parcel.failures + 1, notBefore: clock.now() + retryInMs });
    if (parcel.state === "failed") return this.#change(parcel, { state: "dropped" });
    await this.#change(parcel, { state: "failed", failures: 0, failure: cause });
    if (fault !== "setup") return;
    const notice = { person: config().admin.id, subject: parcel.person, cause: phrase("undelivered", cause) };
    await store.write((tx) => addNotice(tx, { ...notice, kind: "service" }, 0));
  }

  async #change({ runId, number, person, state }: ParcelRow, values: Partial<ParcelRow>): Promise<void> {
    await this.deps.store.write((tx) =>
      tx.db
        .updateTable("parcels")
        .set(values)
        .where((eb) => eb.and({ runId, number, person, state }))
        .execute(),
    );
  }
}

function keyOf({ runId, number }: ParcelRow): string {
  return `${runId} file ${number}`;
}

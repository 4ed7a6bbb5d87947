// Carries out each typed message once, however often it is delivered or edited.

import type { Reply, Typed } from "../cards/seam/adapter.ts";
import { noteChangedRequest } from "../inbox/changed-requests.ts";
import { DAY } from "../lib/clock.ts";
import { sha256 } from "../lib/hash.ts";
import { clip } from "../lib/text.ts";
import type { OperationDeps } from "../operations/deps.ts";
import { noteHandled, wasHandled } from "../store/redeliveries.ts";
import type { Words } from "../words/phrase.ts";
import { done, textReply } from "./context.ts";

/** An older message may have been carried out and forgotten since, so an edit never starts it. */
const EDIT_STARTS_WITHIN_MS = DAY;
const LONGEST_EDIT_KEPT = 1_000;

type Once = (key: string, typed: Typed, words: Words, handle: () => Promise<Reply>) => Promise<Reply>;

export function createOnce({ store, clock, log, secrets }: OperationDeps): Once {
  /** Two deliveries of one message can arrive together, and an edit can come while the first is under way. */
  const underWay = new Map<string, Promise<Reply>>();

  const once: Once = async (key, typed, words, handle) => {
    const { text, edit } = typed;
    const wording = `${key}#${sha256(text)}`;
    const isHandled = await wasHandled(store.db, key);
    if (edit && (isHandled || clock.now() - edit.sentAtMs > EDIT_STARTS_WITHIN_MS))
      return answerEdit(key, wording, text, words);
    if (isHandled) return done("");
    const reply = await handle();
    // It has been carried out, and on a full disk the answer to `status` is needed most.
    await store
      .write(async (tx) => {
        for (const each of [key, wording]) await noteHandled(tx, each);
      })
      .catch((err) => log.error({ err }, "A command could not be noted as handled"));
    return reply;
  };

  /** A platform may report one edit twice, or report one that leaves the words as they were. */
  function answerEdit(key: string, wording: string, text: string, words: Words): Promise<Reply> {
    return store.write(async (tx) => {
      const isAsSent = await wasHandled(tx.db, wording);
      const change = { kind: "edited", text: clip(secrets.mask(text), LONGEST_EDIT_KEPT) } as const;
      const [open] = await noteChangedRequest(tx, key, isAsSent ? undefined : change);
      if (isAsSent || (await wasHandled(tx.db, `${wording}#edited`))) return done("");
      await noteHandled(tx, `${wording}#edited`);
      return textReply(open ? words.enclosed.editCameTooLate(open) : words.enclosed.editStartsNothing);
    });
  }

  return async (key, typed, words, handle) => {
    if (underWay.has(key) && !typed.edit) return done("");
    while (underWay.has(key)) await underWay.get(key)?.catch(() => {});
    const reply = once(key, typed, words, handle).finally(() => underWay.delete(key));
    underWay.set(key, reply);
    return reply;
  };
}

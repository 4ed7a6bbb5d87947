// Mail that comes while a thread's calls are still to be made. Whoever approves one has to see that mail first.

import { z } from "zod";
import { clip, oneLine } from "../lib/text.ts";
import { callsOf, moveCall } from "../runs/ledger.ts";
import { runsOfThread } from "../runs/runs.ts";
import { refreshCardsOfAction } from "../store/outbox.ts";
import type { Tx } from "../store/store.ts";
import { fromJson, type Json, type RunRow, toJson } from "../store/tables/index.ts";
import { type Phrase, phrase } from "../words/phrase.ts";
import { waitingActionsOf } from "./actions.ts";

const LONGEST_EXCERPT = 200;
/** Of a stored warning, which a flood of mail must not make too long for a card. */
const LONGEST_WARNING = 1200;

const mail = z
  .object({ from: z.string().catch(""), text: z.string().catch("") })
  .catch({ from: "", text: "" });

/** `input` is the mail as its trigger keeps it. */
export async function warnOfLaterMail(tx: Tx, threadId: string, input: unknown): Promise<void> {
  const news = wroteAgain(tx, input);
  const added = (before: Json<Phrase> | null) => toJson(before ? together(fromJson(before), news) : news);
  const open = (await runsOfThread(tx.db, threadId)).filter(({ endedAt }) => endedAt === null);
  // A delegate's id is added as it is met, and so is visited too.
  const runIds = new Set(open.map(({ id }) => id));
  for (const runId of runIds) {
    for (const { id, kind, cause } of await waitingActionsOf(tx.db, runId)) {
      if (kind !== "approval") continue;
      await tx.db
        .updateTable("actions")
        .set({ cause: added(cause) })
        .where("id", "=", id)
        .execute();
      await refreshCardsOfAction(tx, id);
    }
    for (const call of await callsOf(tx.db, runId)) {
      if (call.delegate) runIds.add(call.delegate);
      if (call.state === "cleared")
        await moveCall(tx, call, "cleared", { state: "cleared", overtakenBy: added(call.overtakenBy) });
    }
  }
}

/** For a call that this run proposes now: the mail that waits behind the run, and that its model has not seen. */
export async function laterMailOf(tx: Tx, run: RunRow): Promise<Phrase | undefined> {
  if (run.source !== "mail") return undefined;
  const [first, ...rest] = (await runsOfThread(tx.db, run.threadId))
    .filter(({ seq, source }) => seq > run.seq && source === "mail")
    .map(({ input }) => wroteAgain(tx, fromJson(input)));
  return first && rest.reduce(together, first);
}

function together(earlier: Phrase, later: Phrase): Phrase {
  return toJson(earlier).length > LONGEST_WARNING ? earlier : phrase("both", earlier, later);
}

function wroteAgain({ secrets }: Tx, input: unknown): Phrase {
  const { from, text } = mail.parse(input);
  const ownWords = secrets.mask(text).replace(/^(>.*|.{0,200}(wrote:|写道[:：]) *)$/gm, "");
  return phrase("wroteAgain", from, clip(oneLine(ownWords.replace(/\p{Cf}/gu, "")), LONGEST_EXCERPT));
}

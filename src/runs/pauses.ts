// The pauses that are in force. Read them in the transaction that acts on them: a copy in memory would be out of date
// on the other replicas. lifecycle/pausing.ts begins and ends them.

import { prepared } from "../store/prepared.ts";
import type { Db } from "../store/store.ts";
import type { PauseRow } from "../store/tables/index.ts";
import { type Phrase, phrase } from "../words/phrase.ts";

/** While it lasts, no trigger's run begins, and no call with an effect is claimed. */
export type AdminPause = Omit<PauseRow, "kind" | "person"> & { person: string };

const pauseOfKind = prepared((db, { kind }: Pick<PauseRow, "kind">) =>
  db.selectFrom("pauses").select(["person", "reason", "since"]).where("kind", "=", kind),
);

export async function adminPause(db: Db): Promise<AdminPause | undefined> {
  const [pause] = await pauseOfKind(db, { kind: "admin" });
  return pause && { ...pause, person: pause.person ?? "" };
}

export async function isPausedByRestore(db: Db): Promise<boolean> {
  return (await pauseOfKind(db, { kind: "restore" })).length > 0;
}

export function whoPaused({ person, reason }: AdminPause): Phrase {
  return phrase("pausedBy", person, reason ?? "");
}

/** The run has to wait for an admin to resume. Thrown before anything is claimed. */
export class Paused extends Error {
  override readonly name = "Paused";
}

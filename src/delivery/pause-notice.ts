// While an admin has paused Intray, each card from which work could go on says so.

import type { CardBuilder } from "../cards/layout/room.ts";
import { withPauseNotice } from "../cards/screens/pause.ts";
import type { Person } from "../config/config.ts";
import { readerHasAccess } from "../inbox/people.ts";
import { adminPause } from "../runs/pauses.ts";
import { getRun } from "../runs/runs.ts";
import type { Db } from "../store/store.ts";
import type { MessageRow } from "../store/tables/index.ts";
import { wordsFor } from "../words/phrase.ts";

export async function notingPause(
  db: Db,
  message: MessageRow,
  reader: Person,
  build: CardBuilder,
): Promise<CardBuilder> {
  const pause = await adminPause(db);
  if (!pause || !(await showsOpenWork(db, message)) || !(await readerHasAccess(db, message.id))) return build;
  return (room) => withPauseNotice(build(room), pause, reader.timezone, wordsFor(reader));
}

async function showsOpenWork(db: Db, { id, kind, runId }: MessageRow): Promise<boolean> {
  if (kind === "home" || kind === "pending") return true;
  if (kind === "acknowledgement") return (await getRun(db, runId ?? "")).endedAt === null;
  const open = await db
    .selectFrom("messageActions")
    .innerJoin("actions", "actions.id", "actionId")
    .innerJoin("runs", "runs.id", "actions.runId")
    .select("actionId")
    .where("messageId", "=", id)
    .where("runs.endedAt", "is", null)
    .limit(1)
    .executeTakeFirst();
  return !!open;
}

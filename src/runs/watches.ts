// Stores each watch's baseline: the last result that it handled, against which the next result is compared.

import { withMemberRenamed } from "../config/group-schedules.ts";
import { sha256 } from "../lib/hash.ts";
import type { Db, Tx } from "../store/store.ts";
import { fromJson, type RunRow } from "../store/tables/index.ts";
import { BUILTIN_REF } from "../tools/builtin-refs.ts";
import { amendRun } from "./amend.ts";
import { lastingOwnerOf } from "./trigger-terms.ts";

type Watcher = Pick<RunRow, "skill" | "shadow" | "trigger" | "source" | "owner" | "input">;

/**
 * Each trigger has its own baseline. Runs started by hand have one for each person and input. Shadow runs
 * have separate baselines, so they never hide a change from a real run.
 */
function keyOf({ skill, shadow, trigger, source, owner, input }: Watcher): string {
  if (source === "delegate") return sha256(JSON.stringify([skill, shadow, source, trigger, owner, input]));
  return sha256(JSON.stringify(trigger ? [skill, shadow, trigger] : [skill, shadow, owner, input]));
}

/**
 * A baseline outlasts a change of owner, unless it was read with someone's own account, or in chat. It then goes by their
 * chat ID, as their logins do, so that it follows them to a new key and never passes on with the old one.
 */
async function keyOfRun(db: Db, run: RunRow): Promise<string> {
  const ownReads = await db
    .selectFrom("calls")
    .innerJoin("turns", (join) =>
      join.onRef("turns.runId", "=", "calls.runId").onRef("turns.step", "=", "calls.step"),
    )
    .innerJoin("runs", "runs.id", "calls.runId")
    .innerJoin("people", "people.id", "runs.owner")
    .select(["people.id", "people.chatId", "calls.tool", "calls.proposedArgs"])
    .where("runs.id", "=", run.id)
    .where("turns.source", "=", "watch")
    .where((eb) => eb("calls.account", "is not", null).or("calls.tool", "=", BUILTIN_REF.readChat))
    .orderBy("calls.step")
    .execute();
  const [reader] = ownReads;
  if (!reader) return keyOf({ ...run, owner: await lastingOwnerOf(db, run) });
  const work = keyOf({ ...run, owner: "", trigger: run.trigger && withMemberRenamed(run.trigger, "") });
  // Otherwise a watch that is turned from a private chat to a public one would report the private messages as gone.
  const chats = ownReads
    .filter(({ tool }) => tool === BUILTIN_REF.readChat)
    .map(({ proposedArgs }) => fromJson(proposedArgs).chat);
  return sha256(work + (reader.chatId ?? reader.id) + chats.join());
}

export async function lastWatched(db: Db, run: RunRow): Promise<string | null> {
  if (run.trial) return null;
  const row = await db
    .selectFrom("watches")
    .select("result")
    .where("key", "=", await keyOfRun(db, run))
    .executeTakeFirst();
  return row?.result ?? null;
}

/**
 * Copies the baseline onto the run, because another run may replace it while this one waits. If the baseline
 * came from a backup, the run is marked, since this change may already have been handled.
 */
export async function beginHandlingChange(
  tx: Tx,
  run: RunRow,
  watchedBefore: string | null,
): Promise<RunRow> {
  const baseline = await tx.db
    .selectFrom("watches")
    .select("restoredFromBackup")
    .where("key", "=", await keyOfRun(tx.db, run))
    .executeTakeFirst();
  const change = {
    watchedBefore,
    restoredFromBackup: baseline?.restoredFromBackup || run.restoredFromBackup,
  };
  await amendRun(tx, run.id, change);
  return { ...run, ...change };
}

export async function rememberWatched(tx: Tx, run: RunRow, result: string): Promise<void> {
  if (run.trial) return;
  await tx.db
    .insertInto("watches")
    .values({ key: await keyOfRun(tx.db, run), result, restoredFromBackup: 0 })
    .onConflict((row) => row.column("key").doUpdateSet({ result, restoredFromBackup: 0 }))
    .execute();
}

/** Before an owner's key changes. A baseline's key is a hash, so it is found by the runs that used it. */
export async function moveWatches({ db }: Tx, from: string, to: string): Promise<void> {
  const watchers = await db
    .selectFrom("runs")
    .select(["skill", "shadow", "trigger", "source", "owner", "input"])
    .distinct()
    .where("owner", "=", from)
    .where((eb) => eb("trigger", "is", null).or("trigger", "like", "%/%").or("source", "=", "delegate"))
    .where("id", "in", db.selectFrom("turns").select("runId").where("source", "=", "watch"))
    .execute();
  for (const watcher of watchers) {
    const trigger = watcher.trigger && withMemberRenamed(watcher.trigger, to);
    const key = keyOf({ ...watcher, owner: to, trigger });
    const baseline = await db
      .deleteFrom("watches")
      .where("key", "=", keyOf(watcher))
      .returningAll()
      .executeTakeFirst();
    if (!baseline) continue;
    await db.deleteFrom("watches").where("key", "=", key).execute();
    await db
      .insertInto("watches")
      .values({ ...baseline, key })
      .execute();
  }
}

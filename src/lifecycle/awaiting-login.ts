// Runs that wait for their owner to sign in to a server. One Action asks for all of an owner's runs that need that server.
// It goes to nobody else and never expires, since nobody else can answer it.

import { type Config, findPerson } from "../config/config.ts";
import { withdrawActions } from "../inbox/actions.ts";
import { raiseAction } from "../inbox/raising.ts";
import { pauseRun, wakeRun } from "../runs/state.ts";
import { recordActivity } from "../store/activity.ts";
import { refreshCardsOfCall, refreshMessageOfRun } from "../store/outbox.ts";
import type { Db, Tx } from "../store/store.ts";
import {
  type CallRow,
  fromJson,
  type Json,
  type LoginAction,
  type RunRow,
  toJson,
} from "../store/tables/index.ts";
import { unindexed } from "../store/unindexed.ts";
import type { LoginWanted } from "../tools/tool.ts";
import { type Phrase, phrase, say } from "../words/phrase.ts";
import { cancelRun, endRun } from "./endings.ts";

/** Why a login is no longer needed. Undefined while it still is. */
export type LoginCheck = (
  db: Db,
  run: Pick<RunRow, "owner" | "trigger" | "skill">,
  server: string,
) => Promise<Phrase | undefined>;

/** `calls` are those of the run's latest turn. */
export async function waitForLogin(
  tx: Tx,
  config: Config,
  run: RunRow,
  login: LoginWanted,
  calls: CallRow[],
): Promise<void> {
  if (!findPerson(config, run.owner))
    return endRun(tx, config, run, { status: "parked", reason: phrase("ownerLeft", run.owner) });

  const reason = reasonToWait(run.owner, login.server);
  await pauseRun(tx, run, { waitsFor: "login", reason });
  if (toJson(reason) !== run.reason)
    await recordActivity(tx, "run.retrying", { runId: run.id, reason: say(reason) });
  await askForLogin(tx, config, run, login);
  await refreshMessageOfRun(tx, run.id, "acknowledgement");
  for (const call of calls) if (call.state === "cleared") await refreshCardsOfCall(tx, call);
}

/** Raises the Action in this run, unless another of its owner's runs has it. */
export async function askForLogin(
  tx: Tx,
  config: Config,
  run: RunRow,
  { server, hasLapsed }: LoginWanted,
): Promise<void> {
  if (!(await isLoginAskedFor(tx.db, run.owner, server)))
    await raiseAction(tx, config, run, {
      kind: "login",
      args: { server },
      cause: phrase(hasLapsed ? "loginHasLapsed" : "loginIsNeeded", server),
      risk: "high",
      riskSource: "question",
      allowed: ["stop"],
    });
  // They may have signed in since the run looked.
  tx.wake("accounts");
}

export async function isLoginAskedFor(db: Db, owner: string, server: string): Promise<boolean> {
  return (await openRequests(db)).some((request) => request.owner === owner && serverOf(request) === server);
}

/**
 * Withdraws the Actions that have been answered by a login, and wakes each run that no Action asks for. One that still
 * lacks a login asks again, as when the run that had the Action was cancelled.
 */
export async function releaseRunsAwaitingLogin(tx: Tx, whyNotNeeded: LoginCheck): Promise<void> {
  const stillAsked = new Set<string>();
  for (const request of await openRequests(tx.db)) {
    const why = await whyNotNeeded(tx.db, request, serverOf(request));
    if (why) await withdrawActions(tx, request.runId, why, ({ id }) => id === request.id);
    else stillAsked.add(toJson(reasonToWait(request.owner, serverOf(request))));
  }
  for (const { id, reason } of await runsAwaitingLogin(tx.db).execute()) {
    if (reason && stillAsked.has(reason)) continue;
    await wakeRun(tx, id);
    await refreshMessageOfRun(tx, id, "acknowledgement");
  }
}

/** Reads only, so that a team with nobody waiting costs no wait for the disk. */
export async function isAnyLoginAwaited(db: Db): Promise<boolean> {
  return !!(await runsAwaitingLogin(db).limit(1).executeTakeFirst()) || (await openRequests(db)).length > 0;
}

/** The owner will not sign in, so every run that the Action asked for is cancelled. */
export async function declineLogin(
  tx: Tx,
  config: Config,
  owner: string,
  action: LoginAction,
): Promise<void> {
  const reason = toJson(reasonToWait(owner, serverOf(action)));
  // In a client's run, it is one call that waits.
  const ofClients = tx.db.selectFrom("asks").select("runId").where("heldUpBy", "=", reason);
  const runs = tx.db
    .selectFrom("runs")
    .selectAll()
    .where("endedAt", "is", null)
    .where("owner", "=", owner)
    .where((eb) => eb.and({ waitsFor: "login", reason }).or("id", "in", ofClients))
    .orderBy("seq");
  for (const run of await runs.execute())
    await cancelRun(tx, config, run, phrase("cancelledBy", phrase("person", owner)));
}

/** Why a schedule's slot starts nothing, if a run of it waits for a login. Otherwise they would pile up. */
export async function loginAwaitedBy(db: Db, trigger: string, owner: string): Promise<Phrase | undefined> {
  const run = await runsAwaitingLogin(db)
    .where("trigger", "=", trigger)
    .where(unindexed("owner"), "=", owner)
    .executeTakeFirst();
  return run?.reason ? fromJson(run.reason) : undefined;
}

function runsAwaitingLogin(db: Db) {
  return db
    .selectFrom("runs")
    .selectAll()
    .where("endedAt", "is", null)
    .where("waitsFor", "=", "login")
    .orderBy(unindexed("seq"));
}

function openRequests(db: Db) {
  return db
    .selectFrom("actions")
    .innerJoin("runs", "runs.id", "runId")
    .select(["actions.id", "runId", "owner", "trigger", "runs.skill", "args"])
    .where("actions.status", "=", "waiting")
    .where("kind", "=", "login")
    .execute();
}

function serverOf({ args }: Pick<LoginAction, "args">): string {
  return String(fromJson(args).server);
}

/** Equal for all the runs that one Action asks for. */
export function reasonToWait(owner: string, server: string): Phrase {
  return phrase("waitsForLogin", phrase("person", owner), server);
}

/** The server that a stored `reasonToWait` names. Undefined for any other reason. */
export function serverAwaitedBy(stored: Json<Phrase> | null): string | undefined {
  const reason = stored && fromJson(stored);
  return reason && typeof reason === "object" && reason.key === "waitsForLogin"
    ? String(reason.args[1])
    : undefined;
}

// Whether the service is working.

import { type Config, clientsOf, findReader, isSchedule, type Person } from "../config/config.ts";
import { findDoor } from "../inbox/door.ts";
import type { Part } from "../inbox/health.ts";
import { absentPeople } from "../inbox/people.ts";
import type { Status } from "../inbox/status.ts";
import { countBoxes } from "../inbox/views.ts";
import { SECOND, waitAtMost } from "../lib/clock.ts";
import { giveWay } from "../lib/slices.ts";
import { capsFor } from "../policy/caps.ts";
import { nextSlot } from "../policy/slots.ts";
import type { Actor } from "../runs/audit.ts";
import { adminPause } from "../runs/pauses.ts";
import { spendingDay, spendingOn } from "../runs/spending.ts";
import { runsAtDailyCap } from "../runs/state.ts";
import { outstandingMessages } from "../store/outbox.ts";
import type { Db } from "../store/store.ts";
import { isSpent } from "../triggers/chat-schedules.ts";
import { phrase } from "../words/phrase.ts";
import { personOf } from "./actor.ts";
import type { OperationDeps } from "./deps.ts";

/** An admin is shown everything. Anyone else is shown what is theirs, and whether what they depend on works. */
export async function getStatus(deps: OperationDeps, actor: Actor): Promise<Status> {
  const viewer = personOf(deps, actor);
  const isShown = (person: string | undefined): boolean => viewer.admin || person === viewer.id;
  const report = await deps.health.read();
  const parts = report.parts.flatMap((part) =>
    isShown(part.owner) || part.kind === "pause" ? part : part.owner ? [] : withoutCause(part),
  );
  let figures: Figures = {
    undelivered: [],
    triggers: [],
    clients: [],
    spending: [],
    parkedAtCaps: 0,
    paused: null,
  };
  const reading = figuresOf(deps, viewer, parts, isShown).then((found) => {
    figures = found;
  });
  // A store that is unwell may not be readable either, and status is most needed then.
  const isStoreWell = !parts.some(({ kind, fault }) => kind === "store" && fault);
  await (isStoreWell ? reading : waitAtMost(deps.clock, SECOND, reading));
  return {
    healthy: parts.every(({ fault }) => !fault),
    parts,
    remarks: report.remarks.filter(({ owner }) => isShown(owner)),
    pausedByRestore: !!deps.config().isPausedByRestore,
    connections: parts.flatMap(({ kind, name, fault }) =>
      kind === "platform" || kind === "server" || kind === "mailbox"
        ? { kind, name, fault: fault?.cause ?? null }
        : [],
    ),
    ...figures,
  };
}

/** A cause may quote a file, or a server's own error, and only an admin can act on it. */
function withoutCause(part: Part): Part {
  const { fault } = part;
  return {
    ...part,
    fault: fault && { ...fault, cause: phrase("notWorking"), nextStep: phrase("askAnAdmin") },
  };
}

type Figures = Pick<Status, "undelivered" | "triggers" | "clients" | "spending" | "parkedAtCaps" | "paused">;

async function figuresOf(
  deps: OperationDeps,
  viewer: Person,
  parts: Part[],
  isShown: (person: string) => boolean,
): Promise<Figures> {
  const { db } = deps.store;
  const faults = new Map(
    parts.filter(({ kind }) => kind === "trigger").map(({ name, fault }) => [name, fault]),
  );
  const triggers: Status["triggers"] = [];
  for (const trigger of deps.config().triggers.filter(({ owner, client }) => !client && isShown(owner))) {
    await giveWay();
    if (isSpent(trigger, deps.clock.now())) continue;
    const lastRun = await db
      .selectFrom("runs")
      .select(["id", "createdAt as at", "status"])
      .where("trigger", "=", trigger.name)
      .where("source", "!=", "delegate")
      .orderBy("seq", "desc")
      .limit(1)
      .executeTakeFirst();
    triggers.push({
      name: trigger.name,
      lastRun: lastRun ?? null,
      nextAt: (isSchedule(trigger) && nextSlot(trigger, deps.clock.now())) || null,
      paused: !!trigger.paused,
      fault: faults.get(trigger.name)?.cause ?? null,
    });
  }
  const clients: Status["clients"] = [];
  for (const { name } of clientsOf(deps.config()).filter(({ owner }) => isShown(owner)))
    clients.push({
      name,
      heardAt: (await findDoor(db, name))?.acceptedAt ?? null,
      fault: parts.find((part) => part.kind === "client" && part.name === name)?.fault?.cause ?? null,
    });
  const parked = await runsAtDailyCap(db).select("owner").execute();
  return {
    undelivered: (await undeliveredIn(db, deps.config())).filter(({ person }) => isShown(person)),
    triggers,
    clients,
    spending: (await spendingOf(deps)).filter(
      ({ budget }) => !budget || viewer.admin || deps.catalogue.isFor({ owner: viewer.id }, budget),
    ),
    parkedAtCaps: parked.filter(({ owner }) => isShown(owner)).length,
    paused: (await adminPause(db)) ?? null,
  };
}

async function spendingOf({ store, config, catalogue, clock }: OperationDeps): Promise<Status["spending"]> {
  const spent = await spendingOn(store.db, spendingDay(config(), clock.now()).day);
  const budgets = spent.some(({ budget }) => budget === "")
    ? spent
    : [{ budget: "", tokens: 0, cost: 0 }, ...spent];
  return budgets.map(({ budget, tokens, cost }) => {
    const caps = capsFor(catalogue.asWritten(budget) ?? { limits: {} }, config().limits);
    const [tokenCap = null, costCap = null] = [caps.tokensPerDay, caps.costPerDay].map((cap) =>
      cap < Infinity ? cap : null,
    );
    return { budget: budget || null, tokens, tokenCap, cost, costCap };
  });
}

/** Leaves out whoever is not listed, since nothing is owed to them and nothing could mend it. */
export async function undeliveredIn(db: Db, config: Config): Promise<Status["undelivered"]> {
  const absent = (await absentPeople(db)).map(({ id, absence, absentSince, absenceCause }) => ({
    person: id,
    since: absentSince ?? 0,
    cause: absenceCause,
    stillTrying: absence !== "gone",
  }));
  const failing = await outstandingMessages(db)
    .select(["person", (eb) => eb.fn.min("createdAt").as("since"), (eb) => eb.fn.max("failure").as("cause")])
    .where("state", "!=", "sent")
    .where("failures", ">", 0)
    .groupBy("person")
    .execute();
  const delayed = failing.filter(({ person }) => !absent.some((other) => other.person === person));
  const all = [...absent, ...delayed.map((row) => ({ ...row, stillTrying: true }))].filter(({ person }) =>
    findReader(config, person),
  );
  return Promise.all(
    all.map(async (row) => ({ ...row, actions: (await countBoxes(db, row.person)).action })),
  );
}

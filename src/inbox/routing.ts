// Routes Actions and letters to people. A change marks an Action's `routing` as due, and the next pass does
// this:
//
// 1. Work out the Action's recipients (policy/recipients.ts) and store them.
// 2. Work out when it escalates and expires (policy/clocks.ts).
// 3. Audit each escalation, deputy or stand-in that is new, and who is newly asked.
//
// The pass then moves the letters and notices of unreachable people to their substitutes, and the letters of
// an unreachable channel to their owners.

import { sql } from "kysely";
import { type Config, findPerson, isChannel } from "../config/config.ts";
import { personInCharge } from "../config/duty.ts";
import { giveWay } from "../lib/slices.ts";
import {
  approvalsThatCount,
  approversIn,
  isOutOfReach,
  needsOfWaiting,
  quorumsFor,
} from "../policy/approvers.ts";
import { clocksOf } from "../policy/clocks.ts";
import {
  type Asking,
  barredFrom,
  type Directory,
  isOwnersAlone,
  recipientsOf,
  substituteFor,
  willReturn,
} from "../policy/recipients.ts";
import { applyRules } from "../policy/rules.ts";
import { approvalsOf } from "../runs/approvals.ts";
import { audit } from "../runs/audit.ts";
import { drawsOnNotes } from "../runs/private-runs.ts";
import { refreshCardsOfAction, refreshHome, replan } from "../store/outbox.ts";
import type { Db, Tx } from "../store/store.ts";
import {
  type ActionRow,
  type Approval,
  fromJson,
  type PersonRow,
  type RunRow,
  toJson,
} from "../store/tables/index.ts";
import { phrase } from "../words/phrase.ts";
import { subjectOfAction } from "./actions.ts";
import { aboutAsked, auditNewlyAsked } from "./audit-asking.ts";
import { addNotice, withdrawNotices } from "./notices.ts";
import { peopleOutOfReach } from "./people.ts";
import { whoIsNeeded } from "./quorum-phrases.ts";
import { recipientsOfAction, reroute, setRecipients } from "./recipients.ts";
import { unlistedIn } from "./unlisted.ts";

const CLOCKS_AT_A_TIME = 10;

export async function routeActionNow(tx: Tx, config: Config, id: string): Promise<void> {
  await reroute(tx, id);
  const action = await actionsWithRouting(tx.db, "due")
    .where("actions.id", "=", id)
    .executeTakeFirstOrThrow();
  await routeAction(tx, action, directoryOf(config, await peopleOutOfReach(tx.db)));
}

/** Routes each Action that is marked as due. This must run before planning, which reads the recipients. */
export async function routeActions(tx: Tx, config: Config): Promise<void> {
  const outOfReach = await peopleOutOfReach(tx.db);
  const directory = directoryOf(config, outOfReach);
  for (const action of await actionsWithRouting(tx.db, "due").execute()) {
    await giveWay();
    await routeAction(tx, action, directory);
  }

  const unreachable = new Set([...outOfReach.map(({ id }) => id), ...(await unlistedIn(tx.db, config))]);
  for (const id of [...unreachable].sort()) {
    await giveWay();
    // For someone who will be back, pass on only what is urgent.
    const urgentOnly = willReturn(directory, id);
    const substitute = substituteFor(directory, id);
    if (isChannel(id)) await moveChannelLettersToOwners(tx, id, urgentOnly);
    else if (substitute) await passOnLettersAndNotices(tx, id, substitute, config.admin.id, urgentOnly);
  }
}

export function directoryOf(config: Config, known: PersonRow[]): Directory {
  return {
    config,
    absent: new Map(known.flatMap(({ id, absence }) => (absence ? [[id, absence]] : []))),
    away: new Map(known.flatMap(({ id, awayUntil, deputy }) => (awayUntil ? [[id, deputy]] : []))),
  };
}

type Routed = ActionRow & Pick<RunRow, "skill" | "identity" | "owner" | "channel" | "trigger" | "urgent">;

/** With the approvals that it has had, and that still count. */
export function askingOf(action: Routed, config: Config): Asking & { approvals: Approval[] } {
  const { skill, owner, tool } = action;
  // Rules are about calls, so they name nobody for a cap.
  const call =
    tool === null ? undefined : { skill, tool, schema: fromJson(action.schema), args: fromJson(action.args) };
  const approvers = call ? approversIn(applyRules(config.rules, call), owner) : [];
  const quorums = call && action.kind === "approval" ? quorumsFor(config, call, owner) : [];
  const approvals = approvalsThatCount(quorums, approvalsOf(action));
  const needs = needsOfWaiting(quorums, approvals);
  // A hand-over lapses if the rules now name other approvers than when it was made, or if its taker has left.
  const stands =
    needs.length === 0 &&
    action.handedUnder === approvers.join() &&
    findPerson(config, action.handedTo ?? "");
  return { ...action, approvers, approvals, needs, handedTo: stands ? action.handedTo : null };
}

/** The people to whom the Action could be handed. Nobody can take a place in a quorum. */
export function whoMayTakeOver(asking: Asking, config: Config): string[] {
  const barred = barredFrom(asking, config);
  return asking.needs.length > 0 || isOwnersAlone(asking)
    ? []
    : config.people.map(({ id }) => id).filter((id) => !barred.includes(id));
}

function actionsWithRouting(db: Db, routing: ActionRow["routing"]) {
  return (
    db
      .selectFrom("actions")
      .innerJoin("runs", "runs.id", "runId")
      .selectAll("actions")
      .select(["skill", "identity", "owner", "channel", "trigger", "urgent"])
      // A literal, because a bound value would keep the query from using the partial index.
      .where("routing", "=", sql.lit(routing))
      .$castTo<Routed>()
  );
}

/**
 * Starts the clocks of Actions that someone has just been told of. Does a few at a time, because one digest
 * can cover thousands, and clicks must be answered meanwhile.
 */
export async function setClocks(tx: Tx, config: Config): Promise<void> {
  const some = await actionsWithRouting(tx.db, "clocks-due").limit(CLOCKS_AT_A_TIME).execute();
  if (some.length === 0) return;
  const directory = directoryOf(config, await peopleOutOfReach(tx.db));
  for (const action of some) await routeAction(tx, action, directory);
  if (some.length === CLOCKS_AT_A_TIME) tx.wake("attention");
}

async function routeAction(tx: Tx, action: Routed, directory: Directory): Promise<void> {
  const update = (values: Partial<ActionRow>) =>
    tx.db
      .updateTable("actions")
      .set({ ...values, routing: "done" })
      .where("id", "=", action.id)
      .execute();
  if (action.status !== "waiting") return void (await update({}));

  const asking = askingOf(action, directory.config);
  const before = await recipientsOfAction(tx.db, action.id);
  const recipients = await setRecipients(tx, action.id, recipientsOf(asking, directory));
  const tally = {
    approvedBy: asking.approvals.length > 0 ? toJson(asking.approvals) : null,
    needs: asking.needs.length > 0 ? toJson(asking.needs) : null,
  };
  if (tally.needs !== action.needs) await refreshCardsOfAction(tx, action.id);
  await update({
    ...clocksOf(action, recipients, directory),
    ...tally,
    handedTo: asking.handedTo,
    person:
      asking.handedTo ??
      asking.needs[0]?.among[0] ??
      asking.approvers[0] ??
      personInCharge(directory.config, action),
    handable: whoMayTakeOver(asking, directory.config).length > 1 ? 1 : 0,
  });

  if (action.urgent || action.needs || tally.needs)
    await watchForTooFewDeciders(tx, { ...action, ...tally }, asking, directory.config);

  for (const { person, role } of recipients) {
    const isNew = !before.some((earlier) => earlier.person === person && earlier.role === role);
    if (!isNew || !(role === "escalation" || role === "deputy" || role === "stand-in")) continue;
    await audit(tx, "escalation", { ...aboutAsked(action), detail: `To ${person}, as ${role}.` });
    if (role === "stand-in") await noteHandedOver(tx, recipients[0]?.person ?? action.owner, person);
  }
  await auditNewlyAsked(tx, action, before, recipients);
}

/** An Action with too few approvers left can only wait, so an admin is told. If it is urgent, an alarm climbs in its place. */
async function watchForTooFewDeciders(
  tx: Tx,
  action: Routed,
  { approvers, needs }: Asking,
  config: Config,
): Promise<void> {
  const subject = subjectOfAction(action.skill, action.id);
  const urgent = action.urgent === 1;
  const allHaveLeft = approvers.length > 0 && !approvers.some((approver) => findPerson(config, approver));
  const cause = needs.some(isOutOfReach)
    ? phrase("both", whoIsNeeded(action), phrase("nameMoreApprovers"))
    : urgent && allHaveLeft && phrase("nobodyMayDecide");
  if (!cause) return withdrawNotices(tx, "service", subject);
  const person = urgent ? personInCharge(config, action) : config.admin.id;
  await addNotice(tx, { person, kind: "service", subject, cause, urgent }, 0);
}

async function moveChannelLettersToOwners(tx: Tx, channel: string, urgentOnly: boolean): Promise<void> {
  const letters = tx.db
    .updateTable("letters")
    .set({ channel: null })
    .where("channel", "=", channel)
    .where("digestId", "is", null);
  const moved = await (urgentOnly ? letters.where("urgent", "=", 1) : letters).returning("person").execute();
  for (const person of new Set(moved.map((letter) => letter.person))) await replan(tx, person);
}

async function passOnLettersAndNotices(
  tx: Tx,
  from: string,
  to: string,
  admin: string,
  urgentOnly: boolean,
): Promise<void> {
  const urgency: (0 | 1)[] = urgentOnly ? [1] : [0, 1];
  const notices = await tx.db
    .updateTable("notices")
    .set({ person: to })
    .where("digestId", "is", null)
    .where("person", "=", from)
    .where("urgent", "in", urgency)
    .executeTakeFirstOrThrow();
  if (notices.numUpdatedRows > 0n) await replan(tx, to);
  const recalls = drawsOnNotes("letters.runId");
  const passed = await tx.db
    .updateTable("letters")
    .set({ person: sql`case when ${recalls} then ${admin} else ${to} end`, digestId: null })
    .where("person", "=", from)
    .where("readAt", "is", null)
    .where("channel", "is", null)
    .where((eb) =>
      urgentOnly
        ? eb("urgent", "=", 1).and("digestId", "is", null)
        : eb("urgent", "=", 0).or("digestId", "is", null),
    )
    .where((eb) => eb("person", "!=", admin).or(eb.not(recalls)))
    // What came from a person's own account or private chat waits for them, however long.
    .where(({ not, exists, selectFrom }) =>
      not(
        exists(
          selectFrom("runs")
            .select("id")
            .whereRef("runs.id", "=", "letters.runId")
            .where("ownerOnly", "=", 1),
        ),
      ),
    )
    .returning("person")
    .execute();
  for (const person of new Set(passed.map((letter) => letter.person))) {
    await refreshHome(tx, person);
    await replan(tx, person);
    if (!urgentOnly) await noteHandedOver(tx, from, person);
  }
}

function noteHandedOver(tx: Tx, from: string, to: string): Promise<void> {
  return addNotice(tx, { person: to, kind: "service", subject: from, cause: phrase("handedOver") }, 0);
}

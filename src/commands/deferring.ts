// Snooze, and Hand to.

import { digestTimes } from "../attention/calendar.ts";
import { askingOf, othersFor } from "../attention/routing.ts";
import type { Reply } from "../cards/adapter.ts";
import { handForm, MESSAGE_FIELD } from "../cards/forms.ts";
import { moment } from "../cards/wording.ts";
import { handTo, snooze } from "../inbox/deferrals.ts";
import { getRun } from "../inbox/runs.ts";
import type { ActionView } from "../inbox/views.ts";
import { DAY, HOUR } from "../lib/clock.ts";
import type { Asking } from "../policy/addressing.ts";
import { done, notice, type Visit } from "./visit.ts";

export async function snoozed(
  { deps, person, actor, words }: Visit,
  action: ActionView,
  choice: string,
): Promise<Reply> {
  const now = deps.clock.now();
  const digests = digestTimes(person, now, 1);
  const today = digests.next().value;
  const times = new Map(
    Object.entries({
      hour: now + HOUR,
      hours: now + 4 * HOUR,
      digest: today > now ? today : digests.next().value,
      week: now + 7 * DAY,
    }),
  );
  const until = times.get(choice);
  if (until === undefined || action.urgent)
    return { kind: "errors", errors: { [MESSAGE_FIELD]: words.form.chooseOne } };
  await deps.store.write((tx) => snooze(tx, action.id, until, actor));
  return notice(words.commands.snoozed(moment(until, person.timezone, words)));
}

export async function openHandForm(visit: Visit, action: ActionView): Promise<Reply> {
  return { kind: "form", form: handForm(action, await candidatesFor(visit, action), visit.words) };
}

export async function handed(visit: Visit, action: ActionView, to: string): Promise<Reply> {
  const { deps, actor, words } = visit;
  if (!(await candidatesFor(visit, action)).includes(to))
    return { kind: "errors", errors: { [MESSAGE_FIELD]: words.form.chooseOne } };
  const { approvers } = await askingFor(visit, action);
  await deps.store.write((tx) => handTo(tx, action.id, to, approvers, actor));
  return done(words.commands.handed(to));
}

async function candidatesFor(visit: Visit, action: ActionView): Promise<string[]> {
  return othersFor(await askingFor(visit, action), visit.deps.config()).filter(
    (id) => id !== visit.person.id,
  );
}

async function askingFor({ deps }: Visit, action: ActionView): Promise<Asking> {
  const { identity, channel } = await getRun(deps.store.db, action.runId);
  return askingOf({ ...action, identity, channel }, deps.config());
}

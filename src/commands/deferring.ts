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
  await deps.store.write((tx) => handTo(tx, action.id, to, actor));
  return done(words.commands.handed(to));
}

async function candidatesFor({ deps, person }: Visit, action: ActionView): Promise<string[]> {
  const { identity, channel } = await getRun(deps.store.db, action.runId);
  return othersFor(askingOf({ ...action, identity, channel }, deps.config()), deps.config()).filter(
    (id) => id !== person.id,
  );
}

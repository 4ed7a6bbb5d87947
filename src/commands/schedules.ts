// Schedules in chat: the paged list, its buttons, and the form that adds one.

import { button, subjectFor } from "../cards/layout/intent.ts";
import {
  SCHEDULE_FIELDS,
  SCHEDULES_ON_A_PAGE,
  scheduleForm,
  schedulesCard,
} from "../cards/screens/schedules.ts";
import type { Reply } from "../cards/seam/adapter.ts";
import type { Button, Card, FormValues } from "../cards/seam/card.ts";
import { deliver, report } from "../config/triggers.ts";
import { asText } from "../lib/json.ts";
import { readySkillsOf } from "../operations/permissions.ts";
import {
  addSchedule,
  changeSchedule,
  forecastSchedule,
  listSchedules,
  restoreSchedule,
  runScheduleNow,
  type ScheduleChange,
  scheduleFaults,
} from "../operations/schedules.ts";
import { trySchedule } from "../operations/trials.ts";
import { cronFromForm, SHORTEST_GAP_MINUTES } from "../policy/cron-from-form.ts";
import { removedSchedules } from "../triggers/chat-schedules.ts";
import { say } from "../words/phrase.ts";
import { type CommandContext, textReply } from "./context.ts";
import { errorsByField, faultsAsFormErrors } from "./form-errors.ts";

type Reader = Pick<CommandContext, "deps" | "person" | "actor" | "words">;

/** `lead` says what has just been done. */
export function currentSchedules(
  { deps, person, actor, words }: Reader,
  wantedPage = 0,
  lead?: string,
  undo?: Button,
): Card {
  const all = listSchedules(deps, actor);
  const pages = Math.max(1, Math.ceil(all.length / SCHEDULES_ON_A_PAGE));
  const page = Math.min(wantedPage, pages - 1);
  const lines = all.slice(page * SCHEDULES_ON_A_PAGE, (page + 1) * SCHEDULES_ON_A_PAGE).map((schedule) => {
    const { next, fault } = forecastSchedule(deps, schedule);
    return {
      schedule,
      subject: subjectFor(schedule.name),
      input: deps.secrets.mask(asText(schedule.input ?? "")),
      next,
      fault: fault && deps.secrets.mask(say(fault, words)),
    };
  });
  return schedulesCard({ lines, page, pages, lead, undo }, person, words);
}

function pageShowing({ deps, actor }: Reader, name: string): number {
  const index = listSchedules(deps, actor).findIndex((schedule) => schedule.name === name);
  return Math.floor(Math.max(0, index) / SCHEDULES_ON_A_PAGE);
}

export function openScheduleForm({ deps, person, actor, words }: CommandContext): Reply {
  const ready = readySkillsOf(deps, actor);
  if (ready.length === 0) return textReply(words.commands.noSkillReady);
  return { kind: "form", form: scheduleForm(ready, person.timezone, words) };
}

export async function submitScheduleForm(ctx: CommandContext, values: FormValues): Promise<Reply> {
  const { deps, actor, words } = ctx;
  const text = (name: keyof typeof SCHEDULE_FIELDS): string =>
    String(values[SCHEDULE_FIELDS[name]] ?? "")
      .replaceAll("\r\n", "\n")
      .trim();
  const task = { skill: text("skill"), input: text("input") };
  const timing = cronFromForm({
    often: text("often"),
    days: text("days"),
    time: text("time"),
    cron: text("cron"),
  });
  // A form that has been open since before it had these fields sends neither.
  const choices = {
    deliver: deliver.safeParse(text("deliver") || "digest").data,
    report: report.safeParse(text("report") || "changes").data,
  };
  if ("faults" in timing || !choices.deliver || !choices.report) {
    // The other fields are checked too, so that the person sees every mistake at once.
    const faults = scheduleFaults(deps, actor, task);
    const sentences = { ...words.schedules.faults, tooOften: words.schedules.tooOften(SHORTEST_GAP_MINUTES) };
    for (const name of ["often", "days", "time", "cron"] as const) {
      const fault = "faults" in timing && timing.faults[name];
      if (fault) faults[name] = sentences[fault];
    }
    for (const name of ["deliver", "report"] as const)
      if (!choices[name]) faults[name] = words.form.chooseOne;
    return { kind: "errors", errors: errorsByField(faults, SCHEDULE_FIELDS, words) };
  }
  const before = listSchedules(deps, actor);
  const request = { ...task, cron: timing.cron, deliver: choices.deliver, report: choices.report };
  return addSchedule(deps, actor, request).then(
    (name): Reply => {
      const old = before.find((schedule) => schedule.name === name);
      const isChanged = old && (old.deliver !== request.deliver || old.report !== request.report);
      const isTwin = old && (!isChanged || old.paused);
      const lead = isTwin
        ? words.schedules.hasTwin(name, !!old.paused)
        : words.schedules.done[old ? "update" : "add"](name);
      return { kind: "card", card: currentSchedules(ctx, pageShowing(ctx, name), lead) };
    },
    faultsAsFormErrors(SCHEDULE_FIELDS, words),
  );
}

export async function pressScheduleButton(
  ctx: CommandContext,
  pressed: ScheduleChange | "run" | "try",
  subject: string,
): Promise<Reply> {
  const { deps, actor, words } = ctx;
  // Everyone's are searched, so that a press on someone else's is refused and audited, not answered with "gone".
  const name = deps.config().triggers.find((trigger) => subjectFor(trigger.name) === subject)?.name;
  if (name === undefined) return textReply(words.schedules.gone);
  if (pressed === "run") {
    const { skill, runId } = await runScheduleNow(deps, actor, name);
    return textReply(words.commands.started(skill, runId));
  }
  if (pressed === "try") {
    const { skill, runId } = await trySchedule(deps, actor, name);
    return textReply(words.trial.started(skill, runId));
  }
  const page = pageShowing(ctx, name);
  await changeSchedule(deps, actor, name, pressed);
  const undo = pressed === "remove" ? button(words.buttons.undo, "restore-schedule", subject) : undefined;
  return { kind: "card", card: currentSchedules(ctx, page, words.schedules.done[pressed](name), undo) };
}

export async function pressRestoreSchedule(ctx: CommandContext, subject: string): Promise<Reply> {
  const { deps, actor, words } = ctx;
  const removed = (await removedSchedules(deps.store.db)).find(({ name }) => subjectFor(name) === subject);
  if (!removed) return { kind: "card", card: currentSchedules(ctx) };
  const { name } = removed;
  await restoreSchedule(deps, actor, name);
  return {
    kind: "card",
    card: currentSchedules(ctx, pageShowing(ctx, name), words.schedules.restored(name)),
  };
}

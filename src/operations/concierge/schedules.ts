// The concierge lists, adds and changes its owner's schedules. An admin's touches nobody else's.
import { isDeepStrictEqual } from "node:util";
import { isSetInChat, type Recurrence, type Schedule } from "../../config/config.ts";
import { asText } from "../../lib/json.ts";
import { asPlainTiming } from "../../policy/plain-timing.ts";
import { joinMarks, marksCarriedBy } from "../../runs/carried-marks.ts";
import type { Db } from "../../store/store.ts";
import type { RunRow } from "../../store/tables/index.ts";
import type { Circumstances, Handler, Handlers } from "../../tools/concierge/desk.ts";
import { type FormerSchedule, INPUTS, type Input } from "../../tools/concierge/inputs.ts";
import { say, WORDS } from "../../words/phrase.ts";
import { Refusal } from "../../words/refusal.ts";
import { wordsFor } from "../actor.ts";
import type { OperationDeps } from "../deps.ts";
import { timeForModel } from "../run-for-model.ts";
import {
  addSchedule,
  changeSchedule,
  forecastSchedule,
  listSchedules,
  rewriteSchedule,
  type ScheduleChange,
} from "../schedules.ts";
import { answerWith, mayReadLocalOnly, ownerOf } from "./reading.ts";
import { checkedSchedule } from "./timing.ts";

const REMINDER_SKILL = "send-reminder";

type ScheduleTools = Pick<
  Handlers,
  "list_schedules" | "add_reminder" | Extract<keyof Handlers, `${string}_schedule`>
>;

export function scheduleTools(deps: OperationDeps): ScheduleTools {
  return {
    list_schedules: {
      async call(_args, run) {
        const own = await schedulesShownTo(deps, deps.store.db, run);
        return answerWith(
          deps,
          run,
          own.map((schedule) => describe(deps, schedule)),
          own.map(({ marks }) => marks),
        );
      },
    },
    add_schedule: {
      check: (args, run, { toldTime }) => completed(deps, run, args, toldTime),
      call: (args, run) => add(deps, run, args),
    },
    add_reminder: {
      check: (args, run, { toldTime }) => ({
        ...args,
        timezone: checkedSchedule(deps, run, asSchedule(args), toldTime).timezone,
      }),
      call: (args, run) => add(deps, run, asSchedule(args)),
    },
    change_schedule: {
      check: async (args, run, circumstances) =>
        completed(deps, run, await asChanged(deps, circumstances, run, args), circumstances.toldTime),
      async call(args, run) {
        const changed = await asChanged(deps, deps.store, run, args);
        await rewriteSchedule(deps, ownerOf(run), args.name, await requestFor(deps, run, changed));
        return { text: wordsFor(deps, ownerOf(run)).schedules.done.update(args.name) };
      },
    },
    pause_schedule: switching(deps, "pause"),
    resume_schedule: switching(deps, "resume"),
    remove_schedule: switching(deps, "remove"),
  };
}

/** With its timing in plain fields where they can say it, so that its edit form is plain too. */
function completed<Args extends Input<"add_schedule">>(
  deps: OperationDeps,
  run: RunRow,
  args: Args,
  now: number | undefined,
): Args {
  const { skill, recurrence, timezone } = checkedSchedule(deps, run, args, now);
  const timing = args.cron ? { cron: undefined, ...asPlainTiming(recurrence) } : {};
  return { ...args, ...timing, skill, timezone };
}

function asSchedule({ text, unless, at, timezone }: Input<"add_reminder">): Input<"add_schedule"> {
  const input = unless ? `${text}\n\nUnless: ${unless}` : text;
  return {
    skill: REMINDER_SKILL,
    input,
    at,
    timezone,
    deliver: "now",
    report: unless ? "changes" : "always",
  };
}

async function add(deps: OperationDeps, run: RunRow, args: Input<"add_schedule">) {
  const actor = ownerOf(run);
  const before = listSchedules(deps, actor);
  const name = await addSchedule(deps, actor, await requestFor(deps, run, args));
  const twin = before.find((schedule) => schedule.name === name);
  const { done, hasTwin } = wordsFor(deps, actor).schedules;
  return { text: twin?.paused ? hasTwin(name, true) : done[twin ? "update" : "add"](name) };
}

async function requestFor(deps: OperationDeps, run: RunRow, args: Input<"add_schedule"> & { name?: string }) {
  const { skill, recurrence } = checkedSchedule(deps, run, args);
  const { input, deliver, report } = args;
  const before = deps.config().triggers.find(({ name }) => name === args.name);
  const marks = joinMarks([before?.marks, await marksCarriedBy(deps.store.db, run)]);
  return { skill, input, deliver, report, marks, ...recurrence };
}

/** The whole schedule as it would be after the change. */
async function asChanged(
  deps: OperationDeps,
  circumstances: Circumstances,
  run: RunRow,
  args: Input<"change_schedule">,
) {
  const { was, deliver, report } = await requireOwn(deps, circumstances, run, args, "change");
  const { skill } = was;
  const timing = asPlainTiming(was.cron === undefined ? { at: was.at ?? "" } : { cron: was.cron });
  const { often, days, time, cron, at } = args;
  // "Make it 8:30" keeps the days, and "only on Mondays" keeps the time.
  const kept =
    cron || at ? {} : often ? { time: timing.time } : (days || time) && !timing.often ? {} : timing;
  return { skill, input: was.input, deliver, report, ...kept, ...args, was } as Input<"add_schedule"> &
    typeof args;
}

function switching(deps: OperationDeps, change: ScheduleChange): Handler<Input<"remove_schedule">> {
  return {
    check: async (args, run, circumstances) => ({
      ...args,
      was: (await requireOwn(deps, circumstances, run, args, change)).was,
    }),
    async call({ name }, run) {
      await changeSchedule(deps, ownerOf(run), name, change);
      return { text: wordsFor(deps, ownerOf(run)).schedules.done[change](name) };
    },
  };
}

/** The schedule as it is before the change. In a replay, that is how the past run found it. */
async function requireOwn(
  deps: OperationDeps,
  { db, recorded = [] }: Circumstances,
  run: RunRow,
  args: Input<"remove_schedule">,
  change: ScheduleChange | "change",
): Promise<{ was: FormerSchedule } & Pick<Input<"change_schedule">, "deliver" | "report">> {
  const then = INPUTS.change_schedule.safeParse(recorded.find(({ name }) => name === args.name)).data;
  if (then?.was) return { ...then, was: then.was };
  const words = wordsFor(deps, ownerOf(run));
  const schedule = (await schedulesShownTo(deps, db, run)).find(({ name }) => name === args.name);
  if (!schedule) throw new Refusal("not_found", words.concierge.noSuchSchedule(args.name));
  if ((change === "change" || change === "remove") && !isSetInChat(schedule.name))
    throw new Refusal("invalid", words.schedules.fromFile);
  // Its text goes into the call's arguments, which the model sees. Only the list marks a run for reading it.
  if (Object.values(schedule.marks ?? {}).includes(1) && !(await hasListedSchedules(db, run)))
    throw new Refusal("invalid", "Call list_schedules first.");
  const { skill, cron, at, timezone } = schedule;
  const timing: Recurrence = cron === undefined ? { at } : { cron };
  const was = { skill, input: asText(schedule.input ?? ""), ...timing, timezone };
  if (args.was && !isDeepStrictEqual(args.was, was))
    throw new Refusal("closed", words.concierge.changedSince);
  return { was, deliver: schedule.deliver, report: schedule.report };
}

async function hasListedSchedules(db: Db, { threadId }: RunRow): Promise<boolean> {
  const listing = db
    .selectFrom("runs")
    .innerJoin("calls", "runId", "runs.id")
    .select("runId")
    .where((eb) => eb.and({ threadId, tool: "builtin:list_schedules", state: "done" }));
  return !!(await listing.limit(1).executeTakeFirst());
}

async function schedulesShownTo(deps: OperationDeps, db: Db, run: RunRow): Promise<Schedule[]> {
  const isLocal = await mayReadLocalOnly(deps, db, run);
  const isLocalOnly = ({ marks, skill }: Schedule) =>
    marks?.localOnly || deps.catalogue.asWritten(skill)?.localOnly;
  return listSchedules(deps, ownerOf(run)).filter(
    (schedule) => schedule.owner === run.owner && (isLocal || !isLocalOnly(schedule)),
  );
}

function describe(deps: OperationDeps, schedule: Schedule) {
  const { name, skill, input, timezone, deliver, report, paused } = schedule;
  const { next, fault } = forecastSchedule(deps, schedule);
  return {
    ...{ name, skill, input, deliver, report, paused, timezone },
    ...asPlainTiming(schedule),
    next: next.map((time) => timeForModel(time, timezone)),
    cannotRun: fault && say(fault),
    note: isSetInChat(name) ? undefined : WORDS.en.schedules.fromFile,
  };
}

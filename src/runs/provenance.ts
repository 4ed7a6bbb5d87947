// Why a run starts, and what it inherits from that cause. Pure.
// Each cause lists every mark in full, with no defaults, so that nothing is inherited or dropped by accident.
//
// These are the marks on the run itself. A follow-up also shares its thread: its model is shown the earlier runs, under
// the `vars` and `redact` of the first run's trigger (agent/propose.ts), and outside text that any of them has read
// counts against it (outside-text.ts). It runs today's text of the skill, without its watch.

import type { Client, Schedule, Trigger } from "../config/config.ts";
import type { EventSource } from "../config/event-sources.ts";
import type { JsonObject } from "../lib/json.ts";
import type { Secrets } from "../lib/secrets.ts";
import { aboutInput } from "../policy/labels.ts";
import type { Skill } from "../skills/skill.ts";
import type { About, CarriedMarks, Flag, RunMarks, RunRow, Trial, Via } from "../store/tables/index.ts";
import { fromJson, toJson } from "../store/tables/index.ts";
import type { Actor } from "./audit.ts";
import type { Origin } from "./enclosed.ts";

export type StartCause =
  /** A person starts a skill. */
  | {
      kind: "command";
      by: Actor;
      input: unknown;
      origin?: Origin | undefined;
      requestKey?: string | undefined;
    }
  /** A person tries a skill, by itself or as one of its schedules would run it. */
  | {
      kind: "trial";
      by: Actor;
      input: unknown;
      origin?: Origin | undefined;
      trial: Trial;
      requestKey?: string | undefined;
    }
  /** A slot of a schedule has come due. */
  | { kind: "schedule"; schedule: Schedule; slot: number; lateMs: number }
  /** A person presses *Run now* on a schedule. */
  | { kind: "run-now"; schedule: Schedule; by: Actor }
  /** A webhook or a mailbox has received something. */
  | {
      kind: "event";
      source: EventSource;
      trigger: Trigger;
      input: unknown;
      headers: JsonObject;
      about: About | undefined;
      /** With no key, nothing joins the run: it only waits while its repeats are counted. */
      group?: { groupKey: string | null; gatherUntil: number } | undefined;
      restoredFromBackup: boolean;
      /** The runs so far of the thread that it continues, if it is a reply by mail. */
      thread?: RunRow[] | undefined;
    }
  /** A client asks or reports. `thread` has the earlier runs of its session. */
  | {
      kind: "client";
      client: Client;
      thread: Pick<RunRow, "threadId" | "ownerOnly">[];
      about: About | undefined;
    }
  /** A run hands a task to another skill. */
  | { kind: "delegation"; delegator: RunRow; input: unknown; hasReadOutsideText: boolean }
  /** A run starts a skill for its owner, and does not wait for it. `marks` are those of all that it has read. */
  | {
      kind: "started-by-run";
      starter: RunRow;
      input: unknown;
      enclosed: RunRow["enclosed"];
      marks: CarriedMarks;
      requestKey: string;
    }
  /** A person asks a question under a waiting card. `marks` are those of the runs that it is about. */
  | {
      kind: "card-question";
      by: Actor;
      question: string;
      input: string;
      marks: CarriedMarks;
      requestKey: string;
      under: string | undefined;
      origin?: Origin | undefined;
    }
  /** A person replies in a thread. `thread` has its runs so far. */
  | {
      kind: "follow-up";
      threadId: string;
      thread: RunRow[];
      by: Actor;
      input: string;
      requestKey: string;
      under?: string | undefined;
      origin?: Origin | undefined;
    }
  /** A person presses *Run again* on one run, or *Try them all again* on many. Without `by`, its fault has been mended. */
  | { kind: "run-again"; run: RunRow; by: Actor | undefined; inBulk: boolean };

type Details =
  "enclosed" | "threadId" | "requestKey" | "under" | "headers" | "groupKey" | "gatherUntil" | "lateMs";

export type Provenance = RunMarks & { input: unknown; about: About | undefined } & Partial<
    Pick<RunRow, Details | "askedIn" | "askChange">
  >;

export function provenanceOf(cause: StartCause, skill: Pick<Skill, "shadow">, secrets: Secrets): Provenance {
  const skillShadow = flag(skill.shadow);
  switch (cause.kind) {
    case "command":
    case "trial":
      return {
        owner: cause.by.person,
        source: "command",
        startedBy: cause.by.person,
        startedVia: cause.by.via,
        answersTo: whereToAnswer(cause.by, cause.by.person),
        trigger: null,
        channel: null,
        urgent: 0,
        // Even a trial of a schedule has no trigger, so it is in nothing that is kept or decided by trigger.
        shadow: skillShadow || flag(cause.kind === "trial"),
        trial: cause.kind === "trial" ? toJson(cause.trial) : null,
        inputIsEvent: 0,
        taskIsTainted: 0,
        restoredFromBackup: 0,
        ownerOnly: flag(!!cause.origin?.enclosed?.privateChat),
        localOnly: 0,
        input: cause.input,
        about: aboutInput({}, { values: { input: cause.input }, timezone: "UTC" }, secrets),
        requestKey: cause.requestKey,
        ...columnsOf(cause.origin),
      };
    case "schedule":
    case "run-now": {
      const { schedule } = cause;
      const by = cause.kind === "run-now" ? cause.by : undefined;
      return {
        owner: schedule.owner,
        source: "schedule",
        startedBy: by?.person ?? null,
        startedVia: by?.via ?? null,
        answersTo: by ? whereToAnswer(by, schedule.owner) : "digest",
        trigger: schedule.name,
        channel: schedule.channel ?? null,
        urgent: flag(schedule.urgent),
        shadow: skillShadow,
        trial: null,
        inputIsEvent: 0,
        taskIsTainted: schedule.marks?.taskIsTainted ?? 0,
        restoredFromBackup: 0,
        ownerOnly: schedule.marks?.ownerOnly ?? 0,
        localOnly: schedule.marks?.localOnly ?? 0,
        input: schedule.input,
        // With no template, its name says more than an input that is the same every time.
        about:
          schedule.title || schedule.link
            ? aboutInput(
                schedule,
                { values: { input: schedule.input }, timezone: schedule.timezone },
                secrets,
              )
            : undefined,
        ...(cause.kind === "schedule" && {
          requestKey: `slot:${schedule.name}:${cause.slot}`,
          lateMs: cause.lateMs,
        }),
      };
    }
    case "event": {
      const { thread = [] } = cause;
      return {
        owner: cause.trigger.owner,
        source: cause.source,
        startedBy: null,
        startedVia: null,
        answersTo: "digest",
        trigger: cause.trigger.name,
        channel: ofAnyRun(thread, "ownerOnly") ? null : (cause.trigger.channel ?? null),
        urgent: flag(cause.trigger.urgent),
        shadow: skillShadow || ofAnyRun(thread, "shadow"),
        trial: null,
        inputIsEvent: 1,
        taskIsTainted: ofAnyRun(thread, "taskIsTainted"),
        restoredFromBackup: flag(cause.restoredFromBackup) || ofAnyRun(thread, "restoredFromBackup"),
        ownerOnly: ofAnyRun(thread, "ownerOnly"),
        localOnly: ofAnyRun(thread, "localOnly"),
        input: cause.input,
        about: cause.about,
        headers: toJson(cause.headers),
        threadId: thread[0]?.threadId,
        ...cause.group,
      };
    }
    case "client": {
      const { client, thread } = cause;
      const ownerOnly = flag(thread.some((run) => run.ownerOnly));
      return {
        owner: client.owner,
        source: "client",
        startedBy: null,
        startedVia: null,
        answersTo: "digest",
        trigger: client.name,
        channel: ownerOnly ? null : (client.channel ?? null),
        urgent: flag(client.urgent),
        shadow: 0,
        trial: null,
        inputIsEvent: 0,
        // Intray cannot know what the client has read.
        taskIsTainted: 1,
        restoredFromBackup: 0,
        ownerOnly,
        localOnly: 0,
        input: "",
        about: cause.about,
        threadId: thread[0]?.threadId,
      };
    }
    case "delegation": {
      const { delegator } = cause;
      return {
        owner: delegator.owner,
        source: "delegate",
        startedBy: null,
        startedVia: null,
        answersTo: "delegator",
        trigger: delegator.trigger,
        channel: delegator.channel,
        urgent: delegator.urgent,
        // A run in shadow mode must not have effects through a delegate.
        shadow: skillShadow || delegator.shadow,
        trial: delegator.trial,
        // The input is the delegator's own text. Whatever outside text went into it counts as a taint.
        inputIsEvent: 0,
        taskIsTainted: delegator.taskIsTainted || flag(cause.hasReadOutsideText),
        restoredFromBackup: delegator.restoredFromBackup,
        ownerOnly: delegator.ownerOnly,
        localOnly: delegator.localOnly,
        input: cause.input,
        about: aboutOf(delegator),
        ...askedLike(delegator),
      };
    }
    case "started-by-run": {
      const { starter, input } = cause;
      return {
        owner: starter.owner,
        source: "command",
        startedBy: starter.startedBy,
        startedVia: starter.startedVia,
        answersTo: starter.answersTo === "chat" ? "chat" : "digest",
        trigger: null,
        channel: null,
        urgent: 0,
        shadow: skillShadow || starter.shadow,
        trial: starter.trial,
        inputIsEvent: 0,
        restoredFromBackup: starter.restoredFromBackup,
        ...cause.marks,
        input,
        about: aboutInput({}, { values: { input }, timezone: "UTC" }, secrets),
        requestKey: cause.requestKey,
        ...askedLike(starter),
        // It has no `under`: in Slack, a reply to a message in its starter's thread would go to the starter.
        enclosed: cause.enclosed,
      };
    }
    case "card-question":
      return {
        owner: cause.by.person,
        source: "command",
        startedBy: cause.by.person,
        startedVia: cause.by.via,
        answersTo: whereToAnswer(cause.by, cause.by.person),
        trigger: null,
        channel: null,
        urgent: 0,
        shadow: 0,
        trial: null,
        inputIsEvent: 0,
        restoredFromBackup: 0,
        ...cause.marks,
        ownerOnly: cause.marks.ownerOnly || flag(!!cause.origin?.enclosed?.privateChat),
        ...columnsOf(cause.origin),
        input: cause.input,
        about: aboutInput({}, { values: { input: cause.question }, timezone: "UTC" }, secrets),
        requestKey: cause.requestKey,
        under: cause.under,
      };
    case "follow-up":
      return {
        owner: cause.by.person,
        source: "command",
        startedBy: cause.by.person,
        startedVia: cause.by.via,
        answersTo: whereToAnswer(cause.by, cause.by.person),
        // It is one person's conversation, so it goes to no channel and wakes nobody.
        trigger: null,
        channel: null,
        urgent: 0,
        shadow: skillShadow || ofAnyRun(cause.thread, "shadow"),
        trial: cause.thread[0]?.trial ?? null,
        inputIsEvent: 0,
        taskIsTainted: ofAnyRun(cause.thread, "taskIsTainted"),
        restoredFromBackup: ofAnyRun(cause.thread, "restoredFromBackup"),
        ownerOnly: ofAnyRun(cause.thread, "ownerOnly") || flag(!!cause.origin?.enclosed?.privateChat),
        localOnly: ofAnyRun(cause.thread, "localOnly"),
        input: cause.input,
        about: aboutOf(cause.thread[0]),
        threadId: cause.threadId,
        requestKey: cause.requestKey,
        under: cause.under,
        ...columnsOf(cause.origin),
      };
    case "run-again": {
      const { run, by } = cause;
      return {
        owner: run.owner,
        source: run.source,
        startedBy: by ? by.person : run.startedBy,
        startedVia: by ? by.via : run.startedVia,
        // A delegator has had its answer already. One press for many runs gets one reply, and not one for each.
        answersTo: cause.inBulk || !by ? "digest" : whereToAnswer(by, run.owner),
        trigger: run.trigger,
        channel: run.channel,
        urgent: run.urgent,
        shadow: skillShadow || run.shadow,
        trial: run.trial,
        inputIsEvent: run.inputIsEvent,
        taskIsTainted: run.taskIsTainted,
        restoredFromBackup: run.restoredFromBackup,
        ownerOnly: run.ownerOnly,
        localOnly: run.localOnly,
        input: fromJson(run.input),
        about: aboutOf(run),
        // A follow-up stays in its thread. A thread's first run starts a new one.
        threadId: run.threadId === run.id ? undefined : run.threadId,
        requestKey: runAgainKey(run.id),
        headers: run.headers,
        groupKey: run.groupKey,
        enclosed: run.enclosed,
        ...askedLike(run),
      };
    }
  }
}

/** The `requestKey` of the run that takes this one's place. There can be only one, however often the button is pressed. */
export function runAgainKey(runId: string): string {
  return `again:${runId}`;
}

/** Whether the owner has just asked for this one run, and so can be shown its first card without a ping. */
export function isOwnerPresent(cause: StartCause, { owner, startedBy, startedVia }: RunMarks): boolean {
  return startedBy === owner && startedVia !== "api" && !(cause.kind === "run-again" && cause.inBulk);
}

/** The API's one word for where a run came from. A run that someone else started for its owner counts as `api`. */
export function originOf({
  source,
  owner,
  startedBy,
  startedVia,
}: RunMarks): Via | Exclude<RunMarks["source"], "command"> {
  if (startedVia === null && source !== "command") return source;
  return startedVia !== null && startedBy === owner ? startedVia : "api";
}

/** The model is shown the whole thread, and can be asked to do again whatever is in it. */
function ofAnyRun(thread: RunRow[], mark: "shadow" | "restoredFromBackup" | keyof CarriedMarks): Flag {
  return flag(thread.some((run) => run[mark]));
}

function whereToAnswer({ person, via }: Actor, owner: string): RunMarks["answersTo"] {
  return via === "chat" && person === owner ? "chat" : "digest";
}

export function aboutOf(run: Pick<RunRow, "about"> | undefined): About | undefined {
  return run?.about ? fromJson(run.about) : undefined;
}

export function trialOf({ trial }: Pick<RunRow, "trial">): Trial | undefined {
  return trial ? fromJson(trial) : undefined;
}

/** When the run is told that it started, which for a trial may be another time. */
export function toldStartOf(run: Pick<RunRow, "trial" | "createdAt">): number {
  return trialOf(run)?.at ?? run.createdAt;
}

function columnsOf({ askedIn, enclosed }: Origin = {}): Pick<RunRow, "askedIn" | "enclosed"> {
  return { askedIn: askedIn ?? null, enclosed: enclosed ? toJson(enclosed) : null };
}

/** One message asked for both runs, so the cards of both say if it is edited or deleted. */
function askedLike({ askedIn, askChange }: RunRow): Pick<RunRow, "askedIn" | "askChange"> {
  return { askedIn, askChange };
}

function flag(value: boolean | undefined): Flag {
  return value ? 1 : 0;
}

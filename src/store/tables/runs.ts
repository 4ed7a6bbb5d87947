// Threads and their runs.

import type { JsonObject } from "../../lib/json.ts";
import type { Phrase } from "../../words/phrase.ts";
import type { Enclosed, MessageChange } from "./chat-requests.ts";
import type { Flag, Json } from "./columns.ts";
import type { RecentReportsRow } from "./recent-reports.ts";

/** The way in by which a person acts. */
export type Via = "chat" | "page" | "api";

/** A run is also `parked`, without having ended, while it is at a cap. */
export type Ending = "done" | "silent" | "failed" | "parked" | "expired" | "cancelled";

/** The endings that can be given to a run from outside. */
export type Stop = Extract<Ending, "cancelled" | "expired" | "parked">;

export type RunStatus = "queued" | "running" | "waiting" | Ending;

/** Why an open run is not being worked on. A queued run with none of these only waits for a free worker. */
export type WaitsFor =
  /** A person has to decide one of its Actions. */
  | "decision"
  /** Its client has yet to claim a call, to say how one went, or to report. */
  | "client"
  /** An admin has paused Intray, and has to resume it. */
  | "resume"
  /** Its owner has to sign in to a server. */
  | "login"
  /** The run to which it handed a task has to end. */
  | "delegate"
  /** Another run has reserved the paths that it needs. */
  | "worktree"
  /** It met a fault that may pass, and is tried again at `notBefore`. */
  | "retry"
  /** More events may join its group until `notBefore`. */
  | "group"
  /** It has used its own allowance, and its owner is asked whether it may go on. */
  | "run-cap"
  /** The day's allowance is used. It goes on at `notBefore`, or sooner if a person agrees. */
  | "daily-cap";

/** What a run is about: its mail, its alert, its pull request, or what a person asked for. Outside text, all of it. */
export interface About {
  title: string;
  link?: string | undefined;
  /** The start of the mail, the comment or the description. */
  text?: string | undefined;
  /** The first few other titles among the events of its group. */
  others?: string[];
  /** How many of those events have resolved since it began. */
  resolved?: number;
}

export interface ThreadRow {
  id: string;
  /** Rises with every claim, so that a worker which lost its lease cannot write. */
  fence: number;
  leasedUntil: number | null;
  /** Until then `replyWindowFor` is taken to be reading this thread, so its cards reach them at once and cost no ping. */
  replyWindowUntil: number;
  replyWindowFor: string | null;
}

/** What a person asked to be different in a trial. */
export interface Trial {
  /** In place of the skill's model, as `provider:name`. */
  model?: string | undefined;
  /** The time at which it is told that it started. */
  at?: number | undefined;
  /** The schedule whose input and settings it borrows. It is not one of that schedule's runs. */
  schedule?: string | undefined;
}

/**
 * What a run takes from whatever caused it. Every cause in runs/provenance.ts has to give each of these a value, so a
 * mark that is added here does not compile until all of them say what becomes of it.
 */
export interface RunMarks {
  owner: string;
  /** What the work is. Running it again, or running a schedule by hand, does not change that. */
  source: "schedule" | "webhook" | "mail" | "delegate" | "command" | "client";
  /** The person who asked for this run, and by which way in. Null if nobody did. */
  startedBy: string | null;
  startedVia: Via | null;
  /** Who is waiting for its last message: its owner in chat, the run that delegated it, or nobody before the digest. */
  answersTo: "chat" | "delegator" | "digest";
  trigger: string | null;
  /** The channel that its trigger delivers to. */
  channel: string | null;
  urgent: Flag;
  /** Calls with an effect are recorded, and not made. */
  shadow: Flag;
  /** Present if a person is only trying the skill. It is then a shadow run that leaves nothing for other runs to find. */
  trial: Json<Trial> | null;
  /** Its input is an event from outside, and may hold anybody's words. */
  inputIsEvent: Flag;
  /** Its task was written by a run that had read outside text, so trust never lets its calls run unasked. */
  taskIsTainted: Flag;
  /** Its work may have been done after the backup that the store was restored from, so each of its effects asks. */
  restoredFromBackup: Flag;
  /** It may hold what came from its owner's own account, or from a private chat. It has no channel, and its letter is its owner's alone. */
  ownerOnly: Flag;
  /** It may hold what a `localOnly` skill has read, so it is treated as `localOnly` itself. */
  localOnly: Flag;
}

export interface LostSlots {
  /** Because an earlier run was still open. */
  skipped: number;
  /** The times of the last few of those. */
  lastSkipped: number[];
  /** Because Intray was not running. */
  missed: number;
}

export interface RunRow extends RunMarks {
  id: string;
  seq: number;
  threadId: string;
  skill: string;
  skillHash: string;
  /** The model that it last asked, as `provider:name`. Null if it has asked none. */
  model: string | null;
  /** Equal for runs whose model was given the same guidance. Null if it was given none. */
  guidanceHash: string | null;
  /** The name that its skill gives itself, if that is not just its id. */
  skillName: string | null;
  about: Json<About> | null;
  /** Unique, so that a redelivered command or a repeated slot starts nothing. */
  requestKey: string | null;
  /** For a follow-up: the message under which it was asked for, and is answered. */
  under: string | null;
  input: Json<unknown>;
  /** What came with its input in chat, and is not its owner's own words. */
  enclosed: Json<Enclosed> | null;
  /** The chat message that asked for this work, by its platform and reference. */
  askedIn: string | null;
  /** Present once that message has been edited or deleted. */
  askChange: Json<MessageChange> | null;
  lateMs: number;
  /** What its watch had last handled when this run found a change. */
  watchedBefore: string | null;
  /** Whom the agent acts as. */
  identity: string;
  /** It is urgent, and an Action of it waits, or people have been told that it is slow. */
  alerted: Flag;
  /** It is urgent, has no Action to escalate for it, and nobody has acknowledged it. */
  escalating: Flag;
  /** When the wait for its next step up the chain began, if not at its start. */
  escalatedAt: number | null;
  /** Who acknowledged it. */
  takenBy: string | null;
  headers: Json<JsonObject> | null;
  /** Until `gatherUntil`, events with this key join it. */
  groupKey: string | null;
  gatherUntil: number | null;
  /** How many events it stands for. Repeats are included, except in a group. */
  sightings: number;
  /** How many of its events joined it after it had begun. */
  lateEvents: number | null;
  /** Its transcript has been cleared. */
  pruned: Flag;
  /** Its schedule's slots that started no run, between this run and the next. */
  lostSlots: Json<LostSlots> | null;
  /** Only runs/state.ts writes this and the columns below it. */
  status: RunStatus;
  waitsFor: WaitsFor | null;
  reason: Json<Phrase> | null;
  text: string | null;
  /** The counts of its calls, if it ended with work undone. Its headline begins with them. */
  tally: Json<Phrase> | null;
  /** Set to stop a running run at its next safe point. */
  stopping: Json<{ status: Stop; reason: Phrase }> | null;
  /** It was woken while it ran, so it has to be queued again instead of waiting. */
  woken: Flag;
  /** When a wait that ends by the clock is over. Otherwise zero. */
  notBefore: number;
  /** Transient failures since it last made progress. */
  retries: number;
  activeMs: number;
  /** How many times over it may use its caps. */
  capMultiplier: number;
  /** 1 lets it past the daily cap of its budget. 2 lets it past its owner's own cap and share too. */
  pastDailyCap: 0 | 1 | 2;
  createdAt: number;
  endedAt: number | null;
}

/** How a run's conversation with its model opened. Secrets are masked. */
export interface PromptRow {
  runId: string;
  /** The system message. */
  instructions: string;
  /** The first message after it: the time, the input, and whatever else the run is told. */
  opening: string;
}

/** The place in the queue of one person's runs from one trigger. runs/shares.ts keeps it. */
export interface ShareRow {
  owner: string;
  /** Urgent runs take their turns in lane 0, which is served first, and the rest in lane 1. */
  lane: number;
  /** Empty for runs that have none. */
  trigger: string;
  /** The turn at which any of its owner's shares in this lane was last served. Zero if none has been. */
  ownerTurn: number;
  /** The turn at which this share was. */
  shareTurn: number;
  /** The `seq` of the run that brought it into the line, which orders the shares that have had no turn. */
  openedBy: number;
}

export interface RunTables {
  threads: ThreadRow;
  runs: RunRow;
  shares: ShareRow;
  prompts: PromptRow;
  recentReports: RecentReportsRow;
  /** Each text that a run has started with. */
  skillTexts: { hash: string; text: string };
  /** A budget is a skill with daily caps of its own, or empty for the one that the rest share. */
  dailySpending: { day: string; budget: string; person: string; tokens: number; cost: number };
  /** Failures in a row that no success has ended yet. */
  failureStreaks: { key: string; times: number };
}

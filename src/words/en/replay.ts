// What is said of a replay: why it cannot be made, and its report.
import { count, figure } from "../../lib/text.ts";

export const replayPhrases = {
  replayPruned: () => "It has been pruned, so what it read is gone (retention.transcripts).",
  replayStillOpen: () => "It has not ended yet.",
  replayNeverFinished: () => "It was cancelled, expired or parked, so there is no ending to compare with.",
  replayOfTrial: () => "It was a trial, so nobody decided anything in it.",
  replayWasLocalOnly: () => "It may hold what was localOnly when it ran, and this model is hosted.",
  replayDidNotGetThere: () => "The replay stopped first.",
  replayNearCap: (percent: number, cap: string) =>
    `${percent}% of today's cap is used (limits.${cap}), and the rest is kept for real runs.`,
  replayShutDown: () => "Intray is stopping.",
  replayCancelled: (person: string) => `Cancelled by ${person}.`,
  replayUnderWay: (id: string) =>
    `Your replay ${id} is still under way. Wait for it, or stop it on the Replay page.`,
  tooManyReplays: (most: number) =>
    `Only ${most} replays can be under way at once. Try again when one has ended.`,
  replayOnlyOwn: () => "Only its owner or an admin can replay a run.",
  replayCannotUseModel: (skill: string, cause: string) =>
    `${skill} cannot be replayed with this model. ${cause}`,
  replayNoWorktree: (skill: string) =>
    `${skill} changes code in a worktree, which cannot be done again from the record.`,
  replayHasNoModel: (skill: string) => `${skill} is made of steps, and uses no model. Leave the model out.`,
  noSuchReplay: (id: string) =>
    `There is no replay ${id} that you can see. Only the latest reports are kept, until Intray restarts.`,
};

const decided = { approved: "an approved call", rejected: "a rejected call", none: "a call" };
type Decided = keyof typeof decided;

export const replayReport = {
  title: (skill: string) => `Replay of ${skill}`,
  about:
    "Makes past runs again with today's skill, and judges them by what people decided. No tool is called. The model's tokens count towards your caps.",
  target: "Skill or run id",
  model: "Model",
  usualModel: "The skill's own, or provider:name",
  since: "Since",
  sinceHint: "Such as 30d or 2026-06-01",
  limit: "At most this many runs",
  start: "Replay",
  cancel: "Stop",
  latest: "Latest replays",
  startedBy: (person: string) => `started by ${person}`,
  progress: (done: number, all: number) => `Replayed ${figure(done)} of ${count(all, "run")}…`,
  noRuns: "There is no run to replay.",
  verdicts: {
    worse: "worse",
    better: "better",
    different: "different",
    same: "same",
    "not-judged": "not judged",
  },
  tally: (amount: number, verdict: string) => `${figure(amount)} ${verdict}`,
  summary: (runs: number, tallies: string[]) => `${count(runs, "run")}: ${tallies.join(", ")}.`,
  spending: (tokens: number, cost: string) => `${count(tokens, "token")}${cost && ` (cost ${cost})`}`,
  spent: (spending: string) => `The replay spent ${spending}.`,
  compared: (runs: number, now: string, before: string) =>
    `The ${count(runs, "run")} replayed to the end took ${now}, against ${before} originally.`,
  stopped: (reason: string) => `It stopped early. ${reason}`,
  leftOut: (runs: number) => `Left out by the limit: ${count(runs, "older run")}.`,
  notJudged: (runs: number, reason: string) => `${count(runs, "run")} not judged: ${reason}`,
  differences: {
    "went-silent": () => "Goes silent, where the run left a letter",
    failed: () => "Fails",
    "wrote-letter": () => "Writes a letter, where the run was silent or failed",
    dropped: (tool: string, decision: Decided) => `Drops ${decided[decision]} to ${tool}`,
    added: (tool: string) => `Adds a call to ${tool}`,
    changed: (tool: string, decision: Decided) => `Changes ${decided[decision]} to ${tool}`,
    reworded: (tool: string, decision: Decided) => `Rewords ${decided[decision]} to ${tool}`,
    "matches-edit": (tool: string) => `Proposes what a person edited the call to ${tool} into`,
    unrecorded: (tool: string) => `Needs a result of ${tool} that was not recorded, so it went no further`,
  },
  because: (what: string, reason: string) => `${what}: ${reason}`,
  absent: "(none)",
  letters: "Compare the letters",
  letterBefore: "The run",
  letterAfter: "The replay",
};

export type ReplayWords = typeof replayReport;

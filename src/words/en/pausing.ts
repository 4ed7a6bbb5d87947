// What is said about pausing all of Intray.
import { count } from "../../lib/text.ts";

const because = (reason: string): string => (reason ? ` (“${reason}”)` : "");

export const pausingPhrases = {
  pausedBy: (person: string, reason: string) => `Intray is paused by ${person}${because(reason)}.`,
  pausedSince: (person: string, time: string, reason: string) =>
    `Intray is paused by ${person}, since ${time}${because(reason)}.`,
  untilResumed: () => "Approved calls and other changes wait until an admin resumes it.",
  whatPauseStops: () =>
    "No schedule, webhook or mail starts work, and no call changes anything. Events are kept, and people can still decide.",
  sendResume: () => 'To let work go on, an admin sends "resume", or runs: intray resume',
  isPausedTitle: () => "Intray is paused",
  wasPausedAlready: () => "It was paused already.",
  callsInFlight: (amount: number) =>
    amount === 0
      ? "No call with an effect was under way."
      : `${count(amount, "call")} with an effect had been sent already, and will finish.`,
  pauseButton: () => "Pause Intray",
  resumeButton: () => "Resume Intray",
  pauseReason: () => "Reason",
  pauseReasonHint: () => "Everyone sees it.",
  resumedWith: (runs: number) =>
    runs === 0
      ? "The pause is over."
      : `The pause is over. ${count(runs, "run")} that waited will now go on.`,
  nothingPaused: () => "Intray is not paused.",
  thatPauseIsOver: () => "That pause had already ended.",
  chooseSchedule: () =>
    'Nothing has changed. Choose a schedule here. For all of Intray, send just "pause" or "resume".',
  restorePauseEnded: () => "The pause that followed the restore is over.",
  adminPauseRemains: () => 'An admin\'s pause is still in force. To end it, send "resume".',
  restorePauseRemains: () =>
    'Intray was also restored from a backup, so triggers stay paused and every effect asks. Check what waits, and then "resume" once more.',
  wasPaused: () => "Intray was paused at the time.",
  madeOnceResumed: () => "The call is made once an admin resumes Intray.",
  waitsForResume: () => "Intray is paused.",
  urgentWhilePaused: (run: string, pause: string, event: string) =>
    `Not handled while Intray is paused: ${event} · ${pause} Run ${run} goes on once an admin resumes it.`,
};

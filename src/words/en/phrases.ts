import { formatDuration } from "../../lib/duration.ts";
import { accountsPhrases } from "./accounts.ts";
import { answersPhrases } from "./answers.ts";
import { approvalsPhrases } from "./approvals.ts";
import { clientsPhrases } from "./clients.ts";
import { codingPhrases } from "./coding.ts";
import { doorPhrases } from "./door.ts";
import { enclosedPhrases } from "./enclosed.ts";
import { guidancePhrases } from "./guidance.ts";
import { healthPhrases } from "./health.ts";
import { heldUpPhrases } from "./held-up.ts";
import { loginsPhrases } from "./logins.ts";
import { mailPhrases } from "./mail.ts";
import { memoryPhrases } from "./memory.ts";
import { pausingPhrases } from "./pausing.ts";
import { peoplePhrases } from "./people.ts";
import { platformsPhrases } from "./platforms.ts";
import { providersPhrases } from "./providers.ts";
import { readingChatPhrases } from "./reading-chat.ts";
import { replayPhrases } from "./replay.ts";
import { rotasPhrases } from "./rotas.ts";
import { secretsPhrases } from "./secrets.ts";
import { sendersPhrases } from "./senders.ts";
import { serversPhrases } from "./servers.ts";
import { skillTextPhrases } from "./skill-text.ts";
import { spendingPhrases } from "./spending.ts";
import { storagePhrases } from "./storage.ts";
import { tablesPhrases } from "./tables.ts";
import { type Bound, bounds, caps, type Decided, decided, type JsonType, risks, types } from "./terms.ts";
import { trialPhrases } from "./trials.ts";
import { urgentPhrases } from "./urgent.ts";
import { valuesPhrases } from "./values.ts";

/** Sentences that are made before their reader is known. Some are stored: never remove one, or change its parameters. */
export const phrases = {
  ...approvalsPhrases,
  ...clientsPhrases,
  ...codingPhrases,
  ...urgentPhrases,
  ...doorPhrases,
  ...enclosedPhrases,
  ...guidancePhrases,
  ...healthPhrases,
  ...heldUpPhrases,
  ...replayPhrases,
  ...pausingPhrases,
  ...skillTextPhrases,
  ...spendingPhrases,
  ...tablesPhrases,
  ...trialPhrases,
  ...peoplePhrases,
  ...rotasPhrases,
  ...readingChatPhrases,
  ...valuesPhrases,
  ...storagePhrases,
  ...secretsPhrases,
  ...mailPhrases,
  ...memoryPhrases,
  ...platformsPhrases,
  ...sendersPhrases,
  ...serversPhrases,
  ...loginsPhrases,
  ...accountsPhrases,
  ...providersPhrases,
  ...answersPhrases,
  both: (first: string, second: string) => `${first} ${second}`,
  named: (name: string, text: string) => `${name}: ${text}`,
  /** `wordsFor` makes the reader "you". */
  person: (key: string) => key,
  inEachLanguage: (english: string, _chinese: string) => english,
  didYouMean: (word: string) => `Did you mean "${word}"?`,

  // Refusals.
  noSuchAction: (id: string) => `There is no Action "${id}". The inbox lists those that wait.`,
  noSuchRun: (id: string) => `There is no run "${id}".`,
  noSuchLetter: (id: string) => `There is no letter "${id}".`,
  noSuchSkill: (id: string) => `There is no skill "${id}".`,
  skillUnavailable: (id: string, cause: string) => `The skill "${id}" is unavailable. ${cause}`,
  onlyDecider: (person: string) => `Only ${person} can decide this.`,
  onlyOverseer: (person: string) => `Only ${person} or an admin can do that with this run.`,
  onlyReader: (person: string) => `This letter is for ${person}.`,
  onlyContinuer: (person: string) => `Only ${person} can continue this thread.`,
  onlyAdmin: () => "Only an admin can do this.",
  noModelToAnswer: (skill: string) => `${skill} follows fixed steps, and has no model that could answer.`,
  longThread: (most: number) => `This thread has had ${most} runs, which is the limit. Start a new one.`,
  draftGone: () => "That message is no longer kept. Send it again.",
  requestAnswered: () => "This request has been answered, or has lapsed.",
  alreadyDecided: (decision: Decided, person: string) =>
    `This was already ${decided[decision]} by ${person}.`,
  alreadyWithdrawn: (cause: string) => `This was withdrawn. ${cause}`,
  alreadyExpired: () => "This has expired, so its call was not made. Its letter offers to run it again.",
  editDenied: (reason: string) => `A rule forbids this edit, so the call still waits. ${reason}`,
  editNeeds: (people: string) =>
    `Only ${people} can approve a call with these arguments, so it still waits as it was.`,
  notParked: () => "This run is not parked.",
  overtaken: () => "Another run has looked since, so this one is out of date.",
  wouldRepeatChange: () => "It had already changed something, which starting over could do twice.",
  eventMovedOn: () => "Its event has been resolved, or a newer run has it.",
  triedAgainAlready: () => "It has been run again already.",
  threadWentOn: () => "Its thread has gone on since, so it cannot be retried.",
  notYourSkill: (skill: string) => `You may not start ${skill}. An admin can change that in intray.yaml.`,
  trustMoved: () => "Its level has changed since this list was made. Ask for it again.",
  trustGone: () => "That has been undone or reset already.",
  alreadyEnded: () => "This run has already ended.",
  takesOnly: (allowed: string, given: string) => `This Action takes ${allowed}, not ${given}.`,
  emptyResponse: () => "A response needs some text.",
  longMessage: () => "Keep the message under 10,000 characters.",
  largeInput: () => "The input is over 256 KiB. Put it in a file in the workspace, and name the file.",
  notInBulk: () => "It has to be read in full, and approved alone.",

  // Faults in arguments.
  required: () => "This is required.",
  noSuchArgument: () => "The tool has no such argument.",
  cannotBeEdited: () => "This cannot be changed.",
  mustBeType: (type: JsonType) => `It must be ${types[type]}.`,
  mustBeOneOf: (choices: string) => `It must be one of: ${choices}.`,
  mustBeWithin: (bound: Bound, limit: number) => `It must be ${bounds[bound]} ${limit}.`,
  breaksRule: (rule: string) => `It ${rule}.`,
  faultAt: (path: string, fault: string) => `At ${path}: ${fault}`,

  // Why a run ended, or waits.
  unchanged: () => "Nothing has changed.",
  finished: () => "It has finished.",
  changedInSilence: () => "It made changes, and had nothing to add.",
  stepRejected: (person: string, reason: string) =>
    `${person === "you" ? "You" : person} rejected one of its calls, so it went no further. ${reason}`.trim(),
  callRejected: (person: string, call: string, reason: string) =>
    `${person === "you" ? "You" : person} rejected “${call}”, so it went no further.${reason && ` Reason: ${reason}`}`,
  callDidNotHappen: (person: string, call: string) =>
    `“${call}” was cut off, and ${person} confirmed that it did not happen, so the work is not finished.`,
  callFailed: (tool: string, cause: string) => `${tool} failed: ${cause}`,
  callRefused: (tool: string, reason: string) => `A rule refused ${tool}: ${reason}`,
  wouldHaveChanged: () => "It would have made changes, and had nothing to add.",
  capReached: (cap: keyof typeof caps, most: number) => `${caps[cap](most)} (limits.${cap}).`,
  nobodyDecided: (tool: string) => `Nobody decided on ${tool} in time, so it was not made.`,
  retriedBy: (person: string) => `${person} let the run go on.`,
  newDay: () => "A new day has begun, so the run goes on.",
  limitsChanged: () => "The limits have changed, so the run tries again.",
  previewFailed: (cause: string) => `The preview failed: ${cause}`,
  previewChanged: () =>
    "This was approved, but what its preview shows has changed since. So it was not made, and asks again.",
  destinationChanged: (address: string) =>
    `This was approved, but the tool's server, address or arguments have been changed since. So it was not made, and asks again.${address && ` It now goes to ${address}.`}`,
  approverChanged: (person: string) =>
    `${person} approved this, but it is no longer theirs to approve. So it was not made, and asks again.`,
  silentWithoutReading: (what: string) =>
    `It found nothing to report, but did not read all that it was given, so something may have been missed. Read only in part: ${what}.`,
  toolGone: (tool: string) => `The tool ${tool} is no longer offered.`,
  modelFailed: (model: string, cause: string) => `The model ${model} failed: ${cause}`,
  checkModelName: () => "Check the model's name.",
  checkModelKey: () => "Check the key in .env.",
  emptyAnswer: () => "The model's answer was empty.",
  answerTooLong: () => "The model's answer was cut off at its token limit.",
  answerFiltered: () => "The model's answer was cut off by the provider's filter.",
  answerBrokenOff: () => "The provider broke off the model's answer.",
  tooManyCalls: (most: number) => `The model made more than ${most} calls in one turn.`,
  outOfTime: (ms: number) => `It had not finished after ${formatDuration(ms)} of work (limits.runTime).`,
  ownError: (cause: string) => `Intray met an error: ${cause}`,
  gaveUp: (cause: string, tries: number) => `${cause} (tried ${tries} times)`,
  cancelledBy: (person: string) => `Cancelled by ${person}.`,
  stoppedBy: (person: string) => `Stopped by ${person} after a call was cut off.`,
  replacedByNewer: () => "A newer run of the schedule replaced it.",
  nowWith: (person: string) => `It now waits for ${person}.`,
  resolvedItself: () => "Its sender says that it has been resolved.",
  delegatorEnded: () => "The run that it was working for has ended.",
  runEnded: () => "The run has ended.",

  // What cut a call off.
  serviceStopped: () => "Intray stopped while the call was under way.",
  serverStopped: () => "The server stopped before it answered.",
  noAnswerWithin: (ms: number) => `No answer came within ${formatDuration(ms)}.`,
  programKilled: (program: string, signal: string) => `${program} was ended by ${signal}.`,
  programStopped: (program: string, cause: string) =>
    `${program} was stopped before it had finished. ${cause}`,
  answerTooLarge: () => "The server sent an answer of over 10 MiB.",
  answerLost: (): string => "The call was sent, but no answer came back to say how it went.",
  unclearAnswer: (status: number) =>
    `The server's answer (HTTP ${status}) does not say whether it carried out the call.`,

  // Notices.
  wasNotRunning: () => "Intray was not running at the time.",
  timeHadPassed: () => "Its time had passed before it was set.",
  lastRunOpen: () => "Its last run was still running or waiting.",
  lastRunWithdrawn: () => "Its last run had not finished, and was withdrawn.",
  cancelledTheirRun: (person: string, run: string) => `${person} cancelled run ${run}.`,
  approvalHeldUp: (run: string, cause: string) =>
    `An approved call was held up, to be made when it can be unless run ${run} is cancelled. ${cause}`,
  undelivered: (cause: string) => `Messages were not getting through: ${cause}`,
  handedOver: () =>
    "They cannot be reached, or no longer have access, so what waits for them has come to you.",
  recipientGone: (cause: string) =>
    `Intray has stopped writing to them. It tries again when they write to it, or intray.yaml is saved. ${cause}`,
  sentAsText: (cause: string) => `A card was refused, and went as plain text: ${cause}`,
  worksAgain: () => "Its latest run succeeded.",
  firstOfEvents: (amount: number, first: string) => `The first of ${amount} events: ${first}`,
  nobodyHasIt: (run: string, owner: string, event: string) =>
    `${owner}'s run ${run} has failed or is stuck, and nobody has taken it up. ${event}`.trim(),
  nobodyReadIt: (run: string, owner: string, report: string) =>
    `Nobody has taken up the report of ${owner}'s run ${run}. ${report}`.trim(),
  itsInput: (event: string) => event && `It was started by: ${event}`,
  cannotHear: (platform: string) =>
    `Intray has lost its connection to ${platform}, so buttons and commands there do nothing. Decide on the local page, or with intray approve.`,
  hearsAgain: (platform: string) => `The connection from ${platform} is back.`,
  noWordYet: (run: string, event: string) => `Run ${run} has said nothing for a minute. ${event}`.trim(),
  nowTrusted: (skill: string, tool: string, risk: "low" | "medium" | "high") =>
    `You have always approved ${skill}'s use of ${tool}, so it is now ${risks[risk]}, and ${risk === "low" ? "runs without asking" : "asks in a batch"}.`,
  trustEarned: (approvals: number) => `Earned by ${approvals} approvals.`,
  notAsProposed: () => "A call was not approved as proposed.",
  skillChanged: () => "The skill or the tool has changed.",
  loweredByHand: () => "Lowered by hand.",
  trustUndone: () => "Undone.",
  notInForce: (cause: string) => `It is not in force, because of an error. ${cause}`,
};

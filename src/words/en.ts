// Everything that a person reads in chat. Other languages have this object's type.
import { formatDuration } from "../lib/duration.ts";
import { count, figure } from "../lib/text.ts";

const decided = {
  approve: "approved",
  edit: "edited and approved",
  reject: "rejected",
  respond: "answered",
  happened: "confirmed as having happened",
  rerun: "sent again",
  stop: "stopped",
};
const callState = {
  proposed: "not yet made",
  asking: "waiting for a decision",
  cleared: "about to be made",
  started: "under way",
  done: "made",
  failed: "failed",
  unknown: "cut off, outcome unknown",
  happened: "cut off, and confirmed as made",
  rejected: "rejected",
  answered: "answered by a person, not made",
  invalid: "invalid, not made",
  unmade: "not made",
};
const types = {
  string: "text",
  number: "a number",
  integer: "a whole number",
  boolean: "true or false",
  array: "a list",
  object: "keys with values",
  null: "null",
};
const bounds = { "<=": "at most", ">=": "at least", "<": "less than", ">": "more than" };

export type Decided = keyof typeof decided;
export type CallState = keyof typeof callState;
export type JsonType = keyof typeof types;
export type Bound = keyof typeof bounds;

const capital = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);
const times = (amount: number): string => (amount > 1 ? ` ${figure(amount)} times` : "");

/** Sentences that are made before their reader is known. Some are stored: never remove one, or change its parameters. */
const phrases = {
  both: (first: string, second: string) => `${first} ${second}`,
  named: (name: string, text: string) => `${name}: ${text}`,
  didYouMean: (word: string) => `Did you mean "${word}"?`,

  // Refusals.
  noSuchAction: (id: string) => `There is no Action "${id}". The inbox lists those that wait.`,
  noSuchRun: (id: string) => `There is no run "${id}".`,
  noSuchLetter: (id: string) => `There is no letter "${id}".`,
  noSuchSkill: (id: string) => `There is no skill "${id}".`,
  skillUnavailable: (id: string, cause: string) => `The skill "${id}" is unavailable. ${cause}`,
  onlyDecider: (person: string) => `Only ${person} can decide this.`,
  onlyOverseer: (person: string) => `Only ${person} or an admin can cancel this run.`,
  onlyReader: (person: string) => `This letter is for ${person}.`,
  alreadyDecided: (decision: Decided, person: string) =>
    `This was already ${decided[decision]} by ${person}.`,
  alreadyWithdrawn: (cause: string) => `This was withdrawn. ${cause}`,
  alreadyEnded: () => "This run has already ended.",
  takesOnly: (allowed: string, given: string) => `This Action takes ${allowed}, not ${given}.`,
  emptyResponse: () => "A response needs some text.",
  longMessage: () => "Keep the message under 10,000 characters.",
  largeInput: () => "The input is over 256 KiB. Put it in a file in the workspace, and name the file.",
  notInBulk: () => "Its arguments are too long for a row, so it has to be approved alone.",

  // Faults in arguments.
  required: () => "This is required.",
  noSuchArgument: () => "The tool has no such argument.",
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
    `Went no further, because ${person} rejected a call. ${reason}`.trim(),
  callFailed: (tool: string, cause: string) => `${tool} failed: ${cause}`,
  toolGone: (tool: string) => `The tool ${tool} is no longer offered.`,
  modelFailed: (model: string, cause: string) => `The model ${model} failed: ${cause}`,
  checkModelName: () => "Check the model's name.",
  checkModelKey: () => "Check the key in .env.",
  emptyAnswer: () => "The model's answer was empty.",
  answerTooLong: () => "The model's answer was cut off at its token limit.",
  answerFiltered: () => "The model's answer was cut off by the provider's filter.",
  tooManyCalls: (most: number) => `The model made more than ${most} calls in one turn.`,
  tooManySteps: (most: number) => `The model had not finished after ${most} steps (limits.steps).`,
  outOfTime: (ms: number) => `It had not finished after ${formatDuration(ms)} of work (limits.runTime).`,
  ownError: (cause: string) => `Intray met an error: ${cause}`,
  gaveUp: (cause: string, tries: number) => `${cause} (tried ${tries} times)`,
  cancelledBy: (person: string) => `Cancelled by ${person}.`,
  stoppedBy: (person: string) => `Stopped by ${person} after a call was cut off.`,
  replacedByNewer: () => "A newer run of the schedule replaced it.",
  runEnded: () => "The run has ended.",

  // What cut a call off.
  serviceStopped: () => "Intray stopped while the call was under way.",
  serverStopped: () => "The server stopped before it answered.",
  noAnswerWithin: (ms: number) => `No answer came within ${formatDuration(ms)}.`,
  answerTooLarge: () => "The server sent an answer of over 10 MiB.",
  answerLost: (cause: string) => `Its answer was lost: ${cause}`,

  // Notices.
  wasNotRunning: () => "Intray was not running at the time.",
  lastRunOpen: () => "Its last run was still running or waiting.",
  lastRunWithdrawn: () => "Its last run had not finished, and was withdrawn.",
  handedOver: () => "No longer listed under people, so what waited for them came to you.",
  cancelledTheirRun: (person: string, run: string) => `${person} cancelled run ${run}.`,
  approvalHeldUp: (run: string, cause: string) =>
    `An approved call was held up, to be made when it can be unless run ${run} is cancelled. ${cause}`,
  undelivered: (cause: string) => `Messages were not getting through: ${cause}`,
  notInForce: (cause: string) => `It is not in force, because of an error. ${cause}`,
};

export const en = {
  locale: "en" as "en" | "zh",
  phrases,
  listSeparator: ", ",
  decided: (decision: Decided) => capital(decided[decision]),
  callState,
  buttons: {
    approve: "Approve",
    edit: "Edit",
    reject: "Reject",
    respond: "Respond",
    happened: "It happened",
    rerun: "Run it again",
    stop: "Stop",
    show: "Show",
    showInFull: "Show in full",
    approveTicked: "Approve ticked",
    showWaiting: "Show what waits",
    open: "Open",
    markRead: "Mark read",
    markAllRead: "Mark all read",
    showUnread: "Show unread",
    older: "Older",
    back: "Back",
    next: "Next",
    cancel: "Cancel",
    runSkill: "Run a skill",
    run: "Run",
    sendDigest: "Send the digest now",
    approveEdited: "Approve as edited",
  },
  why: {
    skill: "the skill sets this tool's risk",
    "no-effect": "the tool only reads",
    contained: "the tool changes something, but destroys nothing and reaches nobody outside",
    destructive: "the tool can overwrite or delete",
    outward: "the tool reaches the outside world",
    unannotated: "the tool does not say that it is safe",
  },
  risk: { low: "low risk", medium: "medium risk", high: "high risk" },
  origin: {
    chat: "a command in chat",
    page: "a command on the local page",
    api: "the API or CLI",
    schedule: (name: string) => `the schedule ${name}`,
    short: { chat: "via chat", page: "via page", api: "via API", schedule: "schedule" },
    late: (ms: number) => `${formatDuration(ms)} late`,
  },
  action: {
    approve: (skill: string, tool: string) => `${skill}: approve ${tool}?`,
    didItHappen: (skill: string, tool: string) => `${skill}: did ${tool} happen?`,
    asks: (risk: string, why: string) => `${capital(risk)}. It asks because ${why}.`,
    toolAsks: (tool: string, why: string) => `${tool} asks because ${why}.`,
    cutOff:
      "This call was cut off, and may or may not have taken effect. Intray will not repeat it by itself: check, then answer.",
    outcomeUnknown: "outcome unknown",
    context: (server: string, owner: string, origin: string) =>
      `Server ${server} · for ${owner} · started by ${origin}`,
    withdrawn: (cause: string) => `Withdrawn. ${cause}`,
    decidedBy: (decision: Decided, person: string, message: string) =>
      `${capital(decided[decision])} by ${person}${message ? `: ${message}` : "."}`,
    callIs: (state: CallState) =>
      `The call ${state === "cleared" || state === "started" ? "is" : "was"} ${callState[state]}.`,
    callFailed: (cause: string) => `The call failed: ${cause}`,
    callHeldUp: (cause: string) => `The call will be made as soon as it can be. ${cause}`,
    noArguments: "No arguments.",
    cutValue: (name: string, shown: number, all: number) =>
      `${name} (cut: ${figure(shown)} of ${count(all, "character")})`,
    cutArguments: (amount: number) => `Cut: ${count(amount, "more argument")}.`,
    page: (page: number, pages: number) => `Page ${page} of ${pages}`,
  },
  list: {
    waiting: (amount: number) => (amount > 0 ? `${count(amount, "Action")} waiting` : "No Action is waiting"),
    moreWaiting: (amount: number) => `${figure(amount)} more waiting.`,
    allDecided: "All decided",
    sinceThen: "Since then",
    unread: "Unread",
    unreadLetters: (amount: number) => count(amount, "unread letter"),
    nothingUnread: "There is nothing unread.",
  },
  letter: {
    acknowledged: {
      open: "has started",
      silent: "had nothing to report",
      done: "has finished",
      failed: "has failed",
      cancelled: "was cancelled",
    },
    ending: { failed: "failed", cancelled: "was cancelled" },
    willAnswer: (run: string) => `Run ${run} will answer here.`,
    run: (run: string, origin: string) => `Run ${run}, started by ${origin}.`,
    evidence: "Evidence",
    noCalls: "No tool was called.",
    nothingLeft: "Nothing is left to decide.",
    left: (person: string, tool: string) => `Left for ${person} to decide: did ${tool} happen?`,
    cut: "Cut: this is only part of the letter.",
    read: (amount: number) => `read${times(amount) || " once"}`,
    unasked: "made without asking",
    onWordOf: (state: CallState, person: string) => `${callState[state]} by ${person}`,
    withLeave: (state: CallState, decision: Decided, person: string) =>
      `${callState[state]}, ${decided[decision]} by ${person}`,
  },
  digest: {
    dayFormat: "cccc d LLLL",
    title: (day: string) => `Digest for ${day}`,
    summary: (tally: string) => `Digest: ${tally}`,
    headings: {
      waiting: "Waiting for you",
      problems: "Problems",
      letters: "Letters",
      changes: "Changes made without asking",
    },
    problems: (amount: number) => count(amount, "problem"),
    letters: (amount: number) => count(amount, "letter"),
    changes: (amount: number) => `${count(amount, "change")} made without asking`,
    trouble: {
      failed: " failed",
      skipped: " was skipped",
      missed: " was missed",
      replaced: " replaced a run",
      unavailable: " could not start",
      service: "",
      change: "",
    },
    repeatedly: (what: string, amount: number, cause: string) => `${what}${times(amount)}: ${cause}`,
    called: (skill: string, tool: string, amount: number) =>
      `${skill} called ${tool}${times(amount) || " once"}`,
    newest: (shown: number, all: number) => `newest ${shown} of ${figure(all)}`,
    andOthers: (amount: number) => ` and ${amount} more`,
    more: (amount: number) => `And ${figure(amount)} more.`,
    moreLetters: (amount: number) => `And ${count(amount, "more letter")}.`,
    allRead: "All read.",
  },
  form: {
    reject: { label: "Reason", hint: "The agent is told, and may propose something else." },
    respond: { label: "Your answer", hint: "The call is not made. The agent gets this as its result." },
    skill: "Skill",
    input: "Input",
    arguments: "Arguments",
    part: (name: string, part: number, parts: number) => `${name} (${part} of ${parts})`,
    inParts: "Too long for one field. The parts are joined again exactly.",
    tooLong: "Too long to edit here, so it stays as it is. The local page can edit it.",
    secret: "It holds a secret, so it stays as it is.",
    nothingToEdit: "Nothing in this call can be edited here. Try the local page, or intray edit.",
    chooseOne: "Choose one of the options.",
    enterNumber: "Enter a number, such as 60 or 12.5.",
    hugeNumber: "This number is too large to keep exactly.",
    badJson: (cause: string) => `This is not valid JSON. ${cause}.`,
    curlyJson: "This is not valid JSON. Replace the curly quotes with straight ones.",
  },
  commands: {
    title: "Commands",
    lead: "Write these straight to me, or in Slack after /intray.",
    list: [
      ["<skill> [input]", "starts a skill; so does run <skill> [input]"],
      ["inbox", "shows what waits for you"],
      ["digest", "sends the digest now"],
      ["approve <id>", "approves an Action"],
      ["reject <id> [reason]", "rejects one"],
      ["cancel <id>", "stops a run"],
      ["skills", "lists the skills"],
    ],
    skills: "Skills",
    unavailable: (cause: string) => `Unavailable. ${cause}`,
    moreSkills: (amount: number) => `And ${count(amount, "more skill")}, listed by intray check.`,
    noSkillReady: "No skill is ready. The command skills says why.",
    started: (skill: string, run: string) => `Started ${skill}, as run ${run}.`,
    decided: (decision: Decided, id = "") => `${capital(decided[decision])}${id && ` ${id}`}.`,
    cancelled: (run: string) => `Cancelled run ${run}.`,
    approvedSome: (amount: number) => `Approved ${count(amount, "Action")}.`,
    tickFirst: "Tick the rows that you want to approve first.",
    markedRead: (amount: number) => `Marked ${count(amount, "letter")} read.`,
    listSent: "The list is in your messages from Intray.",
    digestSent: "The digest is in your messages from Intray.",
    noDigest: "There is nothing to report, so there is no digest.",
    reserved: (word: string) => `"${word}" is not available in this version of Intray.`,
    needsId: (word: string) => `Say which one: ${word} <id>. Each card shows its id.`,
    onlyId: (word: string) => `Nothing was done: ${word} takes one id, and nothing after it.`,
    nothingAfter: (word: string) =>
      `Nothing was done: ${word} takes nothing after it. To start a skill, write run <skill> [input].`,
    textOnly: "I can read only text.",
    unknownButton: "This button is not one that this version of Intray knows.",
    ownError: "Intray met an error, and its log has the cause. Look in the inbox before you try again.",
    stranger: (entry: string) =>
      `Intray does not know you yet. Whoever runs it can add you under people in intray.yaml, with ${entry}`,
  },
  /** What an adapter adds by itself, where its platform needs a word and the card has none. */
  adapter: {
    appName: "Intray",
    blankLabel: "(blank)",
    yes: "Yes",
    no: "No",
    cancel: "Cancel",
    cancelled: "Cancelled.",
    optional: "optional",
    list: "One item a line.",
    json: "JSON.",
    oneOf: "One of:",
    invalid: "This was not accepted.",
    couldNotOpen: "That could not be opened. Please try again.",
    stillWorking: "Still working on it. The card will be updated.",
    sentToYou: "Sent to your messages from Intray.",
    slashCommands: {
      inbox: "Show what waits for you",
      digest: "Send the digest now",
      run: "Start a skill",
      skills: "List the skills",
      status: "Show whether all is working",
      help: "List the commands",
    },
    disguised:
      "The platform refused an e-mail address or phone number here, so they are shown with spaces in them. The call has them as written.",
  },
};

export type Words = typeof en;

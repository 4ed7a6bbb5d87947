// Everything that a person reads in chat. Other languages have this object's type.

import { formatDuration } from "../../lib/duration.ts";
import { count, figure } from "../../lib/text.ts";
import { card } from "./card.ts";
import { coding } from "./coding.ts";
import { concierge } from "./concierge.ts";
import { digest } from "./digest.ts";
import { enclosed } from "./enclosed.ts";
import { files } from "./files.ts";
import { form } from "./form.ts";
import { letter } from "./letter.ts";
import { list } from "./list.ts";
import { logins } from "./logins.ts";
import { memory } from "./memory.ts";
import { phrases } from "./phrases.ts";
import { replies } from "./replies.ts";
import { rotas } from "./rotas.ts";
import { schedules } from "./schedules.ts";
import { type CallState, callState, capital, type Decided, decided, risks } from "./terms.ts";
import { trial, versions } from "./trials.ts";
import { valuesWords } from "./values.ts";

/** Why a tool has its level of risk. */
const why = {
  skill: "the skill's author chose this level",
  client: "the client's interruptOn in intray.yaml gives it this level",
  "client-tool": "a client's own tools are high risk unless intray.yaml says otherwise",
  rule: "a rule in intray.yaml gives it this level",
  trust: "trust has lowered it to this level",
  tainted: "the model has read outside content, which trust does not cover",
  question: "the agent needs help",
  code: "it runs code that a model writes, with the service's rights",
  restored: "Intray has been restored from a backup",
  covered: "the approval to start covers it",
  scope: "the run changed files that it does not own",
  "no-effect": "the tool only reads",
  contained: "the tool changes something, but destroys nothing and reaches nobody outside",
  destructive: "the tool can overwrite or delete",
  outward: "the tool reaches the outside world",
  unannotated: "the tool is not marked as read-only",
};

export const en = {
  locale: "en" as "en" | "zh",
  phrases,
  ...replies,
  schedules,
  rotas,
  files,
  enclosed,
  coding,
  concierge,
  card,
  memory,
  logins,
  you: "you",
  language: "English",
  momentFormat: "ccc d LLL, HH:mm",
  platform: { slack: "Slack", feishu: "Feishu" },
  runStatus: {
    parked: "parked",
    expired: "expired",
    queued: "queued",
    running: "running",
    waiting: "waiting",
    done: "done",
    silent: "silent",
    failed: "failed",
    cancelled: "cancelled",
  },
  listSeparator: ", ",
  decided: (decision: Decided) => capital(decided[decision]),
  callState,
  buttons: {
    approve: "Approve",
    edit: "Edit",
    reject: "Reject",
    respond: "Respond",
    happened: "It happened",
    "not-happened": "It did not happen",
    rerun: "Run it again",
    stop: "Stop",
    show: "Show",
    more: "More",
    showInFull: "Show in full",
    approveTicked: "Approve ticked",
    showWaiting: "Show what waits",
    open: "Open",
    take: "I have it",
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
    reply: "Reply",
    send: "Send",
    rejectWith: "Reject with this reason",
    respondWith: "Send as the answer",
    sendAfterwards: "Send when the run ends",
    chooseSkill: "Choose a skill",
    giveToSkill: "Give it to a skill",
    review: "Review",
    admit: "Admit",
    decline: "Decline",
    snooze: "Snooze",
    handTo: "Hand to…",
    handOver: "Hand over",
    choose: "Choose",
    answer: "Write an answer",
    goOn: "Go on",
    notToday: "Not today",
    retry: "Retry",
    retryAll: "Try them all again",
    runAgain: "Run again",
    useful: "Useful",
    notUseful: "Not useful",
    undo: "Undo",
    lower: "Lower",
    change: "Change",
    save: "Save",
    reset: "Reset",
    away: "Away…",
    returned: "I am back",
    approveEdited: "Approve as edited",
  },
  why,
  /** The same, for a call that asks. A level that someone set says nothing by itself. */
  whyAsks: {
    ...why,
    skill: "the skill's author wants a person to approve it",
    rule: "an approval rule in intray.yaml matches it",
    trust: "its risk has been lowered, but not far enough to go without approval",
  },
  risk: risks,
  origin: {
    chat: "a command in chat",
    page: "a command on the local page",
    api: "the API or CLI",
    schedule: (name: string) => `the schedule “${name}”`,
    webhook: (name: string) => `the webhook “${name}”`,
    mail: (name: string) => `the mailbox “${name}”`,
    client: (name: string) => `the client “${name}”`,
    delegate: "another skill",
    seen: (amount: number) => count(amount, "event"),
    short: {
      client: "client",
      webhook: "webhook",
      mail: "mail",
      delegate: "delegated",
      chat: "via chat",
      page: "via page",
      api: "via API",
      schedule: "schedule",
    },
    late: (ms: number) => `${formatDuration(ms)} late`,
  },
  action: {
    needsHelp: (skill: string) => `${skill} needs your help`,
    atCap: (skill: string) => `${skill} has reached a cap`,
    runCap: "The run is parked. Going on allows it as much again.",
    dayCap:
      "Your runs that need a model are parked until midnight. Going on lets through those that are parked now, and you will not be asked again today.",
    capAnswered: (goesOn: boolean, person: string) =>
      goesOn ? `${person} let it go on.` : `${person} said no.`,
    tried: "Tried",
    question: "question",
    urgent: "Urgent",
    overdue: "Overdue",
    input: (events: number) =>
      `What started the run${events > 1 ? ` (the first of ${figure(events)} events)` : ""}`,
    comesToYou: {
      escalation: (person: string) => `It comes to you because ${person} has not decided in time.`,
      deputy: (person: string) => `It comes to you because ${person} is away.`,
      "stand-in": (person: string) => `It comes to you because ${person} cannot be reached.`,
    },
    handedTo: (person: string) => `Handed to ${person}`,
    expired: "Expired: nobody decided in time, so this call was not made.",
    preview: "As it is now (if this changes, you are asked again)",
    cutOff:
      "This call was cut off, and may or may not have taken effect. Intray will not repeat it by itself: check, then answer.",
    context: (server: string, owner: string, origin: string) =>
      `${server ? `Server ${server} · for` : "For"} ${owner} · started by ${origin}`,
    withdrawn: (cause: string) => `Withdrawn. ${cause}`,
    throughApi: (person: string) => `${person} (through the API)`,
    decidedBy: (decision: Decided, person: string, message: string) =>
      `${capital(decided[decision])} by ${person}${message ? `: ${message}` : "."}`,
    callIs: (state: CallState) =>
      `The call ${state === "cleared" || state === "started" ? "is" : "was"} ${callState[state]}.`,
    callFailed: (cause: string) => `The call failed: ${cause}`,
    callHeldUp: (cause: string) => `The call will be made as soon as it can be. ${cause}`,
    askedAgain:
      "Something changed before the call was made, so it was held back, and approval is asked again.",
    cutValue: (name: string, shown: number, all: number) =>
      `${name} (cut: ${figure(shown)} of ${count(all, "character")})`,
    cutArguments: (amount: number) => `Cut: ${count(amount, "more argument")}.`,
    page: (page: number, pages: number) => `Page ${page} of ${pages}`,
  },
  list,
  letter,
  trial,
  versions,
  digest,
  values: valuesWords,
  form,
  /** For a card that has to go as plain text. */
  plain: {
    toPress: (label: string, command: string) => `→ ${label}: write “${command}”`,
    withheld: (ids: string) =>
      `Intray has something for you that this platform refuses to show. Read it on the local page, or with intray inbox. ${ids}`.trim(),
    commands: {
      approve: (id: string) => `approve ${id}`,
      reject: (id: string) => `reject ${id} <reason>`,
      respond: (id: string) => `respond ${id} <answer>`,
      happened: (id: string) => `happened ${id}`,
      "not-happened": (id: string) => `not-happened ${id}`,
      rerun: (id: string) => `rerun ${id}`,
      stop: (id: string) => `stop ${id}`,
      cancel: (id: string) => `cancel ${id}`,
      show: (id: string) => `show ${id}`,
      open: (id: string) => `show ${id}`,
      retry: (id: string) => `retry ${id}`,
      inbox: (): string => "inbox",
      "review-waiting": (): string => "inbox",
      "review-message": (): string => "inbox",
    },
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
    notSavedYet: "Not saved yet. If the card does not change, press again.",
    sentToYou: "Sent to your messages from Intray.",
    slashCommands: {
      inbox: "Show what waits for you",
      digest: "Send the digest now",
      run: "Start a skill",
      skills: "List the skills",
      schedule: "List, add or pause schedules",
      status: "Show whether all is working",
      help: "List the commands",
    },
    formWithheld:
      "The platform refused to send this form, for an e-mail address or phone number in it. The button opens it here.",
    disguised:
      "The platform refused an e-mail address or phone number here, so they are shown with spaces in them. The call has them as written.",
  },
};

export type Words = typeof en;

// What the local page says around the cards.

import { formatDuration } from "../../lib/duration.ts";
import { count, figure } from "../../lib/text.ts";
import { oversight } from "./oversight.ts";
import { peoplePage } from "./people-page.ts";
import { replayReport } from "./replay.ts";

export const page = {
  languageTag: "en",
  formats: { day: "d LLL", minute: "d LLL, HH:mm", second: "d LLL HH:mm:ss" },
  oversight,
  people: peoplePage,
  replay: replayReport,
  tabs: {
    action: "Action",
    unread: "Unread",
    all: "All",
    digest: "Digest",
    skills: "Skills",
    guidance: "Guidance",
    schedules: "Schedules",
    oncall: "On call",
    stats: "Stats",
    replay: "Replay",
    people: "People",
    audit: "Audit",
    status: "Status",
    settings: "Settings",
  },
  frame: {
    problems: (amount: number) => count(amount, "problem"),
    signOut: "Sign out",
    close: "Close",
    back: "Go back",
    sorry: "Sorry",
    noSuchPage: "There is no such page.",
    notAnswering:
      "Intray is not answering, so this page may be out of date. It goes on by itself when Intray is back.",
    notSignedIn:
      "You are not signed in. Open the link that Intray printed when it started, or get a new one with: intray link",
    badLink: "This link is incomplete, withdrawn, or more than a day old. Get a new one with: intray link",
    otherOrigin: "This request did not come from Intray's own page. Behind a proxy, pass the Host header on.",
    othersRun: (owner: string) => `This run is for ${owner}.`,
  },
  form: {
    cancel: "Cancel",
    choose: "Choose…",
    optional: "optional",
    list: "one item a line",
    json: "JSON",
    separator: ", ",
    faults: (amount: number) => `Nothing was done. ${count(amount, "field")} to correct:`,
    fault: (label: string, error: string) => `${label}: ${error}`,
    notSent: "This was not sent",
    draft: "What you wrote is here, to copy.",
  },
  actions: {
    none: "Nothing is waiting for you.",
    more: (amount: number) => `${figure(amount)} more waiting`,
    seeRun: "See the whole run",
  },
  runs: {
    noneUnread: "Nothing is unread.",
    none: "Nothing has run yet.",
    noMatch: "No run matches.",
    search: "Search",
    searchRuns: "Search runs",
    forOwner: (owner: string) => `for ${owner}`,
    followUp: "follow-up",
    cancel: "Cancel run",
    yourReply: "Your reply",
    seeTimeline: "Its timeline",
  },
  digest: {
    comesAt: (time: string, zone: string) =>
      `It comes at ${time} (${zone}), on days with something to report.`,
    sendNow: "Send it now",
    none: "No digest yet.",
  },
  skills: {
    input: "Input",
    inputFor: (skill: string) => `Input for ${skill}`,
    filesFor: (skill: string) => `Files for ${skill}`,
    yourOwn: (folder: string) =>
      `Your own go in ${folder}/<id>/SKILL.md, and work as soon as they are saved.`,
  },
  stats: {
    days: (days: number) => `${days} days`,
    headings: [
      "Skill",
      "Runs",
      "Silent",
      "Stepped in",
      "Decisions",
      "Unchanged",
      "Median",
      "p95",
      "Useful",
      "Tokens",
      "Cost",
    ],
    allSkills: "All skills",
    partOf: (part: number, whole: number) => `${part} of ${whole}`,
    duration: (ms: number) => formatDuration(ms),
    silent: "Silent runs",
    steppedIn: "Runs where a person stepped in",
    unchanged: "Proposals accepted unchanged",
    median: "Median time to decide",
    cost: "Cost",
    tokens: "Tokens",
    pings: (person: string) => `Pings a day for ${person}`,
    budget: (amount: string) => `Budget: ${amount}`,
    byDay: (title: string) => `${title}, by day`,
  },
  /** Text between backticks is shown as code. */
  checklist: {
    label: "Getting started",
    title: "Your first minute",
    finished: "That is all of it",
    hide: "Hide",
    next: (env: string) =>
      `Next, stop Intray and run \`intray setup slack\` or \`intray setup feishu\`. Put a model's key in \`${env}\`, and your schedules in \`intray.yaml\` beside it.`,
    run: {
      title: "Run a skill",
      how: "`note` saves a file, and needs no model.",
      sample: "Renew the TLS certificate on Friday",
      button: "Run note",
    },
    approve: {
      title: "Approve its card",
      how: "Writing a file is risky, so nothing has been written yet. Approve the card below, or press Edit to change the text first.",
      wrote: (path: string, isShown: boolean) =>
        `It wrote \`${path}\`${isShown ? ", which now holds:" : "."}`,
    },
    watch: {
      title: "See a watch stay silent",
      how: "`folder-watch` reports what has changed in the workspace.",
      button: "Run folder-watch",
      howAgain: "It left a letter in Unread. Now run it with nothing changed.",
      buttonAgain: "Run it again",
      proof: "Nothing had changed, so that run sent nothing and left no letter.",
    },
    digest: {
      title: "Read the digest",
      how: "Finished work that you have not read comes once a day, in one message.",
    },
  },
  timeline: {
    title: "Timeline",
    started: (run: string, person: string, origin: string) =>
      `Run ${run} started for ${person}, by ${origin}.`,
    input: (length: number) => `Input, ${count(length, "character")}`,
    result: (length: number) => `Result, ${count(length, "character")}`,
    askedApproval: (tool: string, id: string) => `Asked for approval of ${tool} (${id}).`,
    askedIfHappened: "Asked whether it happened.",
    askedQuestion: (id: string) => `Asked a question (${id}).`,
    overdue: (id: string, to: string) => `${id} is overdue.${to && ` It goes to ${to} too.`}`,
    expired: (id: string) => `${id} expired.`,
    snoozed: (person: string, id: string) => `Snoozed by ${person} (${id}).`,
    nudged: (person: string, id: string, to: string) => `${person} nudged ${to} about ${id}.`,
    handed: (person: string, id: string, to: string) => `${person} handed ${id} to ${to}.`,
    parked: (reason: string) => `Parked. ${reason}`,
    notTaken: (to: string) => `Nobody has taken it up.${to && ` It goes to ${to} too.`}`,
    taken: (person: string) => `${person} took it up.`,
    retried: (person: string) =>
      person ? `${person} let it go on.` : "The problem was fixed, so it went on.",
    decided: (decision: string, person: string, inBulk: boolean, id: string) =>
      `${decision} by ${person}${inBulk ? ", with others" : ""} (${id}).`,
    refused: (person: string, id: string, reason: string) =>
      `${person} tried to decide ${id}, and was refused. ${reason}`,
    withdrewBy: (person: string, id: string) => `${person} withdrew ${id}.`,
    withdrew: (id: string) => `Withdrew ${id}.`,
    called: "Called",
    asEdited: ", as edited:",
    cutOff: (cause: string) => `The call was cut off, so it may or may not have happened. ${cause}`,
    answered: "The call succeeded.",
    failed: "The call failed.",
    retrying: (reason: string) => `Waiting to try again. ${reason}`,
    ended: (status: string, reason: string) => `Ended: ${status}. ${reason}`,
    watch: "The watch checks for changes.",
    step: (name: string, isSkipped: boolean) => `Step ${name}${isSkipped ? " is skipped" : ""}.`,
    fault: "The model's answer could not be used.",
    client: "The client asks to make a call.",
    breaker: "The same call has failed three times, so Intray asks for help.",
    worktreeStep: "Intray takes the next step with the worktree.",
    worktreeParks: "Intray parks the run.",
    model: (tokens: number) => `The model answers (${count(tokens, "token")}).`,
    risk: (risk: string, why: string) => `${risk}: ${why}.`,
    notMade: (state: string, result: string) => ` It was ${state}. ${result}`,
  },
};

export type PageWords = typeof page;

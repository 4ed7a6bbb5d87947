// The answers to commands.

import { formatDuration } from "../../lib/duration.ts";
import { count, figure, money } from "../../lib/text.ts";
import { history } from "./history.ts";
import { capital, type Decided, decided } from "./terms.ts";

export const replies = {
  history,
  commands: {
    title: "Commands",
    lead: "Write these straight to me.",
    leadInSlack: "Write these straight to me, or after /intray.",
    list: [
      ["<skill> [input]", "starts a skill; so does run <skill> [input]"],
      [
        "<anything else>",
        "goes to the concierge if there is a model, such as: remind me on Friday to call Ann",
      ],
      ["try <skill> [input]", "shows what a skill would do, and changes nothing"],
      ["inbox", "shows what waits for you"],
      ["digest", "sends the digest now"],
      ["history [words]", "lists past runs, or finds those with these words"],
      ["approve <id>", "approves an Action"],
      ["reject <id> [reason]", "rejects one"],
      ["nudge <id>", "reminds whoever holds up your call"],
      ["withdraw <id>", "takes back one call, and lets its run go on"],
      ["cancel <id>", "stops a run"],
      ["skills", "lists the skills"],
      ["schedule", "lists, adds, pauses and removes schedules"],
      ["oncall [rota]", "shows who is on duty, and lets you take a shift"],
      ["status", "shows whether all is working"],
      ["pause [reason]", "stops every trigger and every change, until resume (admins)"],
      ["stats [skill] [days]", "shows how much supervision the skills need"],
      ["guidance [skill]", "lists and removes what you have told skills to remember"],
      ["trust [skill]", "shows which tools ask, and why"],
      ["login [server]", "lists your own accounts, or signs you in to one; logout <server> signs you out"],
      ["settings", "changes your hours, budget and language, or says that you are away"],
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
    needsId: (word: string) => `Nothing was done: ${word} needs an id, which each card shows.`,
    onlyId: (word: string) => `Nothing was done: ${word} takes one id, and nothing after it.`,
    tooManyIds: (most: number) => `Nothing was done: at most ${most} Actions can be decided at once.`,
    textOnly: "I can read only text, files and pictures.",
    snoozed: (time: string) => `Snoozed until ${time}. It stays in your inbox.`,
    handed: (person: string) => `Handed to ${person}.`,
    ranAgainAlready: (run: string) => `Nothing was started: it has been run again already, as run ${run}.`,
    retriedAll: (started: number, left: number) =>
      `Started again: ${started}.${left > 0 ? ` Left alone: ${left}.` : ""}`,
    moreRuns: (amount: number) => `and ${count(amount, "other")}`,
    retried: (run: string) => `Run ${run} goes on.`,
    unknownButton: "This button is not one that this version of Intray knows.",
    ownError: "Intray met an error, and its log has the cause. Look in the inbox before you try again.",
  },
  offer: {
    title: "What is this for?",
    notDecided: "A reply decides nothing, so it is still waiting. To approve, use the button on its card.",
    whichLetter: "Which letter does this answer?",
    whichSkill: "Which skill should take this? The command help lists what else you can write.",
    sent: (run: string) => `Sent, as run ${run}.`,
  },
  status: {
    healthy: "All is working",
    unhealthy: "Something needs attention",
    connections: "Connections",
    triggers: "Triggers",
    clients: "Clients",
    lastHeard: (time: string) => `was last heard from ${time}.`,
    neverHeard: "has not been heard from yet.",
    up: "is connected.",
    lastRun: (time: string, status: string) => `last ran ${time} (${status}).`,
    spending: "Spent today",
    sharedBudget: "All skills",
    spent: (tokens: number, tokenCap: number | null, cost: number, costCap: number | null) =>
      `${figure(tokens)}${tokenCap ? ` of ${figure(tokenCap)}` : ""} tokens${cost || costCap ? `, costing ${money(cost)}${costCap ? ` of ${money(costCap)}` : ""}` : ""}.`,
    resume: "Resume",
    resumed: "Triggers run again. Runs from before the restore still ask about every effect.",
    neverRan: "has not run yet.",
    nextRun: (time: string) => `Next: ${time}.`,
  },
  /** What Intray asks in the place of a model that is going round in circles. */
  breaker: {
    problem: (tool: string, cause: string) => `${tool} keeps failing: ${cause}`,
    tried: (times: number, args: string) => `The same call, ${times} times: ${args}`,
    options: [
      "Try once more: I have fixed the cause",
      "Go on without it",
      "Give up, and report what happened",
    ],
  },
  trust: {
    title: "Trust",
    none: "No tool asks.",
    ladder: (approvals: number, days: number) =>
      `A tool drops one level for you after ${days} days with at least ${approvals} approvals, and no rejection or edit.`,
    level: (risk: string, why: string) => `${risk}${why && `, because ${why}`}.`,
    earned: (risk: string, from: string) => `${risk}, earned down from ${from}.`,
    byHand: (risk: string, from: string, admin: string) => `${risk}, lowered from ${from} by ${admin}.`,
    whose: (person: string) => `for ${person}`,
    underRule: (args: string) => `where ${args}`,
    progress: (approvals: number, needed: number, days: number, neededDays: number) =>
      `Towards the next level: ${approvals} of ${needed} approvals, ${days} of ${neededDays} days.`,
    atFloor: "It can go no lower, unless the skill gives it a lower floor.",
    undone: (tool: string, skill: string) => `Undone. In ${skill}, ${tool} asks as it did at first.`,
    lowered: (tool: string, skill: string, risk: string) =>
      `Lowered ${tool}. It is now ${risk}, for everyone who uses ${skill}.`,
  },
  settings: {
    title: "Settings",
    digestAt: { label: "Digest time", hint: "Such as 09:00." },
    quiet: { label: "Quiet hours", hint: "Such as 22:00-08:00. Leave it empty for none." },
    pingsPerDay: { label: "Pings a day", hint: "A whole number. Leave it empty for no limit." },
    none: "none",
    unlimited: "no limit",
    yours: "Some of these you set here. Reset goes back to those in intray.yaml.",
    saved: "Saved.",
    awayUntil: {
      label: "Back on",
      hint: "Such as tomorrow, Thursday, 4 June or 2026-06-04 13:00.",
    },
    badDate: "Give a date within the coming year, such as 2026-06-04.",
    deputy: {
      label: "Deputy",
      hint: "They are asked in your place. If you name nobody, it goes to whoever your cards escalate to, or else an admin.",
    },
    away: (time: string, deputy: string | undefined) =>
      `You are away until ${time}, and get no pings or digests. ${deputy ? `${deputy} is asked in your place.` : "Nobody can stand in, so your Actions wait for you."}`,
    returned: "Welcome back.",
  },
  stats: {
    title: (days: number) => `The last ${count(days, "day")}`,
    empty: "Nothing has run in this time.",
    all: "All skills",
    runs: (runs: number, steppedIn: string) =>
      `${count(runs, "run")}; a person had to step in on ${steppedIn}.`,
    decisions: (amount: number, medianMs: number, slowMs: number) =>
      `${count(amount, "decision")}, taking ${formatDuration(medianMs)} (median) and ${formatDuration(slowMs)} (95th percentile).`,
    unchanged: (share: string) => `${share} of proposals accepted unchanged.`,
    letters: (useful: number, rated: number) => `${useful} of ${count(rated, "rated letter")} useful.`,
    pings: (perDay: number, most: number, budget: number | null, urgent: number) =>
      `${perDay.toFixed(1)} pings a day and at most ${most}, ${budget === null ? "with no limit" : `of a budget of ${budget}`}${urgent ? `; and ${count(urgent, "urgent message")}` : ""}.`,
    hasty: (person: string, hasty: number, all: number) =>
      `${person} gave ${hasty} of ${count(all, "approval")} within 5 seconds of the card or of the one before, which is too fast to have read them.`,
  },
  access: {
    howToAsk: "I do not know you yet. To ask for access, write to me: request access <your name>",
    asked:
      "Your request is with an admin, who sees it in their inbox and next digest. I will write if you are admitted.",
    tooMany: "Too many requests are waiting. Ask whoever runs Intray.",
    title: "A request for access",
    asks: (name: string) => `“${name}” asks for access.`,
    theySay: "Who they say they are",
    address: (platform: string) => `${platform} ID`,
    caution:
      "The name is only their word, so check the ID. Once admitted, they can start skills and approve their own runs.",
    name: { label: "Name", hint: "One word, by which cards and intray.yaml will know them." },
    badName: "Use up to 64 letters, digits, - _ or .",
    nameTaken: "Someone has this name, or once had.",
    addTo: (group: string) => `Add to @${group}`,
    moreGroups: (most: number) =>
      `Only the first ${most} groups are shown. Add them to any other in intray.yaml.`,
    admitted: (name: string, groups: string) => `Admitted ${name}${groups && `, in ${groups}`}.`,
    disabled: "Your access to Intray has been turned off. If that is a mistake, ask an admin to enable it.",
    declined: "Declined. They are not told, and cannot ask again for 30 days.",
    welcome: "You have been admitted to Intray. Write these straight to me.",
  },
};

// What is wrong with a part of Intray, and the next step.
import { formatDuration } from "../../lib/duration.ts";
import { count } from "../../lib/text.ts";

const MINUTE_MS = 60_000;

/** To the minute, since a fault is not timed more closely than that. */
export const inMinutes = (ms: number): number => Math.floor(ms / MINUTE_MS) * MINUTE_MS;

const parts = {
  store: "Database",
  pause: "Paused",
  configuration: "Configuration",
  platform: "Chat",
  model: "Model",
  server: "Server",
  tool: "Tool",
  mailbox: "Mailbox",
  webhook: "Webhook",
  delivery: "Messages to",
  budget: "Budget of",
  trigger: "Trigger",
  client: "Client",
};

export type PartKind = keyof typeof parts;

export const healthPhrases = {
  notConfined: (why: string) => `Servers and programs are not confined, and can read Intray's keys: ${why}.`,
  // The status card.
  partNamed: (kind: PartKind, name: string) => `${parts[kind]} ${name}`.trim(),
  unwellSince: (time: string) => `since ${time}`,
  whatToDo: (step: string) => `What to do: ${step}`,
  workingParts: (names: string) => `Working: ${names}.`,
  heldUpByAbove: () => "Held up by the above.",
  notWorking: () => "It is not working as it should.",
  askAnAdmin: () => "Ask an admin, whose status shows the cause.",

  // The digest.
  stillUnwell: (cause: string, lastedMs: number, step: string) =>
    `${cause}${lastedMs < MINUTE_MS ? "" : ` This has lasted ${formatDuration(inMinutes(lastedMs))}.`} What to do: ${step}`,
  storeIsBack: (lastedMs: number, cause: string) =>
    `Nothing could be stored for ${formatDuration(inMinutes(lastedMs) || lastedMs - (lastedMs % 1000))}, so webhooks, commands and clicks were turned away. That is over. Check that senders have sent again. The cause was: ${cause}`,
  storeWasDown: () => "Intray's database could not be written at the time.",
  runsHeld: (amount: number, skill: string) =>
    `${count(amount, "run")} of ${skill} stopped at a fault. Once it is mended, runs that changed nothing go on by themselves.`,
  runsLeftParked: (amount: number, skill: string, run: string) =>
    `${count(amount, "run")} of ${skill} stopped at a fault that is now mended, and cannot safely go on without you. Read ${amount === 1 ? "it" : "the first"} with "show ${run}", then send "retry ${run}" or "cancel ${run}".`,
  noLongerNeeded: () =>
    "By the time its fault was mended, it had been resolved, or another run had taken its place.",

  // Causes.
  diskIsFull: (path: string) => `The disk is full or failing, so nothing can be written to ${path}.`,
  databaseOutOfReach: (name: string, cause: string) => `${name} is out of reach: ${cause}.`,
  storeHangs: () => "It has not answered for five seconds.",
  storeWasDownAtStop: () => "The database could not be written when Intray last stopped.",
  platformDown: (cause: string) => `Buttons and commands there cannot reach Intray. ${cause}.`,
  credentialsRefused: (answer: string) => `Its credentials are refused: “${answer}”.`,
  notGettingThrough: (actions: number, cause: string) =>
    `They are not getting through, with ${count(actions, "Action")} waiting. ${cause}`.trim(),
  runsAtDailyCap: (amount: number) => `${count(amount, "run")} parked at a daily cap.`,
  lastRunsFailed: (amount: number, cause: string) =>
    `Its last ${amount === 1 ? "run" : `${amount} runs`} failed. ${cause}`,

  // Next steps.
  makeRoom: () => "Make room on that disk. Work then goes on by itself.",
  checkDatabase: () => "Check the database, and its disk or connection. Intray keeps trying.",
  readTheLog: () => "Read Intray's log.",
  mendFile: () => "Correct the file and save it. Until then, the last good version is used.",
  checkThenResume: () => "Check what waits in the inbox, and then resume.",
  checkPlatform: () =>
    "Intray keeps trying. If this lasts, check the network and the app's tokens, and decide on the local page meanwhile.",
  renewModelKey: () => "Put a key that works in .env. No restart is needed.",
  checkModelAccount: () => "Check the balance of the account with the provider.",
  checkProvider: () => "Intray keeps trying. If this lasts, check the provider's status and its address.",
  renewToolKey: () => "Renew its token in .env. No restart is needed.",
  checkServer: () => "Intray keeps trying. If this lasts, run: intray check",
  mendServerEntry: () => "Correct or approve its entry in .mcp.json. For details, run: intray check",
  checkMailbox: () =>
    "Intray keeps trying, and the mail waits. If this lasts, check the mail server and the password.",
  deliveryIsRetried: () => "Intray keeps trying. If this lasts, decide on the local page.",
  checkChatId: () =>
    "Intray has stopped trying. Check their chat ID in intray.yaml, or have them write to Intray.",
  raiseDailyCap: () =>
    "Answer the card that asks, or raise limits in intray.yaml. Otherwise they go on at midnight.",
  mendSkill: () => "Mend that, or pause the trigger.",
  seeFailedRun: (run: string) =>
    `Send "show ${run}", mend the cause, and run it again. This clears when a run succeeds.`,
};

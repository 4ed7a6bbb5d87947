import { formatDuration } from "../../lib/duration.ts";
import { count } from "../../lib/text.ts";
import { inMinutes } from "./health.ts";

export const clientsPhrases = {
  noOutcome: (client: string, ms: number) =>
    `${client} took the approval, and did not say within ${formatDuration(ms)} how the call went.`,
  outcomeCameLate: (client: string) => `${client} has now said how the call went.`,
  happenedAfterAll: (client: string, tool: string, person: string, run: string) =>
    `${client} now reports that its call of ${tool} succeeded, though ${person} had answered that it did not happen. Do not repeat it. Send "show ${run}" to see the call.`,
  failedAfterAll: (client: string, tool: string, person: string, run: string) =>
    `${client} now reports that its call of ${tool} failed, though ${person} had answered that it happened. Send "show ${run}" to see the call.`,
  neverClaimed: (client: string, tool: string) =>
    `${client} never came back for its approval of ${tool}, so the call was not made.`,
  withdrawnByClient: (client: string) => `${client} no longer wants to make the call.`,
  clientSaysFailed: (client: string) => `${client} reports a failure.`,
  endedBeforeOutcome: (client: string) => `The run was ended before ${client} said how the call went.`,
  clientIsNoSkill: (client: string) =>
    `${client} is a client: it runs outside Intray, which cannot start it, repeat its work or send it a message.`,
  guidanceNeedsSkill: (client: string) =>
    `${client} is a client, whose instructions are its own, so Intray keeps none for it.`,
  tooMuchIsUrgent: (amount: number) =>
    `${amount} of its urgent requests had not been taken up, so what it sent next was treated as not urgent.`,

  // On cards.
  upToClient: (client: string) => `It is now up to ${client} to make the call.`,
  clientGaveNoOutcome: (client: string) => `${client} has not said how the call went.`,
  clientMayHaveCalled: (client: string) =>
    `${client} may or may not have made this call. The approval cannot be used again: check, then answer.`,
  unreported: () => "its outcome was not reported",
  unreportedBut: (person: string, happened: number) =>
    `its outcome was not reported, and ${person} confirmed that it ${happened ? "happened" : "did not happen"}`,

  // What is wrong with a client.
  clientIsQuiet: (client: string, time: string, expectedMs: number) =>
    `${client} has gone quiet. It was last heard from on ${time}, and is expected at least every ${formatDuration(expectedMs)}.`,
  clientNeverHeard: (client: string, time: string, expectedMs: number) =>
    `${client} has not been heard from since it was added on ${time}, and is expected at least every ${formatDuration(expectedMs)}.`,
  downMeanwhile: (ms: number) =>
    `Intray itself was down for at least ${formatDuration(inMinutes(ms))} of that time, so it may have tried.`,
  requestRefused: (cause: string, nextStep: string) => `A request was refused. ${cause} ${nextStep}`,
  requestsRefused: (amount: number, cause: string) =>
    `${count(amount, "request")} ${amount === 1 ? "was" : "were"} refused, and none has got in since. ${cause}`,
  formerClientToken: () => "The client still uses its token from before that was changed.",
  clientHasOperatorToken: (client: string) => `${client} has the operator's token, which can decide Actions.`,
  clientNamedAsSkill: (client: string) =>
    `A skill is also called ${client}, and rules could not tell the two apart.`,
  clientTooFrequent: (client: string, perMinute: number) =>
    `${client} may send ${count(perMinute, "request")} a minute (perMinute).`,
  tooManyAsksWait: (client: string, amount: number) => `${client} has ${amount} calls waiting for a person.`,
  requestTooLarge: () => "It was too large.",

  // The next step.
  checkClient: () => "Check that it still runs, and can reach Intray. This clears with its next word.",
  giveClientToken: () => "Give it the token that intray.yaml now has for it.",
  changeClientToken: () => "Give it a token of its own.",
  renameClient: () => "Rename the client in intray.yaml.",
  raiseClientRate: () => "Have it slow down, or raise its perMinute in intray.yaml.",
  decideOrWithdrawAsks: () => "Decide them, or have the client withdraw some.",
  haveClientSendLess: () => "Have the client send less at once.",
  seeClientsFailure: (run: string) =>
    `Send "show ${run}", and mend the cause where the client runs. This clears when its work next succeeds.`,
};

// What is said about events that are refused or dropped as they arrive.
import { figure } from "../../lib/text.ts";

export const doorPhrases = {
  deliveryRefused: (cause: string, nextStep: string) =>
    `A delivery was refused, and started nothing. ${cause} ${nextStep}`,
  deliveriesRefused: (amount: number, cause: string) =>
    `${amount > 1 ? `${figure(amount)} deliveries were` : "A delivery was"} refused, and none has got in since. ${cause}`,

  // Why a delivery was refused.
  formerSecret: () => "Its sender still uses the secret from before it was changed.",
  usualSenderWrongSecret: () =>
    "It seems to come from the usual sender, but its secret or signature is wrong.",
  strangerWrongSecret: () => "It lacked the right secret, and came from no known sender.",
  bodyTooLarge: (size: string) => `The body is over ${size}.`,
  bodyNotJson: () => "The body is not valid JSON.",
  bodyTooDeep: (levels: number) => `The body nests more than ${levels} levels deep.`,
  bodyCompressed: () => "Send the body uncompressed.",
  bodyMultipart: () => "Send JSON, a URL-encoded form or text, not multipart.",
  unknownCharset: (charset: string) => `The charset ${charset} is not known. Send UTF-8.`,
  tooFrequent: (perMinute: number) =>
    `This trigger takes ${figure(perMinute)} deliveries a minute (webhook.perMinute).`,
  tooManyEvents: (events: number, most: number) =>
    `It has ${figure(events)} events, and the limit is ${figure(most)} events in one delivery.`,
  tooManyRuns: (runs: number, most: number) =>
    `It could start ${figure(runs)} runs, and the limit is ${figure(most)} events that each start a run of their own.`,
  templateFailed: (error: string) => `The trigger's each, if or resolves failed on it: ${error}.`,
  noSuchWebhook: (name: string) => `There is no webhook "${name}" in intray.yaml.`,
  notPosted: (method: string) => `It was sent with ${method}, and a webhook takes only POST.`,
  intakeFailed: () => "Intray met an error, and its log has the cause.",

  // What to do about it.
  giveSenderSecret: () => "Give the sender the trigger's webhook.secret.",
  ifYoursGiveSecret: () => "If the sender is yours, give it the trigger's webhook.secret.",
  sendLessAtOnce: () => "See at the sender what it was about, and have it send less at once.",
  groupTheEvents: () =>
    "See at the sender what it was about, and give the trigger a group that gathers more of them.",
  escapeTheJson: () =>
    "Have the sender escape line breaks and quotes inside strings, or send the body as text/plain.",
  raisePerMinute: () => "Raise webhook.perMinute in intray.yaml, or have the sender slow down.",
  mendTheTemplate: () => "Correct that expression in intray.yaml.",
  mendTheSender: () => "Correct the sender's settings, and send it again.",
  pointSenderAt: (trigger: string) => `Point the sender at /hooks/${trigger}.`,
  stopOrPointSender: () => "Stop the sender, or point it at a webhook that exists.",
  sendAgainLater: () => "Once that is mended, send it again unless the sender retries by itself.",

  mailAutomated: (days: number) =>
    `Mail from an allowed sender came through a group address, a list or a program, so it started nothing. Set automated: true under the trigger's mail to take such mail in, including that of the last ${days} days.`,
  mailRewritten: (days: number) =>
    `Mail from an allowed sender came through a group that put its own address in From, so it started nothing. Under the trigger's mail, add the group's address to from and set automated: true. That lets in all of the group's mail, and takes in these messages from the last ${days} days.`,

  // What a trigger leaves out on purpose.
  leftOut: (trigger: string, amount: number, what: string) =>
    `${trigger} left out ${figure(amount)}: ${what}`,
  triggerRemovedMidDelivery: (count: number) =>
    `This trigger was removed while a delivery was being taken in. Events that started no run: ${count}.`,
  deliveryStuck: (cause: string) =>
    `A delivery could not be taken in, and later ones to this trigger wait behind it. Intray keeps trying. The error: ${cause}`,
  deliveryOverdue: () =>
    "A delivery was accepted, but its events have not started their runs yet. Later ones to this trigger wait behind it.",
  leftOutByIf: () => "events that its if does not match",
  leftOutStrangers: () => "mail from senders who are not in its from",
  leftOutBounces: () => "bounces",
  leftOutAutoReplies: () => "automatic replies",
  leftOutBulk: () => "bulk and automated mail",
  leftOutOwn: () => "Intray's own mail",
};

// What is said of what people enclose in chat, and of messages that they edit or delete.
import { count, figure } from "../../lib/text.ts";

export const enclosedPhrases = {
  enclosedCut: (most: number) =>
    `Only ${figure(most)} characters of what came with the message were passed on.`,
  threadCut: (left: number) =>
    `The thread is long, so ${count(left, "earlier message")} in it ${left === 1 ? "was" : "were"} left out.`,
  threadTooLong: (most: number) =>
    `The thread is long, and nothing after its first ${figure(most)} messages was read.`,
  enclosedNeedsScope: (scopes: string) =>
    `The messages that this refers to could not be read. An admin can add ${scopes} to the app. Until then, paste the text.`,
  enclosedKeptPrivate: () => "The messages around it are in a private chat, and were not passed on.",
  enclosedGone: () => "The messages that this refers to are gone, or hidden from Intray.",
  enclosedNotFetched: (cause: string) => `The messages that this refers to could not be fetched: ${cause}`,
};

export const enclosed = {
  label: "Enclosed",
  kinds: {
    forwarded: "Forwarded",
    quoted: "Quoted",
    thread: "In the thread",
    table: "Table",
    attachment: "Card or preview",
  },
  more: (amount: number) => `and ${amount} more`,
  wasEdited: (person: string, text: string) =>
    `${person} has edited the request to “${text}”. This was proposed for what it said before.`,
  wasDeleted: "The message that asked for this has been deleted.",
  editStartsNothing: "An edit changes nothing that was done, and starts nothing. Send a new message instead.",
  editCameTooLate: (run: string) =>
    `Run ${run} goes on with what you first wrote. To change that, send cancel ${run}, and then a new message.`,
  notPaused: "Intray as a whole was not paused. To stop everything, send pause by itself.",
};

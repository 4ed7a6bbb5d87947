import { count, figure } from "../../lib/text.ts";
import { labelled } from "./terms.ts";

export const list = {
  waiting: (amount: number) => (amount > 0 ? `${count(amount, "Action")} waiting` : "No Action is waiting"),
  firstExpires: (time: string, amount: number) => `${amount > 1 ? "The earliest" : "It"} expires ${time}.`,
  moreWaiting: (amount: number) => `${figure(amount)} more waiting.`,
  summary: (waiting: string, what: string[], others: number) =>
    labelled(waiting, [...what, ...(others > 0 ? [`${figure(others)} more`] : [])].join("; ")),
  several: (amount: number, what: string, total: string) =>
    `${figure(amount)} × ${what}${total && ` (${total} in all)`}`,
  replies: (amount: number) => `${figure(amount)} replies`,
  mails: (amount: number) => `${figure(amount)} mails`,
  value: (label: string, text: string) => `${label}: ${text}`,
  shared: (facts: string) => `All: ${facts}`,
  total: (label: string, rows: number, total: string) => `Total ${label} of these ${rows}: ${total}`,
  outcome: (rows: string, words: string) => `Row ${rows}: ${words}`,
  outcomes: (rows: string, words: string) => `Rows ${rows}: ${words}`,
  readInReview: "To approve a row with no box, read it whole in Review.",
  review: "Review",
  reviewEach: "Review one by one",
  tickAll: "Tick all",
  rejectTicked: "Reject ticked",
  rejectRest: "Reject the rest",
  rejectThese: "Reject these",
  tickFirst: "Tick the rows that you want to reject first.",
  ticked: (amount: number) => `${figure(amount)} ticked`,
  noneForYou: "Nothing here is waiting for you.",
  noneLeft: "None of those is left to decide.",
  rejectSeveral: (amount: number) => `Reject ${count(amount, "Action")}`,
  rejectedSome: (amount: number) => `Rejected ${count(amount, "Action")}.`,
  step: (number: number, total: number) => `${figure(number)} of ${figure(total)}`,
  afterStep: (number: number, outcome: string) => `No. ${figure(number)}: ${outcome}`,
  skip: "Skip",
  leave: "Back to the list",
  reviewed: (outcome: string, left: number) =>
    `${outcome} ${left > 0 ? `${count(left, "Action")} still waiting.` : "That was the last one."}`.trim(),
  allDecided: "All decided",
  sinceThen: "Since then",
  unread: "Unread",
  unreadLetters: (amount: number) => count(amount, "unread letter"),
  nothingUnread: "There is nothing unread.",
};

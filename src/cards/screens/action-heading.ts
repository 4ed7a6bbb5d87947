// What an Action is called, on its card, in its row and on its forms.

import type { ActionView, CallActionView } from "../../inbox/views.ts";
import type { JsonObject } from "../../lib/json.ts";
import { fromJson, sayStored } from "../../store/tables/index.ts";
import { parseRef } from "../../tools/tool.ts";
import type { Words } from "../../words/phrase.ts";
import { callHeading, toolTitle } from "../layout/heading.ts";
import { visible } from "../layout/values.ts";
import { brief, skillTitle } from "../layout/wording.ts";
import { questionIn } from "./question.ts";

/** `among` are the Actions that are listed with it. */
export function headingOf(action: ActionView, words: Words, among: ActionView[] = []): string {
  if (action.kind === "cap") return words.action.atCap(skillTitle(action, words));
  if (action.kind === "login")
    return words.phrases.loginNeededBy(skillTitle(action, words), serverOf(action));
  if (action.kind === "question") return words.action.needsHelp(skillTitle(action, words));
  const { tool, naming } = action;
  const neighbours = among.filter((other) => other.tool === tool && other.id !== action.id).map(shownArgs);
  return callHeading(
    { tool, args: shownArgs(action), naming: naming ? fromJson(naming) : undefined },
    words,
    neighbours,
  );
}

/** Several calls that a template words go by the first, since their tool's own name says too little. Empty without one. */
export function firstOfSeveral(first: ActionView, amount: number, words: Words): string {
  const isWorded = first.naming && fromJson(first.naming).titles[words.locale];
  return isWorded ? brief(headingOf(first, words), 70) + words.digest.andOthers(amount - 1) : "";
}

export function toolTitleOf({ tool, naming }: CallActionView, words: Words): string {
  return visible(toolTitle({ tool, naming: naming ? fromJson(naming) : undefined }, words));
}

/** The server that it asks for a login to, or that its call goes to. */
export function serverOf({ kind, args, tool }: ActionView): string {
  return kind === "login" ? String(fromJson(args).server) : parseRef(tool ?? "").server;
}

/** Whose account its call is made with. Empty if its server is shared. */
export function accountLine(action: ActionView, words: Words): string {
  return action.account ? words.phrases.withAccountOf(action.owner, serverOf(action)) : "";
}

/** As it was approved, if it was edited. */
export function shownArgs(action: ActionView): JsonObject {
  return fromJson(action.decision === "edit" ? (action.editedArgs ?? action.args) : action.args);
}

/** The agent's reason for a call, its question, or Intray's account of what went wrong. */
export function reasonOf(action: ActionView, words?: Words): string {
  switch (action.kind) {
    case "approval":
      return action.reason;
    case "question":
      return questionIn(action)?.problem ?? "";
    case "unknown":
    case "cap":
    case "login":
      return sayStored(action.cause, words);
  }
}

export function marksOf({ urgent, level, handedTo }: ActionView, words: Words): string[] {
  return [
    urgent ? words.action.urgent : "",
    level > 0 ? words.action.overdue : "",
    handedTo ? words.action.handedTo(handedTo) : "",
  ].filter(Boolean);
}

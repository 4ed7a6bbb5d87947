// The buttons by which an Action is decided or put off.

import { openDecisions } from "../../inbox/actions.ts";
import type { ActionView } from "../../inbox/views.ts";
import type { DecisionType } from "../../store/tables/index.ts";
import type { Words } from "../../words/phrase.ts";
import { button, loginButton } from "../layout/intent.ts";
import type { Button } from "../seam/card.ts";
import { serverOf } from "./action-heading.ts";

const STYLES: Partial<Record<DecisionType, Button["style"]>> = {
  approve: "primary",
  reject: "danger",
  stop: "danger",
};

export function decisionButtons(action: ActionView, words: Words): Button[] {
  if (action.status !== "waiting") return [];
  if (action.kind === "login")
    return [
      loginButton(words.logins.signIn, serverOf(action)),
      button(words.phrases.cancelWaitingRuns(), "stop", action.id),
    ];
  const { buttons } = words;
  const labels: Record<DecisionType, string> = {
    ...buttons,
    ...(action.kind === "question" && { respond: buttons.answer }),
    ...(action.kind === "cap" && {
      approve: buttons.goOn,
      reject: action.cap === "daily-cap" ? buttons.notToday : buttons.stop,
    }),
  };
  return openDecisions(action, action.runEndedAt !== null).map((type) =>
    button(labels[type], type, action.id, STYLES[type]),
  );
}

/** The decision buttons, followed by Snooze and Hand to where they apply. */
export function actionButtons(action: ActionView, words: Words): Button[] {
  if (action.status !== "waiting") return [];
  return [
    ...decisionButtons(action, words),
    ...(action.urgent ? [] : [button(words.buttons.snooze, "snooze", action.id)]),
    ...(action.handable ? [button(words.buttons.handTo, "hand", action.id)] : []),
  ];
}

import type { ActionView } from "../inbox/views.ts";
import type { Words } from "../words/phrase.ts";
import type { Block, Form } from "./card.ts";
import { button } from "./intent.ts";
import { toolName } from "./wording.ts";

export const MESSAGE_FIELD = "f0";

/** Asks for the reason of a rejection, or the text of a response. */
export function messageForm(action: ActionView, decision: "reject" | "respond", words: Words): Form {
  const title = words.buttons[decision];
  const required = decision === "respond";
  return {
    title,
    intro: formIntro(action),
    fields: [
      { ...words.form[decision], id: MESSAGE_FIELD, kind: "text", required, value: "", multiline: true },
    ],
    submit: button(title, decision, action.id, decision === "reject" ? "danger" : "primary"),
  };
}

export function formIntro({ skill, tool }: Pick<ActionView, "skill" | "tool">): Block[] {
  return [{ kind: "text", spans: [{ text: `${skill}: ${toolName(tool)}`, bold: true }] }];
}

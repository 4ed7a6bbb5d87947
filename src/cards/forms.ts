import type { ActionView } from "../inbox/views.ts";
import { type Locale, WORDS, type Words } from "../words/phrase.ts";
import type { Block, Field, Form } from "./card.ts";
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

export function followUpForm(skill: string, threadId: string, words: Words): Form {
  return {
    title: words.buttons.reply,
    intro: [{ kind: "text", spans: [{ text: skill, bold: true }] }],
    fields: [
      { ...words.form.followUp, id: MESSAGE_FIELD, kind: "text", required: true, value: "", multiline: true },
    ],
    submit: button(words.buttons.send, "continue", threadId, "primary"),
  };
}

export function localeField(id: string, value: Locale, words: Words): Field {
  const options = Object.values(WORDS).map(({ locale, language }) => ({ value: locale, label: language }));
  return { id, kind: "choice", label: words.form.language, required: true, value, options };
}

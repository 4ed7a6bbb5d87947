// The *Remember this* box, which a run's owner finds on the forms that reject and edit.

import { GUIDANCE_LIMITS } from "../../runs/guidance.ts";
import type { Words } from "../../words/phrase.ts";
import type { Field, Form } from "../seam/card.ts";
import { MESSAGE_FIELD } from "./forms.ts";
import { MAX_FIELDS } from "./nested-fields.ts";

export const REMEMBER_FIELD = "f1";

/** A form with no message of its own is given one. Its arguments come first, so a full form goes without. */
export function withRememberBox(form: Form, skills: string, { phrases }: Words): Form {
  const note: Field = {
    id: MESSAGE_FIELD,
    kind: "text",
    label: phrases.editNote(),
    hint: phrases.editNoteHint(),
    required: false,
    value: "",
    multiline: true,
  };
  const box: Field = {
    id: REMEMBER_FIELD,
    kind: "switch",
    label: phrases.rememberThis(),
    hint: phrases.rememberHint(skills, GUIDANCE_LIMITS.characters),
    required: false,
    value: false,
  };
  const hasMessage = form.fields.some(({ id }) => id === MESSAGE_FIELD);
  const fields = [...form.fields, ...(hasMessage ? [] : [note]), box];
  return fields.length <= MAX_FIELDS ? { ...form, fields } : form;
}

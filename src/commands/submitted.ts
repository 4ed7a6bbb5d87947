// What a form does.
import type { Reply } from "../cards/adapter.ts";
import type { FormValues } from "../cards/card.ts";
import { MESSAGE_FIELD } from "../cards/forms.ts";
import type { Intent } from "../cards/intent.ts";
import { PICKER_FIELDS } from "../cards/skills.ts";
import { capitalised } from "../cards/wording.ts";
import { decide, PAST_TENSE } from "../inbox/decisions.ts";
import { Refusal } from "../lib/errors.ts";
import { runSkill } from "./operations.ts";
import { editFormFor, waitingAction } from "./pressed.ts";
import { done, notice, type Visit } from "./visit.ts";

export async function submitted(
  visit: Visit,
  { verb, subject }: Intent,
  values: FormValues,
  requestKey: string,
): Promise<Reply> {
  const { deps, actor } = visit;
  const text = (id: string): string => String(values[id] ?? "").replaceAll("\r\n", "\n");
  switch (verb) {
    case "edit": {
      const form = editFormFor(visit, await waitingAction(visit, subject));
      const entered = form.read(values);
      if ("errors" in entered) return { kind: "errors", errors: entered.errors };
      return decide(deps.store, subject, { type: "edit", args: entered.args }, actor).then(
        (decided) => done(`${capitalised(PAST_TENSE[decided.decision ?? verb])}.`),
        besideFields((refusal) => form.place(refusal.faults)),
      );
    }
    case "reject":
    case "respond":
      return decide(deps.store, subject, { type: verb, message: text(MESSAGE_FIELD) }, actor).then(
        () => done(`${capitalised(PAST_TENSE[verb])}.`),
        besideFields((refusal) =>
          refusal.code === "invalid" ? { [MESSAGE_FIELD]: refusal.message } : undefined,
        ),
      );
    case "pick": {
      const skill = text(PICKER_FIELDS.skill);
      return runSkill(deps, actor, { skill, input: text(PICKER_FIELDS.input).trim(), requestKey }).then(
        (id) => done(`Started ${skill}, as run ${id}.`),
        besideFields((refusal) => ({
          [refusal.code === "too_large" ? PICKER_FIELDS.input : PICKER_FIELDS.skill]: refusal.message,
        })),
      );
    }
    default:
      return notice("This form is not one that this version of Intray knows.");
  }
}

/** Keeps the form open, with all that was typed in it, for a refusal that a field can answer for. */
function besideFields(
  place: (refusal: Refusal) => Record<string, string> | undefined,
): (error: unknown) => Reply {
  return (error) => {
    const errors = (error instanceof Refusal && place(error)) || {};
    if (Object.keys(errors).length === 0) throw error;
    return { kind: "errors", errors };
  };
}

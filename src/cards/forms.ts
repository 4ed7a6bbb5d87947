// The forms that a decision can open.
import type { ActionView } from "../inbox/views.ts";
import { isObject, type JsonObject } from "../lib/json.ts";
import type { Secrets } from "../lib/secrets.ts";
import { clip } from "../lib/text.ts";
import { fromJson } from "../store/tables.ts";
import { type Faults, formatFaults } from "../tools/arguments.ts";
import { type Editor, editorFor, jsonEditor, type Reading, shapeOf } from "./argument-fields.ts";
import type { Block, Field, Form, FormValues } from "./card.ts";
import { button } from "./intent.ts";
import { brief, toolName } from "./wording.ts";

const MOST_FIELDS = 40;
export const MESSAGE_FIELD = "f0";

type Subject = Pick<ActionView, "id" | "skill" | "tool" | "args" | "schema">;

export function messageForm(action: Subject, decision: "reject" | "respond"): Form {
  const wording = {
    reject: { title: "Reject", label: "Reason", hint: "The agent is told, and may propose something else." },
    respond: {
      title: "Respond",
      label: "Your answer",
      hint: "The call is not made. The agent gets this as its result.",
    },
  };
  const { title, ...field } = wording[decision];
  return {
    title,
    intro: intro(action),
    fields: [
      {
        ...field,
        id: MESSAGE_FIELD,
        kind: "text",
        required: decision === "respond",
        value: "",
        multiline: true,
      },
    ],
    submit: button(title, decision, action.id, decision === "reject" ? "danger" : "primary"),
  };
}

interface Slot {
  /** Undefined for the one field that holds all the arguments of a very wide tool. */
  name: string | undefined;
  field: Field;
  read: Editor["read"];
}

/** Built from the Action alone, which never changes, so a form opened before a restart still reads back. */
export class EditForm {
  readonly #args: JsonObject;
  readonly #slots: Slot[];

  constructor(
    private readonly action: Subject,
    private readonly limits: { maxInputLength: number; secrets: Secrets },
  ) {
    this.#args = fromJson(action.args);
    const schema = fromJson(action.schema);
    const properties = isObject(schema.properties) ? schema.properties : {};
    const required = Array.isArray(schema.required) ? schema.required : [];
    const names = [...new Set([...Object.keys(this.#args), ...Object.keys(properties)])];
    this.#slots =
      names.length > MOST_FIELDS
        ? [this.#slot(undefined, jsonEditor(this.#args), { id: "f0", label: "Arguments", required: true })]
        : names.map((name, index) => {
            const shape = shapeOf(properties[name], schema);
            const editor = editorFor(
              name,
              shape,
              Object.hasOwn(this.#args, name) ? this.#args[name] : undefined,
            );
            // A platform would not let a required field go blank, though blank is what was proposed.
            const isNeeded =
              required.includes(name) &&
              typeof editor.control.value === "string" &&
              editor.control.value.trim() !== "";
            const hint = brief(shape.description ?? "", 300) || undefined;
            return this.#slot(name, editor, {
              id: `f${index}`,
              label: clip(name, 100) || "(unnamed)",
              hint,
              required: isNeeded,
            });
          });
  }

  /** Undefined if there is nothing that could be edited here. */
  get form(): Form | undefined {
    const fields = this.#slots.map(({ field }) => field);
    if (fields.every(({ kind }) => kind === "fixed")) return undefined;
    const submit = button("Approve as edited", "edit", this.action.id, "primary");
    return { title: "Edit", intro: intro(this.action), fields, submit };
  }

  /** A field that was not touched keeps its argument exactly, whatever the platform did to its white space. */
  read(values: FormValues): { args: JsonObject } | { errors: Record<string, string> } {
    let args = new Map(Object.entries(this.#args));
    const errors: Record<string, string> = {};
    for (const slot of this.#slots) {
      const reading = readSlot(slot, values[slot.field.id]);
      if (!reading) continue;
      if ("error" in reading) errors[slot.field.id] = reading.error;
      else if (slot.name === undefined && isObject(reading.value))
        args = new Map(Object.entries(reading.value));
      else if (slot.name === undefined) errors[slot.field.id] = "The arguments must be a JSON object.";
      else if (reading.value === undefined) args.delete(slot.name);
      else args.set(slot.name, reading.value);
    }
    return Object.keys(errors).length > 0 ? { errors } : { args: Object.fromEntries(args) };
  }

  /** Puts each fault beside its field, and any that has none beside the first. */
  place(faults: Faults): Record<string, string> {
    const editable = this.#slots.filter(({ field }) => field.kind !== "fixed");
    const errors: Record<string, string> = {};
    for (const [name, fault] of Object.entries(faults)) {
      const own = editable.find((slot) => slot.name === name);
      const id = (own ?? editable[0])?.field.id;
      if (id)
        errors[id] = [errors[id], own ? fault : formatFaults({ [name]: fault })].filter(Boolean).join(" ");
    }
    return errors;
  }

  #slot(
    name: string | undefined,
    { control, read }: Editor,
    base: Pick<Field, "id" | "label" | "hint" | "required">,
  ): Slot {
    const text = String(control.value);
    const masked = this.limits.secrets.mask(text);
    const hint =
      masked !== text
        ? "It holds a secret, so it stays as it is."
        : text.length > this.limits.maxInputLength &&
          "Too long to edit here, so it stays as it is. The local page can edit it.";
    if (!hint) return { name, read, field: { ...base, ...control } };
    return { name, read, field: { ...base, kind: "fixed", hint, required: false, value: clip(masked, 500) } };
  }
}

function readSlot({ field, read }: Slot, entered: string | boolean | undefined): Reading | undefined {
  const tidy = (value: string | boolean): string => String(value).replace(/\r\n?/g, "\n");
  if (field.kind === "fixed" || entered === undefined || tidy(entered).trim() === tidy(field.value).trim())
    return undefined;
  if (typeof entered === "boolean") return read(entered);
  if (entered.trim() !== "") return read(tidy(entered));
  return field.required ? { error: "This is required." } : { value: undefined };
}

function intro({ skill, tool }: Subject): Block[] {
  return [{ kind: "text", spans: [{ text: `${skill}: ${toolName(tool)}`, bold: true }] }];
}

// Builds the form for editing a call's arguments, and reads the submitted form back into arguments.

import type { ActionView } from "../../inbox/views.ts";
import { sha256 } from "../../lib/hash.ts";
import { asText, isObject, type JsonObject, mapStrings, stringsIn } from "../../lib/json.ts";
import { clip } from "../../lib/text.ts";
import { fromJson } from "../../store/tables/index.ts";
import { allFaults, editFaults, type Faults } from "../../tools/arguments.ts";
import { say, type Words } from "../../words/phrase.ts";
import { button } from "../layout/intent.ts";
import { maskArgs } from "../layout/mask.ts";
import { warningsOf } from "../screens/action.ts";
import type { Field, Form, FormValues } from "../seam/card.ts";
import type { Reading } from "./argument-fields.ts";
import { type CallGroup, callGroup, type Setting } from "./call-fields.ts";
import { formIntro } from "./forms.ts";
import { type Input, type Path, type Sheet, sentences } from "./inputs.ts";
import { joinParts, type Part, toParts } from "./long-values.ts";
import { MAX_FIELDS } from "./nested-fields.ts";

/** Of the mail or the alert that the call answers. */
const CAUSE_SHOWN = 300;
const LONGEST_LABEL = 100;

/** An input's fields: one, or one for each part of a long value. */
interface Slot {
  fields: Field[];
  parts?: Part[];
}

type Errors = Record<string, string>;

/** Built from the Action alone, whose arguments never change, so a form opened before a restart still reads back. */
export class EditForm {
  readonly #call: CallGroup;
  readonly #slots = new Map<Input, Slot>();
  readonly #fields: Field[];
  /** By where the last reading sent each value, which differs from where it was once an item is removed. */
  readonly #sentAt = new Map<string, Input>();

  constructor(
    private readonly action: ActionView,
    private readonly setting: Setting,
  ) {
    this.#call = callGroup(action.tool ?? "", fromJson(action.args), fromJson(action.schema), setting);
    const { inputs } = this.#call;
    let spare = MAX_FIELDS - inputs.length;
    for (const input of inputs) {
      const slot = toSlot(input, spare + 1, setting);
      this.#slots.set(input, slot);
      spare -= slot.fields.length - 1;
    }
    // Ids name the layout, so a form that was opened when it had another is never read into the wrong arguments.
    const layout = [...this.#slots].map(([{ name }, { fields }]) => [name, fields.map(({ kind }) => kind)]);
    // Nor is one that was opened before its Action had a warning, since the form has been covering the card.
    const mark = Number.parseInt(sha256(JSON.stringify(layout) + (action.cause ?? "")).slice(0, 6), 16) + 1;
    const fields = [...this.#slots.values()].flatMap((slot) => slot.fields);
    for (const [index, field] of fields.entries()) field.id = `f${mark * 100 + index}`;
    this.#fields = fields.toSorted((a, b) => Number(a.kind === "fixed") - Number(b.kind === "fixed"));
  }

  /** Undefined if there is nothing that could be edited here. */
  get form(): Form | undefined {
    const { words, secrets } = this.setting;
    if (this.#fields.every(({ kind }) => kind === "fixed")) return undefined;
    const masked = maskArgs(this.action, secrets);
    const intro = [...formIntro(masked, words, CAUSE_SHOWN), ...warningsOf(masked, words)];
    if (this.#call.isPartial) intro.push({ kind: "note", text: words.form.notAllOffered });
    const submit = button(words.buttons.approveEdited, "edit", this.action.id, "primary");
    return { title: words.buttons.edit, intro, fields: this.#fields, submit };
  }

  /** A field that was not touched keeps its value exactly, whatever the platform did to its line ends. */
  read(values: FormValues): { args: JsonObject } | { errors: Errors } {
    const { words } = this.setting;
    const first = this.#fields[0]?.id ?? "";
    if (Object.keys(values).some((id) => !this.#fields.some((field) => field.id === id)))
      return { errors: { [first]: words.form.outOfDate } };

    const readings = new Map(
      [...this.#slots].map(([input, slot]) => [input, readSlot(input, slot, values, words)]),
    );
    const errors: Errors = {};
    const found: Errors = {};
    const argumentOf = new Map<string | undefined, string>();
    const sheet: Sheet = {
      isChanged: (input) => readings.get(input) !== undefined,
      valueOf: (input, path) => {
        if (path) this.#sentAt.set(path.join("."), input);
        if (path) argumentOf.set(this.#idOf(input), String(path[0]));
        const reading = readings.get(input) ?? input;
        if ("value" in reading) return reading.value;
        sheet.refuse(input, reading.error);
        return input.value;
      },
      refuse: (input, error) => {
        errors[this.#idOf(input) ?? first] ??= error;
      },
      report: (faults, path) => Object.assign(found, this.place(faults, path)),
    };
    const args = this.#call.read(sheet, []);
    if (!isObject(args)) sheet.refuse(undefined, words.phrases.mustBeType("object"));
    const all = { ...found, ...errors };
    if (!isObject(args)) return { errors: all };
    if (Object.keys(all).length === 0) return { args };

    // What the gate would say of the other arguments comes now, and not on the next attempt.
    const atFault = [...argumentOf].flatMap(([id, name]) => (id && all[id] ? name : []));
    const faults = editFaults(fromJson(this.action.schema), fromJson(this.action.args), args);
    const others = Object.entries(faults).filter(([name]) => !atFault.includes(name));
    return { errors: { ...this.place(Object.fromEntries(others)), ...all } };
  }

  /** Puts each fault in what was last read beside its field. One that has no field goes beside the nearest. */
  place(faults: Faults, within: Path = []): Errors {
    const errors: Errors = {};
    for (const [name, fault] of Object.entries(faults)) {
      const [inside, cause = fault] = typeof fault !== "string" && fault.key === "faultAt" ? fault.args : [];
      const top = [...within, name].join(".");
      const exact = this.#idOf(this.#sentAt.get(inside === undefined ? top : `${top}.${inside}`));
      const own = this.#idOf(this.#sentAt.get(top));
      const near = this.#idOf([...this.#sentAt].find(([path]) => path.startsWith(`${top}.`))?.[1]);
      const id = exact ?? own ?? near ?? this.#fields[0]?.id;
      const said = exact && typeof cause !== "number" ? cause : own ? fault : allFaults({ [name]: fault });
      if (id) errors[id] = `${errors[id] ?? ""} ${say(said, this.setting.words)}`.trim();
    }
    return errors;
  }

  /** Undefined for an input that cannot be edited, since no error could be mended there. */
  #idOf(input: Input | undefined): string | undefined {
    return input && this.#slots.get(input)?.fields.find(({ kind }) => kind !== "fixed")?.id;
  }
}

function toSlot(input: Input, mostFields: number, { maxInputLength, secrets, words }: Setting): Slot {
  const { editor, hint, required, value } = input;
  const base = { id: "", label: clip(secrets.mask(input.label), LONGEST_LABEL) };
  const text = String(editor.control.value);
  const fixed = (shown: string, why: string | undefined): Slot => ({
    fields: [{ ...base, kind: "fixed", hint: why, required: false, value: clip(secrets.mask(shown), 500) }],
  });
  // The value is searched as well as its text, in which marks or escapes could disguise a secret.
  if ([text, ...stringsIn(value)].some((one) => secrets.mask(one) !== one))
    return fixed(
      asText(
        mapStrings(value, (one) => secrets.mask(one)),
        2,
      ),
      words.form.secret,
    );
  if (editor.control.kind === "fixed") return fixed(text, hint);
  if (text.length <= maxInputLength) return { fields: [{ ...base, hint, required, ...editor.control }] };

  const parts = toParts(text, maxInputLength);
  if (!parts || parts.length > mostFields) return fixed(text, words.form.tooLong);
  const fields = parts.map(
    (part, index): Field => ({
      ...base,
      kind: "text",
      label: words.form.part(base.label, index + 1, parts.length),
      hint: index === 0 ? sentences([words.form.inParts, ...(hint ? [hint] : [])]) : undefined,
      required: false,
      value: part.text,
      multiline: true,
    }),
  );
  return { fields, parts };
}

/** Undefined if nothing was changed. */
function readSlot(
  { editor, required }: Input,
  { fields, parts }: Slot,
  values: FormValues,
  words: Words,
): Reading | undefined {
  const edits = fields.map((field) => changeTo(field, values[field.id]));
  if (edits.every((edit) => edit === undefined)) return undefined;
  const entered = parts ? joinParts(parts, edits) : (edits[0] ?? "");
  if (entered.trim() !== "") return editor.read(entered);
  return editor.blank ?? (required ? { error: words.phrases.required() } : { value: undefined });
}

/** What was entered, with plain line ends, if it differs from what was shown. */
function changeTo(field: Field, entered: string | boolean | undefined): string | undefined {
  const tidy = (value: string | boolean): string => String(value).replace(/\r\n?/g, "\n");
  if (field.kind === "fixed" || entered === undefined) return undefined;
  const text = tidy(entered);
  // Spaces that were added around a text are an edit. Around anything else they mean nothing.
  const typed = field.kind === "text" && text.trim() ? text : text.trim();
  return typed === tidy(field.value) ? undefined : text;
}

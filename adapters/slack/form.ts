// A form as a modal, and its submission as values. Nothing is kept in between, so an open form outlives
// a restart.
import type { InputBlockElement, KnownBlock, ModalView } from "@slack/types";
import { type AdapterWords, adapterWords } from "../../src/cards/seam/adapter-helpers.ts";
import type { Field, Form, FormValues, Option } from "../../src/cards/seam/card.ts";
import { toBlockKit } from "./blocks.ts";
import { LIMITS } from "./limits.ts";
import { canCarry, fingerprint, isBlank, label, toOptions } from "./literal.ts";
import type { InputState, Submission } from "./payloads.ts";
import { modal } from "./surfaces.ts";

type Editable = Exclude<Field, { kind: "fixed" }>;
type Choice = Extract<Field, { kind: "choice" }>;

export const FORM_CALLBACK = "form";

export function formToModal(form: Form): ModalView {
  const frame = modal(form.title, form.intro);
  const intro = frame.blocks.every(({ type }) => type === "divider") ? [] : frame.blocks;
  return {
    ...frame,
    callback_id: FORM_CALLBACK,
    private_metadata: form.submit.intent,
    submit: label(form.submit.label, LIMITS.modalTitle),
    blocks: [...intro, ...form.fields.flatMap((field) => fieldToBlocks(field, adapterWords(form.locale)))],
  };
}

function fieldToBlocks(field: Field, words: AdapterWords): KnownBlock[] {
  // An input would hand back a cut copy of a longer value, as if the person had shortened it.
  if (field.kind === "fixed" || String(field.value).length > LIMITS.inputValue) {
    return toBlockKit([
      { kind: "values", values: [{ label: field.label, text: String(field.value) }] },
      { kind: "note", text: field.hint ?? "" },
    ]);
  }
  const hint = hintFor(field, words);
  return [
    {
      type: "input",
      block_id: field.id,
      label: label(field.label, LIMITS.inputLabel),
      ...(!isBlank(hint) && { hint: label(hint, LIMITS.inputLabel) }),
      optional: !field.required && field.kind !== "switch",
      // When one form replaces another, Slack keeps what was typed under an unchanged id.
      element: { ...fieldToElement(field, words), action_id: fingerprint(field) },
    },
  ];
}

function fieldToElement(field: Editable, words: AdapterWords): InputBlockElement {
  switch (field.kind) {
    case "text":
      return textInput(field.value, field.multiline);
    case "secret":
      // Slack has no hidden input. A modal is seen by one person, and leaves no message.
      return textInput("", false);
    case "list":
    case "json":
      return textInput(field.value, true);
    case "number":
      // Slack's own number input would hold back 1,030.30 and full-width digits.
      return textInput(field.value, false);
    case "switch":
      return yesOrNo(field.value, words);
    case "choice":
      return isSelectable(field) ? select(field) : textInput(field.value, false);
  }
}

function textInput(value: string, multiline: boolean): InputBlockElement {
  return {
    type: "plain_text_input",
    ...((multiline || /[\r\n]/.test(value)) && { multiline: true }),
    max_length: LIMITS.inputValue,
    ...(value !== "" && { initial_value: value }),
  };
}

/** Not a checkbox, which Slack either insists is ticked or labels "optional". */
function yesOrNo(value: boolean, words: AdapterWords): InputBlockElement {
  const options = toOptions([
    { value: "true", label: words.yes },
    { value: "false", label: words.no },
  ]);
  return { type: "radio_buttons", options, initial_option: options[value ? 0 : 1] };
}

function select(field: Choice): InputBlockElement {
  const options = toOptions(choicesOf(field));
  const initial = options.find(({ value }) => value === field.value);
  return { type: "static_select", options, ...(initial && { initial_option: initial }) };
}

/** The current value is always on offer, so that leaving the field alone changes nothing. */
function choicesOf({ options, value }: Choice): Option[] {
  const isListed = options.some((option) => option.value === value);
  return (isListed ? options : [{ value, label: value }, ...options]).filter((option) => option.value !== "");
}

function isSelectable(field: Choice): boolean {
  const choices = choicesOf(field);
  return choices.length > 0 && choices.length <= LIMITS.selectOptions && choices.every(canCarry);
}

/** Lists, JSON and a choice that a menu cannot carry are all typed as text, so the hint says how. */
function hintFor(field: Editable, words: AdapterWords): string {
  const hint = field.hint ?? "";
  if (field.kind === "list" || field.kind === "json")
    return `${words[field.kind]} ${hint}`.replace("。 ", "。").trim();
  if (field.kind !== "choice" || field.options.length === 0 || isSelectable(field)) return hint;
  return `${hint} ${words.oneOf} ${field.options.map(({ value }) => value).join(", ")}`;
}

export function readValues({ view }: Submission): FormValues {
  return Object.fromEntries(
    Object.entries(view.state.values).flatMap(([id, block]) =>
      Object.values(block).map((input) => [id, readInput(input)]),
    ),
  );
}

function readInput(input: InputState): string | boolean {
  if (input.type === "radio_buttons") return input.selected_option?.value === "true";
  return input.selected_option?.value ?? input.value ?? "";
}

/** Slack shows an error only under an input, so any other goes under the first. */
export function placeErrors(errors: Record<string, string>, { view }: Submission): Record<string, string> {
  const inputs = Object.keys(view.state.values);
  const placed = new Map<string, string>();
  for (const [id, message] of Object.entries(errors)) {
    const input = inputs.includes(id) ? id : (inputs[0] ?? id);
    placed.set(input, `${placed.get(input) ?? ""} ${message}`.trim() || adapterWords().invalid);
  }
  return Object.fromEntries(placed);
}

// A form as a card, and what was entered in it as values.
import { type AdapterWords, adapterWords, clip } from "../../src/cards/seam/adapter-helpers.ts";
import type { Field, Form, FormValues, Option } from "../../src/cards/seam/card.ts";
import { toElements } from "./blocks.ts";
import { isTicked } from "./callbacks.ts";
import { type Drawing, frame, isWithinLimits } from "./card.ts";
import {
  button,
  checker,
  type Element,
  form as formOf,
  labelOf,
  paragraph,
  plainText,
  smallPrint,
} from "./elements.ts";
import { LIMITS } from "./limits.ts";

type Choice = Extract<Field, { kind: "choice" }>;

/** Each option of a menu counts against a card's size, so a large form has its longer menus typed, and then loses its hints. */
const ECONOMIES = [
  { longestMenu: Infinity, hasHints: true },
  { longestMenu: 12, hasHints: true },
  { longestMenu: 12, hasHints: false },
  { longestMenu: 0, hasHints: false },
];

/** `entered` and `errors` are those of a submission that was turned down. */
export function drawForm(form: Form, entered: FormValues = {}, errors: Record<string, string> = {}): Drawing {
  const { title, locale, submit } = form;
  const words = adapterWords(locale);
  const controls = ({ longestMenu, hasHints }: (typeof ECONOMIES)[number]) =>
    form.fields.flatMap((field) => {
      const value = entered[field.id] ?? field.value;
      const isTyped = isMenu(field) && field.options.length > longestMenu;
      const shown = isTyped ? asTyped(field, value, words) : field;
      const hint = hasHints && hintFor(shown, words);
      const error = errors[field.id];
      return [
        ...drawField(shown, isTyped ? shown.value : value, form),
        ...(hint ? [smallPrint(hint)] : []),
        ...(error === undefined ? [] : [smallPrint(error || words.invalid, "red")]),
      ];
    });
  const label = labelOf(submit.label, locale);
  const draw = (economy: (typeof ECONOMIES)[number]) =>
    frame({ title, tone: "plain", summary: title, locale }, [
      ...toElements(form.intro, { on: "card", locale }),
      formOf(controls(economy), { ...submit, label }, { on: "submit", intent: submit.intent, locale }),
      // Inside the form, an empty required field would block it.
      button({ label: words.cancel }, { on: "cancel", intent: "", locale }),
    ]);
  const json = ECONOMIES.map(draw).reduce((fuller, leaner) => (isWithinLimits(fuller) ? fuller : leaner));
  // Its values cannot be disguised, so a button stands in for it, whose answer is not a message.
  const opener = button(
    { label: title.trim() || label, style: "primary" },
    { on: "view", intent: submit.intent, locale },
  );
  return {
    json,
    locale,
    disguised: () =>
      frame({ title, tone: "plain", summary: title, locale }, [paragraph(words.formWithheld), opener]),
  };
}

/** An option is typed by its label, which is also what a menu gives back. */
function asTyped(field: Choice, value: string | boolean, words: AdapterWords): Field {
  const choices = choicesOf(field);
  const hint = clip(`${words.oneOf} ${choices.map(({ label }) => label).join(", ")}`, 200);
  const chosen = choices.find((choice) => choice.value === value)?.label ?? String(value);
  return { ...field, kind: "text", value: chosen, multiline: false, hint };
}

function drawField(field: Field, value: string | boolean, { locale }: Form): Element[] {
  const label = labelOf(field.label, locale);
  if (field.kind === "switch") return [checker(field.id, label, value === true)];
  const text = String(value);
  if (isReadOnly(field))
    return toElements([{ kind: "values", values: [{ label, text }] }], { on: "card", locale });

  const control = { name: field.id, required: field.required, width: "fill" };
  if (field.kind === "secret")
    return [{ tag: "input", ...control, label: plainText(label), input_type: "password" }];
  if (isMenu(field)) {
    const choices = choicesOf(field);
    const options = choices.map((choice) => ({ text: plainText(choice.label), value: choice.label }));
    const initial_option = choices.find((choice) => choice.value === text)?.label;
    return [paragraph(label), { tag: "select_static", ...control, options, initial_option }];
  }
  const isMultiline =
    (field.kind === "text" && field.multiline) ||
    field.kind === "list" ||
    field.kind === "json" ||
    /[\r\n]/.test(text);
  return [
    {
      tag: "input",
      ...control,
      label: plainText(label),
      input_type: isMultiline ? "multiline_text" : "text",
      default_value: text || undefined,
    },
  ];
}

/** An input would hand back a cut copy of a longer value, as if the person had shortened it. */
function isReadOnly(field: Field): boolean {
  return field.kind === "fixed" || (!isMenu(field) && String(field.value).length > LIMITS.inputValue);
}

function isMenu(field: Field): field is Choice & { options: [Option, ...Option[]] } {
  return field.kind === "choice" && field.options.some(({ value }) => value !== "");
}

/**
 * Feishu may match the initial option by label or by value, so a menu uses its labels as values, and they are
 * made distinct. The current value is always on offer, so that leaving the field alone changes nothing.
 */
function choicesOf({ options, value }: Choice): Option[] {
  const isListed = options.some((option) => option.value === value);
  const offered = (isListed ? options : [{ value, label: value }, ...options]).filter(
    (option) => option.value !== "",
  );
  const labels = offered.map((option) => clip(option.label.trim(), LIMITS.label));
  const areDistinct = new Set(labels).size === labels.length && !labels.includes("");
  return offered.map((option, index) => ({
    value: option.value,
    label: `${areDistinct ? "" : `${index + 1}. `}${labels[index]}`.trim(),
  }));
}

function hintFor({ kind, hint = "" }: Field, words: AdapterWords): string {
  return (kind === "list" || kind === "json" ? `${words[kind]} ${hint}`.replace("。 ", "。") : hint).trim();
}

/** A blank control may arrive as an empty string, as null, or not at all. */
export function readValues({ fields }: Form, entered: Record<string, unknown>): FormValues {
  const given = Object.keys(entered).filter((name) => /^f\d+$/.test(name));
  // The card shows a form that had other fields. Read as this one, it would seem to have been cleared.
  if (given.length > 0 && !fields.some(({ id }) => given.includes(id)))
    return Object.fromEntries(given.map((id) => [id, String(entered[id] ?? "")]));
  const editable = fields.filter(({ kind }) => kind !== "fixed");
  return Object.fromEntries(editable.map((field) => [field.id, readField(field, entered[field.id])]));
}

function readField(field: Field, state: unknown): string | boolean {
  if (field.kind === "switch") return isTicked(state);
  if (isReadOnly(field)) return field.value;
  const text = String(state ?? "");
  return isMenu(field) ? (choicesOf(field).find(({ label }) => label === text)?.value ?? text) : text;
}

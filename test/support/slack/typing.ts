// What Slack's client makes of a person's typing, in a message and in a form.
import { inputsOf, labelOf } from "./read.ts";

/** Escapes three characters, and puts web and mail addresses in angle brackets. */
export function encodeTyped(text) {
  return text
    .replaceAll("&", "&amp;")
    .replaceAll("<", "&lt;")
    .replaceAll(">", "&gt;")
    .replace(/https?:\/\/[^\s"|]+|[\w.+-]+@[\w-]+(\.[\w-]+)+/g, (address) =>
      address.includes("://") ? `<${address}>` : `<mailto:${address}|${address}>`,
    );
}

/** The state that a modal would submit, and the errors by label with which the client would hold it back. */
export function fillIn(blocks, answers) {
  const inputs = inputsOf(blocks);
  const labels = inputs.map(({ label }) => label.text);
  const unknown = Object.keys(answers).find((label) => !labels.includes(label));
  if (unknown !== undefined) throw new Error(`No field "${unknown}" among ${JSON.stringify(labels)}`);

  const values = {};
  const errors = {};
  for (const { block_id, label, element, optional } of inputs) {
    const state = stateOf(element, Object.hasOwn(answers, label.text) ? answers[label.text] : undefined);
    values[block_id] = { [element.action_id]: { type: element.type, ...state } };
    const problem = problemWith(element, state, optional);
    if (problem) errors[label.text] = problem;
  }
  return { values, errors };
}

function stateOf(element, answer) {
  const isUntouched = answer === undefined;
  switch (element.type) {
    case "static_select":
    case "radio_buttons":
      if (isUntouched) return { selected_option: element.initial_option ?? null };
      return { selected_option: answer === "" ? null : pickOption(element.options, answer) };
    case "checkboxes":
    case "multi_static_select":
      if (isUntouched) return { selected_options: element.initial_options ?? [] };
      return { selected_options: answer.map((one) => pickOption(element.options, one)) };
    default:
      return { value: String(answer ?? element.initial_value ?? "") || null };
  }
}

/** By its label, its value, or a part of its label. */
export function pickOption(options, answer) {
  const wanted = String(answer);
  const option =
    options.find((other) => labelOf(other) === wanted) ??
    options.find((other) => other.value === wanted) ??
    options.find((other) => labelOf(other).includes(wanted));
  if (!option) throw new Error(`No option "${wanted}" among ${JSON.stringify(options.map(labelOf))}`);
  return option;
}

function problemWith(element, { value, selected_option, selected_options }, optional) {
  if (!value && !selected_option && !selected_options?.length) {
    return optional ? undefined : "Please complete this required field.";
  }
  if (value?.length > (element.max_length ?? 3000)) return "This is too long.";
  if (element.type !== "number_input") return undefined;
  const numeral = element.is_decimal_allowed ? /^-?\d*\.?\d+$/ : /^-?\d+$/;
  return numeral.test(value) ? undefined : "Please enter a valid number.";
}

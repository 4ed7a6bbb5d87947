// What a client sends for a form that a person has filled in.

const BLANK = { absent: undefined, null: null, empty: "" };

/** `answers` go by label. `errors` are those that the client itself raises, without sending anything. */
export function fillIn(controls, answers, { blankField = "empty", checkerState = "boolean" } = {}) {
  const unknown = Object.keys(answers).find((label) => !controls.some((control) => control.label === label));
  if (unknown)
    throw new Error(`No field "${unknown}" among ${JSON.stringify(controls.map(({ label }) => label))}`);

  const values = {};
  const errors = {};
  for (const { node, label, shown } of controls) {
    const answer = Object.hasOwn(answers, label) ? answers[label] : shown;
    if (node.required && answer === "") errors[label] = "This field is required.";
    if (node.tag === "input" && String(answer).length > (node.max_length ?? 1_000))
      errors[label] = "This is too long.";

    if (node.tag === "checker") values[node.name] = checkerState === "boolean" ? answer : String(answer);
    else if (answer === "") values[node.name] = BLANK[blankField];
    else
      values[node.name] =
        node.tag === "input" ? String(answer) : pick(node.options, answer, ({ text }) => text.content).value;
  }
  return { values, errors };
}

/** By label, or else by part of one. */
export function pick(candidates, wanted, labelOf) {
  const found =
    candidates.find((one) => labelOf(one) === wanted) ??
    candidates.find((one) => labelOf(one).includes(wanted));
  if (!found) throw new Error(`No "${wanted}" among ${JSON.stringify(candidates.map(labelOf))}`);
  return found;
}

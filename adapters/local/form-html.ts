// Forms as HTML, and the way back from what a browser posts.
import { randomUUID } from "node:crypto";
import { html } from "hono/html";
import type { Interaction, SentFile } from "../../src/cards/seam/adapter.ts";
import type { Field, Form, FormValues, Value } from "../../src/cards/seam/card.ts";
import { blockToHtml, buttonToHtml, type Html, ticksIn } from "./card-html.ts";

export type Posted = Extract<Interaction, { kind: "press" | "submit" }>;

export interface Attempt {
  values: FormValues;
  errors: Record<string, string>;
}

/** The few words that the page adds to a form. */
export interface FormWords {
  cancel: string;
  choose: string;
  optional: string;
  list: string;
  json: string;
  separator: string;
  faults(amount: number): string;
  fault(label: string, error: string): string;
}

const SWITCH = "switch:";
const LABEL = "label:";

/** With an `attempt`, it shows what was entered and what was wrong with it. */
export function formToHtml(
  form: Form,
  links: { action: string; cancel: string },
  words: FormWords,
  attempt?: Attempt,
): Html {
  return html`<form class="card plain" method="post" action="${links.action}" aria-label="${form.title}" novalidate autocomplete="off">
    <h2>${form.title}</h2>
    ${attempt && faultsToHtml(form, attempt, words)}
    ${form.intro.map(blockToHtml)}
    <input type="hidden" name="key" value="${randomUUID()}">
    ${form.fields.map((field) => fieldToHtml(field, attempt?.values[field.id] ?? field.value, attempt?.errors[field.id], words))}
    <div class="buttons">${buttonToHtml(form.submit)}<a class="button" href="${links.cancel}">${words.cancel}</a></div>
  </form>`;
}

/** Has a field's label posted with it, for `typedIn`. */
export function draftLabel(id: string, label: string): Html {
  return html`<input type="hidden" name="${LABEL + id}" value="${label}">`;
}

/** What was typed into a form, for when the form itself can no longer be had. */
export function typedIn(post: URLSearchParams): Value[] {
  return [...post].flatMap(([name, label]) => {
    const text = name.startsWith(LABEL) && post.get(name.slice(LABEL.length));
    return text ? { label, text } : [];
  });
}

/** Only a form carries a key, which makes sending it twice harmless. */
export function postToInteraction(post: URLSearchParams, uploads: File[] = []): Posted {
  const intent = post.get("intent") ?? "";
  const key = post.get("key");
  if (!key) return { kind: "press", intent, ticked: ticksIn(post) };
  const values: FormValues = {};
  for (const [name, value] of post) {
    if (/^f\d+$/.test(name)) values[name] = value;
    // A ticked box follows its hidden twin, and so wins.
    else if (name.startsWith(SWITCH)) values[name.slice(SWITCH.length)] = value === "on";
  }
  const files = uploads.map(
    (file): SentFile => ({ name: file.name, size: file.size, open: async () => file.stream() }),
  );
  return { kind: "submit", intent, values, key: key.slice(0, 64), ...(files.length > 0 && { files }) };
}

/** At the top, because the field at fault may be below a long one. */
function faultsToHtml({ fields }: Form, { errors }: Attempt, words: FormWords): Html | undefined {
  const items = fields.flatMap(({ id, label }) =>
    errors[id] ? [html`<li><a href="#${id}">${words.fault(label, errors[id])}</a></li>`] : [],
  );
  if (items.length === 0) return undefined;
  return html`<section class="faults"><strong>${words.faults(items.length)}</strong><ul>${items}</ul></section>`;
}

function fieldToHtml(
  field: Field,
  value: string | boolean,
  error: string | undefined,
  words: FormWords,
): Html {
  const how = (field.kind === "list" || field.kind === "json") && words[field.kind];
  const isTyped = ["text", "number", "list", "json"].includes(field.kind);
  const isOptional = !field.required && field.kind !== "switch" && field.kind !== "fixed";
  const aside = [how, isOptional && words.optional].filter(Boolean).join(words.separator);
  return html`<div class="field">
    <label for="${field.id}">${field.label}</label>${aside && html` <small>${aside}</small>`}
    ${controlToHtml(field, value, html`id="${field.id}" aria-describedby="${field.id}-says" aria-invalid="${String(!!error)}"`, words)}
    ${isTyped && draftLabel(field.id, field.label)}
    <div id="${field.id}-says">
      ${error && html`<p class="error" role="alert">${error}</p>`}
      ${field.hint && html`<p class="note">${field.hint}</p>`}
    </div>
  </div>`;
}

function controlToHtml(field: Field, value: string | boolean, attributes: Html, words: FormWords): Html {
  const { id } = field;
  if (field.kind === "fixed") return html`<pre>\n${field.value}</pre>`;
  if (field.kind === "secret")
    return html`<input ${attributes} type="password" name="${id}" autocomplete="new-password">`;
  if (field.kind === "switch") {
    return html`<input type="hidden" name="${SWITCH + id}" value="off"><input ${attributes} type="checkbox" name="${SWITCH + id}" ${value ? "checked" : ""}>`;
  }
  if (field.kind === "choice") {
    const options = [{ value: "", label: words.choose }, ...field.options];
    return html`<select ${attributes} name="${id}">
      ${options.map((option) => html`<option value="${option.value}" ${option.value === value ? "selected" : ""}>${option.label}</option>`)}
    </select>`;
  }
  if (field.kind === "number" || (field.kind === "text" && !field.multiline)) {
    return html`<input ${attributes} name="${id}" value="${value}" inputmode="${field.kind === "number" ? "decimal" : "text"}">`;
  }
  const rows = Math.min(
    18,
    Math.max(3, String(value).split("\n").length + 1, Math.ceil(String(value).length / 70)),
  );
  // A browser drops the first line break in a textarea, so it is given one to drop.
  return html`<textarea ${attributes} name="${id}" rows="${rows}" class="${field.kind}">\n${value}</textarea>`;
}

// What Slack accepts as blocks and views. The figures are deliberately not shared with the adapter.
// Where Slack's behaviour is not published, this takes the stricter reading.
import { z } from "zod";

const string = (max) => z.string().min(1).max(max);
const some = (item, max = Number.POSITIVE_INFINITY) => z.array(item).min(1).max(max);
const flag = z.boolean().optional();
const node = (type, shape = {}) => z.strictObject({ type: z.literal(type), ...shape });
const oneOf = (...nodes) => z.discriminatedUnion("type", nodes);

const isDistinct = (values) => new Set(values).size === values.length;
const distinctBy = (key) => [
  (items) => isDistinct(items.map((item) => item[key]).filter((value) => value !== undefined)),
  `${key} must be unique`,
];

const plain = (max) => node("plain_text", { text: string(max), emoji: flag });
const anyText = (max) => oneOf(plain(max), node("mrkdwn", { text: string(max), verbatim: flag }));

const option = z.strictObject({ text: anyText(75), value: string(75), description: plain(75).optional() });
const options = (max) => some(option, max).refine(...distinctBy("value"));

const control = (type, shape) => node(type, { action_id: string(255).optional(), ...shape });
const placeholder = plain(150).optional();

function chooser(type, shape) {
  return control(type, shape).refine(({ options, option_groups, initial_option, initial_options }) => {
    const offered = options ?? option_groups?.flatMap((group) => group.options) ?? [];
    const initial = initial_options ?? (initial_option ? [initial_option] : []);
    const isOffered = (chosen) => offered.some((other) => JSON.stringify(other) === JSON.stringify(chosen));
    return offered.length > 0 && initial.every(isOffered);
  }, "needs options, and each initial option must equal one of them");
}

const menu = {
  placeholder,
  options: options(100).optional(),
  option_groups: some(z.strictObject({ label: plain(75), options: options(100) }), 100).optional(),
};
const choosers = [
  chooser("static_select", { ...menu, initial_option: option.optional() }),
  chooser("multi_static_select", { ...menu, initial_options: some(option).optional() }),
  chooser("radio_buttons", { options: options(10), initial_option: option.optional() }),
  chooser("checkboxes", { options: options(10), initial_options: some(option).optional() }),
];

const button = control("button", {
  text: plain(75),
  value: string(2000).optional(),
  url: string(3000).optional(),
  style: z.enum(["primary", "danger"]).optional(),
  accessibility_label: string(75).optional(),
  confirm: z
    .strictObject({ title: plain(100), text: anyText(300), confirm: plain(30), deny: plain(30) })
    .optional(),
});
const interactive = oneOf(button, chooser("overflow", { options: options(5) }), ...choosers);

const inputLength = z.int().min(0).max(3000).optional();
const textInput = control("plain_text_input", {
  placeholder,
  initial_value: string(3000).optional(),
  multiline: flag,
  min_length: inputLength,
  max_length: inputLength,
});

const numeral = z
  .string()
  .regex(/^-?\d+(\.\d+)?$/)
  .optional();
const numberInput = control("number_input", {
  placeholder,
  is_decimal_allowed: z.boolean(),
  initial_value: numeral,
  min_value: numeral,
  max_value: numeral,
}).refine(
  (input) => input.is_decimal_allowed || !input.initial_value?.includes("."),
  "decimals are not allowed",
);

const style = z.strictObject({ bold: flag, italic: flag, strike: flag, code: flag }).optional();
const richText = node("text", { text: z.string().min(1), style });
const richLink = node("link", { url: z.url().max(3000), text: z.string().min(1).optional(), style });
const inlines = some(
  oneOf(
    richText,
    richLink,
    node("emoji", { name: z.string() }),
    node("user", { user_id: z.string(), style }),
    node("usergroup", { usergroup_id: z.string(), style }),
    node("channel", { channel_id: z.string(), style }),
    node("broadcast", { range: z.enum(["here", "channel", "everyone"]) }),
  ),
);
const richSection = node("rich_text_section", { elements: inlines });

const block = (type, shape = {}) => node(type, { block_id: string(255).optional(), ...shape });

const richTextBlock = block("rich_text", {
  elements: some(
    oneOf(
      richSection,
      node("rich_text_quote", { elements: inlines }),
      node("rich_text_preformatted", { elements: some(oneOf(richText, richLink)) }),
      node("rich_text_list", {
        style: z.enum(["bullet", "ordered"]),
        indent: z.int().min(0).max(8).optional(),
        offset: z.int().min(0).optional(),
        elements: some(richSection),
      }),
    ),
  ),
});

const everywhere = [
  richTextBlock,
  block("divider"),
  block("header", { text: plain(150) }),
  block("context", { elements: some(anyText(3000), 10) }),
  block("actions", { elements: some(interactive, 25).refine(...distinctBy("action_id")) }),
  block("section", {
    text: anyText(3000).optional(),
    fields: some(anyText(2000), 10).optional(),
    accessory: interactive.optional(),
    expand: flag,
  }).refine(({ text, fields }) => text || fields, "needs text or fields"),
  block("input", {
    label: plain(2000),
    hint: plain(2000).optional(),
    optional: flag,
    element: oneOf(textInput, numberInput, ...choosers),
  }),
];

const cell = oneOf(richTextBlock, node("raw_text", { text: z.string().min(1) }));
const messagesOnly = [
  block("markdown", { text: string(12_000) }),
  block("table", { rows: some(some(cell, 20), 100) }),
];

const blocks = (kinds, max) => some(oneOf(...kinds), max).refine(...distinctBy("block_id"));

const messageBlocks = blocks([...everywhere, ...messagesOnly], 50).refine(
  (all) => all.filter(({ type }) => type === "table").length <= 1,
  "only one table is allowed",
);

const viewFields = {
  blocks: blocks(everywhere, 100),
  private_metadata: z.string().max(3000).optional(),
  callback_id: z.string().max(255).optional(),
  external_id: z.string().max(255).optional(),
};
const views = {
  home: node("home", viewFields),
  modal: node("modal", {
    ...viewFields,
    title: plain(24),
    submit: plain(24).optional(),
    close: plain(24).optional(),
    clear_on_close: flag,
    notify_on_close: flag,
  }).refine(
    (view) => view.submit || view.blocks.every(({ type }) => type !== "input"),
    "inputs need a submit",
  ),
};

export class Refusal extends Error {
  readonly code: string;
  readonly details: string[];

  constructor(code: string, details: string[] = []) {
    super([code, ...details].join("; "));
    this.code = code;
    this.details = details;
  }
}

function check(schema, value, code) {
  const issues = schema.safeParse(value).error?.issues;
  if (!issues) return;
  const details = issues.map(({ message, path }) => `[ERROR] ${message} [json-pointer:/${path.join("/")}]`);
  throw new Refusal(code, details);
}

/** Throws the Refusal that Slack would answer with. */
export function checkMessage({ text, blocks }, { isUpdate = false } = {}) {
  if (!text && !blocks) throw new Refusal("no_text");
  if (isUpdate && text?.length > 4000) throw new Refusal("msg_too_long");
  if (!blocks) return;
  check(messageBlocks, blocks, "invalid_blocks");
  if (JSON.stringify(blocks).length > 10_000) throw new Refusal("msg_blocks_too_long");
}

/** Throws the Refusal that Slack would answer with. */
export function checkView(view, type: "modal" | "home") {
  check(views[type], view, "invalid_arguments");
  if (Buffer.byteLength(JSON.stringify(view)) > 250_000) throw new Refusal("view_too_large");
}

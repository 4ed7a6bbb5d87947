// Liquid, as steps and triggers use it.
import { type Context, Liquid, Tokenizer, TypeGuards, toValue } from "liquidjs";
import { messageOf } from "./errors.ts";
import { asText, type JsonObject, mapStrings } from "./json.ts";
import { hasTooManyDigits } from "./numerals.ts";
import { Allowance, withinLimits } from "./template-limits.ts";
import {
  MeteredCase,
  MeteredContext,
  MeteredFor,
  MeteredTablerow,
  meteredOperators,
  meterFilters,
  reworked,
  walked,
} from "./template-metering.ts";

/** Liquid calls `outputEscape` as it calls a filter. */
type Rendering = { context: Context };

const liquid = new Liquid({
  // A misspelt name must not become an empty argument. `if` and `default` may still test for one.
  strictVariables: true,
  strictFilters: true,
  lenientIf: true,
  // With no templates to look in, `include` and `render` cannot read files.
  templates: {},
  operators: meteredOperators,
  outputEscape(this: Rendering, value) {
    return walked(this.context, value);
  },
});
liquid.registerTag("case", MeteredCase);
liquid.registerTag("for", MeteredFor);
liquid.registerTag("tablerow", MeteredTablerow);

/** Counts a text that one of Intray's own filters makes, as Liquid's filters count theirs. */
function counted(context: Context, text: string): string {
  context.memoryLimit.use(text.length);
  return text;
}

liquid.registerFilter("as_text", function (value: unknown) {
  return counted(this.context, asText(toValue(value), 2));
});
liquid.registerFilter("lines", function (text: unknown) {
  return String(toValue(text) ?? "")
    .split(/\r?\n/)
    .filter((line) => counted(this.context, line).trim());
});
liquid.registerFilter("without", function (list: unknown, others: unknown) {
  const keyOf = (item: unknown): string => counted(this.context, JSON.stringify(item) ?? "");
  const unwanted = new Map<string, number>();
  for (const key of [others].flat().map(keyOf)) unwanted.set(key, (unwanted.get(key) ?? 0) + 1);
  // One for one, so that a second copy of a line shows.
  return [list].flat().filter((item) => {
    const key = keyOf(item);
    const left = unwanted.get(key) ?? 0;
    unwanted.set(key, left - 1);
    return left <= 0;
  });
});

const timesOfContexts = new WeakMap<Context, number | undefined>();

// Liquid would take "now" and "today" from the machine's clock, whatever time a trial or a replay is told.
for (const [name, filter] of Object.entries(liquid.filters)) {
  if (!name.startsWith("date") || typeof filter !== "function") continue;
  liquid.registerFilter(name, function (value: unknown, ...args: unknown[]) {
    const now = value === "now" || value === "today" ? timesOfContexts.get(this.context) : undefined;
    return filter.call(this, now === undefined ? value : new Date(now), ...args);
  });
}

// Liquid's way of splitting at spaces takes time with the square of the longest gap.
const { split } = liquid.filters;
if (typeof split === "function")
  liquid.registerFilter("split", function (text: unknown, at: unknown) {
    const isInWords = at === " " && typeof text === "string";
    return split.call(this, isInWords ? text.replace(/[ \t\n\v\f\r]+/g, " ") : text, at);
  });

meterFilters(liquid);

const urlLiquid = new Liquid({
  ...liquid.options,
  outputEscape(this: Rendering, value) {
    return encodeURIComponent(String(toValue(reworked(this.context, value)))).replaceAll("%2F", "/");
  },
});
Object.assign(urlLiquid.tags, liquid.tags);
Object.assign(urlLiquid.filters, liquid.filters);

export interface Scope {
  values: JsonObject;
  timezone: string;
  /** What a date filter takes "now" for. Without it, the machine's time. */
  now?: number;
}

const WHOLE_EXPRESSION = /^\{\{-?((?:(?!\}\}).)*?)-?\}\}$/s;

/** Why the template cannot be parsed, if it cannot. */
export function templateFault(template: string): string | undefined {
  try {
    liquid.parse(template);
    const long = numbersIn(template).find(hasTooManyDigits);
    return long && `${long} has too many digits for a number. Put it in quotes: '${long}'`;
  } catch (error) {
    return messageOf(error);
  }
}

/** The numbers that are written inside its tags, outside quotes. */
function numbersIn(template: string): string[] {
  return new Tokenizer(template)
    .readTopLevelTokens(liquid.options)
    .filter((token) => !TypeGuards.isHTMLToken(token))
    .flatMap((token) => token.getText().match(/"[^"]*"|'[^']*'|[\w.]+/g) ?? []);
}

export function isOneExpression(template: string): boolean {
  return WHOLE_EXPRESSION.test(template);
}

/** Each name that the template takes from outside, as far as it is spelled out: `["steps", "pay", "text"]`. */
export function namesUsedIn(template: string): (string | undefined)[][] {
  const paths = liquid.globalVariableSegmentsSync(template, { partials: false });
  return paths.map((path) => path.map((part) => (typeof part === "string" ? part : undefined)));
}

export function renderText(template: string, scope: Scope): string {
  return render(liquid, template, contextFor(scope));
}

/** Each value is escaped, so that it stays within its part of the address. It may span parts of the path. */
export function renderUrl(template: string, scope: Scope): string {
  return render(urlLiquid, template, contextFor(scope));
}

/** Renders every string inside. One that is a single `{{ }}` keeps the type of its value. */
export function renderArgs(args: JsonObject, scope: Scope): JsonObject {
  const allowance = new Allowance();
  const rendered = mapStrings(args, (template) => {
    const expression = template.match(WHOLE_EXPRESSION)?.[1];
    const context = contextFor(scope, { allowance });
    return expression ? evaluate(expression, context) : render(liquid, template, context);
  });
  // As it will be stored and sent: a date becomes text.
  return JSON.parse(JSON.stringify(rendered));
}

/** The value of one expression, which is undefined if a name in it does not exist. */
export function valueOfExpression(template: string, scope: Scope): unknown {
  return evaluate(
    template.match(WHOLE_EXPRESSION)?.[1] ?? "nil",
    contextFor(scope, { strictVariables: false }),
  );
}

/** A condition may be written with or without its braces. */
export function asTemplate(condition: string): string {
  return /\{[{%]/.test(condition) ? condition.trim() : `{{ ${condition.trim()} }}`;
}

export function holds(condition: string, scope: Scope): boolean {
  const text = render(liquid, asTemplate(condition), contextFor(scope, { strictVariables: false }));
  return !["", "false"].includes(text.trim());
}

function render(engine: Liquid, template: string, context: Context): string {
  return withinLimits(engine.parseAndRenderSync(template, context));
}

function evaluate(expression: string, context: Context): unknown {
  return walked(context, withinLimits(toValue(liquid.evalValueSync(expression, context))));
}

function contextFor(
  { values, timezone, now }: Scope,
  { strictVariables = true, allowance = new Allowance() } = {},
): Context {
  const context = new MeteredContext(
    values,
    { ...liquid.options, timezoneOffset: timezone },
    { strictVariables, sync: true },
    { liquid },
  );
  timesOfContexts.set(context, now);
  return Object.assign(context, { memoryLimit: allowance, renderLimit: allowance });
}

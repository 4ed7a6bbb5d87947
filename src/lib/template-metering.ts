// Reports Liquid's work to a rendering's allowance. Liquid itself reports only its tags and some of what it makes.

import {
  CaseTag,
  Context,
  Drop,
  defaultOperators,
  type Emitter,
  evalToken,
  type FilterImplOptions,
  ForTag,
  type Liquid,
  type Operators,
  TablerowTag,
  TypeGuards,
} from "liquidjs";
import { Allowance, withinLimits } from "./template-limits.ts";

type FilterHandler = Extract<FilterImplOptions, (...args: never[]) => unknown>;

function allowanceOf({ renderLimit }: Context): Allowance | undefined {
  return renderLimit instanceof Allowance ? renderLimit : undefined;
}

/** For a value that is about to be written out or compared. */
export function walked<Value>(context: Context, value: Value): Value {
  allowanceOf(context)?.note("walk", value);
  return value;
}

/** For one that is about to be rewritten letter by letter. */
export function reworked<Value>(context: Context, value: Value): Value {
  allowanceOf(context)?.note("rework", value);
  return value;
}

function isEmptyOrBlank(value: unknown): boolean {
  return value instanceof Drop && value.valueOf() === "";
}

function comparing(operator: string) {
  return (left: unknown, right: unknown, context: Context) => {
    // A list differs at once from anything but a list.
    const isQuick = ["==", "!="].includes(operator) && !(Array.isArray(left) && Array.isArray(right));
    if (!isQuick) walked(context, [left, right]);
    // Comparing an object with `empty` or `blank` lists its fields.
    else if (isEmptyOrBlank(left) || isEmptyOrBlank(right))
      for (const side of [left, right]) allowanceOf(context)?.note("handle", side);
    return defaultOperators[operator]?.(left, right, context) ?? false;
  };
}

function contains(within: unknown, wanted: unknown, context: Context) {
  const isPlain = typeof wanted === "string" || typeof wanted === "number";
  if (isPlain) allowanceOf(context)?.note("search", within);
  else walked(context, [within, wanted]);
  // Liquid's own search takes twenty times as long.
  if (isPlain && Array.isArray(within)) return within.includes(wanted);
  return defaultOperators.contains?.(within, wanted, context) ?? false;
}

export const meteredOperators: Operators = {
  ...defaultOperators,
  ...Object.fromEntries(["==", "!=", "<", ">", "<=", ">="].map((name) => [name, comparing(name)])),
  contains,
};

/** `when` compares without the operators. */
export class MeteredCase extends CaseTag {
  override *render(context: Context, emitter: Emitter): Generator<unknown, void, unknown> {
    const value = yield this.value.value(context, context.opts.lenientIf);
    for (const _ of this.branches.flatMap(({ values }) => values)) walked(context, value);
    yield super.render(context, emitter);
  }
}

/** A loop over an object first lists all its fields, however few rounds it then makes. */
function* noteListing(
  { collection }: ForTag | TablerowTag,
  context: Context,
): Generator<unknown, void, unknown> {
  if (TypeGuards.isPropertyAccessToken(collection))
    allowanceOf(context)?.note("handle", yield evalToken(collection, context));
}

export class MeteredFor extends ForTag {
  override *render(context: Context, emitter: Emitter): Generator<unknown, void, unknown> {
    yield noteListing(this, context);
    yield super.render(context, emitter);
  }
}

export class MeteredTablerow extends TablerowTag {
  override *render(context: Context, emitter: Emitter): Generator<unknown, void, unknown> {
    yield noteListing(this, context);
    yield super.render(context, emitter);
  }
}

/** Call it once all filters are registered. */
export function meterFilters(liquid: Liquid): void {
  for (const [name, filter] of Object.entries(liquid.filters)) {
    const { handler, raw } = typeof filter === "function" ? { handler: filter, raw: false } : filter;
    const metered: FilterHandler = function (value: unknown, ...args: unknown[]) {
      const run = () => handler.call(this, value, ...args);
      const allowance = allowanceOf(this.context);
      return allowance ? allowance.runFilter(name, withinLimits(value), args.map(withinLimits), run) : run();
    };
    liquid.registerFilter(name, { handler: metered, raw });
  }
}

/** Any other key is first made into a text, or hashed. */
function isShort(key: unknown): boolean {
  return typeof key === "number" || (typeof key === "string" && key.length < 100);
}

/** Counts look-ups, and the scope that a filter such as `where` makes for each item. */
export class MeteredContext extends Context {
  override _getFromScope(...args: Parameters<Context["_getFromScope"]>) {
    const value = super._getFromScope(...args);
    allowanceOf(this)?.noteLookUp(value);
    return value;
  }

  override readProperty(...[owner, key]: Parameters<Context["readProperty"]>) {
    // An object's fields have to be counted, while a list knows its length.
    if (key === "size" && !Array.isArray(owner)) allowanceOf(this)?.note("handle", owner);
    return super.readProperty(owner, isShort(key) ? key : reworked(this, key));
  }

  override spawn(scope?: object) {
    this.renderLimit.check();
    return super.spawn(scope);
  }

  override push(scope: object) {
    this.renderLimit.check();
    return super.push(scope);
  }
}

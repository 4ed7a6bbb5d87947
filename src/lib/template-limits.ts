// How much a template may do. Rendering holds up the whole service, so a template that asks for more is refused.
//
// Work is counted, and never timed: a template that renders on some data always does, however busy the machine is.
// Each step is charged for the size of what it goes through. A step cannot be interrupted, so that size is limited too.

import { Drop } from "liquidjs";
import { figure } from "./text.ts";

/** An operation is about what it takes to look up a name, or to go round a loop once. */
const MOST_OPERATIONS = 300_000;
const MOST_ITEMS = 100_000;
/** Twice the longest result of a tool. */
const LONGEST_VALUE = 2_000_000;
const MOST_ALLOCATED = 50_000_000;

/** How many items, fields or characters count as one operation, by what is done with them. */
const RATES = {
  /** Handing a value on may copy its top level. */
  handle: { items: 100, fields: 1, characters: 2000 },
  /** Looking for a text or a number. */
  search: { items: 10, fields: Infinity, characters: 500 },
  /** Writing a value out or comparing it goes through all that is inside it. */
  walk: { items: 4, fields: 4, characters: 2000 },
  /** So does making a changed copy. */
  copy: { items: 4, fields: 4, characters: 200 },
  /** And making a set of its items. */
  index: { items: 2, fields: 3, characters: 200 },
  /** And taking it apart, which may stop at every letter. */
  rework: { items: 2, fields: 3, characters: 14 },
};
type Work = keyof typeof RATES;

const MANY_FIELDS = 100;
const OPERATIONS_PER_DATE = 50;
const OPERATIONS_PER_PARSING = 4;
const OPERATIONS_PER_SORTED_ITEM = 2;
const RANGE_ITEMS_PER_OPERATION = 10;

/** These take a part of a value, or add to a list. */
const FILTERS_THAT_HANDLE = /^(size|first|last|default|reverse|concat|push|unshift|pop|shift)$/;
/** Given the name of a field or an expression, these look it up in each item, and each look-up is counted. */
const FILTERS_THAT_LOOK_UP =
  /^(map|sum|sort|sort_natural|(where|reject|group_by|has|find|find_index)(_exp)?)$/;
const FILTERS_THAT_SORT = /^(sort|sort_natural|sample)$/;
const FILTERS_THAT_WALK = /^(append|prepend|raw)$/;
const FILTERS_THAT_COPY =
  /^([lr]?strip|(up|down)case|capitalize|truncate|slice|(remove|replace)_(first|last)|lines|join|json|as_text|sha256)$/;

/** These copy a text, and stop only where they find one of these, or else their first argument. */
const STOPS_AT = new Map([
  ["replace", undefined],
  ["remove", undefined],
  ["strip_html", ["<"]],
  ["strip_newlines", ["\n"]],
  ["newline_to_br", ["\n"]],
  ["escape", [..."&<>\"'"]],
]);
const STOPS_PER_OPERATION = 8;

function stopsIn(filter: string, input: unknown, [first]: unknown[]): number | undefined {
  if (typeof input !== "string" || !STOPS_AT.has(filter)) return undefined;
  let stops = 0;
  for (const mark of STOPS_AT.get(filter) ?? [first]) {
    if (typeof mark !== "string" || mark === "") return undefined;
    for (let at = input.indexOf(mark); at >= 0; at = input.indexOf(mark, at + mark.length)) stops++;
  }
  return stops;
}

/** Any filter that is not named here is taken to do the most. */
function workOf(filter: string, input: unknown, args: unknown[]): Work {
  if (FILTERS_THAT_HANDLE.test(filter) || (filter === "slice" && Array.isArray(input))) return "handle";
  if (FILTERS_THAT_LOOK_UP.test(filter) && args[0] && !args.some(Array.isArray)) return "handle";
  if (filter === "compact") return "search";
  if (filter === "without" || filter === "uniq") return "index";
  if (FILTERS_THAT_WALK.test(filter)) return "walk";
  return FILTERS_THAT_COPY.test(filter) ? "copy" : "rework";
}

/** What one rendering has used. `use` and `check` are what Liquid calls on its own limits. */
export class Allowance {
  #allocated = 0;
  #operations = 0;
  #isInFilter = false;
  readonly #largeObjects = new Map<object, unknown[]>();

  /** Before a range, a list or a text of this size is made. */
  use(size: number): void {
    if (size > LONGEST_VALUE) throw tooLong();
    if (size > 0) this.#allocated += Number(size);
    if (this.#allocated > MOST_ALLOCATED)
      throw new Error(`A template may make at most ${figure(MOST_ALLOCATED)} characters and items in all`);
    // A filter has paid for its work already. What else makes something is a range.
    this.#spend(1 / 4 + (size > 0 && !this.#isInFilter ? size / RANGE_ITEMS_PER_OPERATION : 0));
  }

  /** Before each tag, output and round of a loop. */
  check(): void {
    this.#spend(1);
  }

  noteLookUp(value: unknown): void {
    this.#spend(1);
    // To name an object, as `if prices` does, lists none of its fields.
    if (!isData(value) || Array.isArray(value)) this.note("handle", value);
  }

  runFilter<Result>(name: string, input: unknown, args: unknown[], run: () => Result): Result {
    this.#spend(name.startsWith("date") ? OPERATIONS_PER_DATE : 1);
    const stops = stopsIn(name, input, args);
    this.#spend((stops ?? 0) / STOPS_PER_OPERATION);
    const work = stops === undefined ? workOf(name, input, args) : "copy";
    for (const value of [input, ...args]) this.note(work, value);
    if (FILTERS_THAT_SORT.test(name)) this.#spend(itemsIn(input) * OPERATIONS_PER_SORTED_ITEM);
    if (FILTERS_THAT_LOOK_UP.test(name)) this.#spend(OPERATIONS_PER_PARSING);
    this.#isInFilter = true;
    const result = run();
    this.#isInFilter = false;
    return result;
  }

  /** Before the work is done. Measuring stops once the allowance is spent, so it cannot take long itself. */
  note(work: Work, value: unknown): void {
    const { items, fields, characters } = RATES[work];
    const goesInside = work !== "handle" && work !== "search";
    const left = [value];
    while (left.length > 0) {
      const next = left.pop();
      if (typeof next === "string") this.#spend(next.length / characters);
      if (!Array.isArray(next) && !isData(next)) continue;
      const parts = Array.isArray(next) ? next : this.#valuesOf(next);
      this.#spend(parts.length / (Array.isArray(next) ? items : fields));
      if (goesInside) for (const part of parts) left.push(part);
    }
  }

  /** Listing a large object takes longer than most of what a template does with it. */
  #valuesOf(object: object): unknown[] {
    const values = this.#largeObjects.get(object) ?? Object.values(object);
    if (values.length > MANY_FIELDS) this.#largeObjects.set(object, values);
    return values;
  }

  #spend(operations: number): void {
    this.#operations += operations;
    if (this.#operations > MOST_OPERATIONS)
      throw new Error(`A template may take at most ${figure(MOST_OPERATIONS)} operations`);
  }
}

/** For what goes into a filter, and what comes out of a template. */
export function withinLimits<Value>(value: Value): Value {
  if (typeof value === "string" && value.length > LONGEST_VALUE) throw tooLong();
  if (itemsIn(value) > MOST_ITEMS)
    throw new Error(`A list in a template may have at most ${figure(MOST_ITEMS)} items`);
  return value;
}

function itemsIn(value: unknown): number {
  return Array.isArray(value) ? value.length : 0;
}

/** Not one of Liquid's own objects, such as `forloop`. */
function isData(value: unknown): value is object {
  return typeof value === "object" && value !== null && !(value instanceof Drop);
}

function tooLong(): Error {
  return new Error(`A text or range in a template may be at most ${figure(LONGEST_VALUE)} long`);
}

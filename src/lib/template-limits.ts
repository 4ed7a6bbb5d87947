// How much a template may do. Rendering holds up the whole service, so a template that asks for more is refused.
//
// Work is counted, and never timed: a template that renders on some data always does, however busy the machine is.
// One operation cannot be interrupted, so what it works on is limited in size.

import { figure } from "./text.ts";

/** An operation is about what it takes to look up a name, or to go round a loop once. */
const MOST_OPERATIONS = 300_000;
const MOST_ITEMS = 100_000;
/** Twice the longest result of a tool. */
const LONGEST_VALUE = 2_000_000;
const MOST_ALLOCATED = 50_000_000;

/** A value that has been looked up may then be copied or written out. */
const ITEMS_PER_OPERATION = 100;
const CHARACTERS_PER_OPERATION = 2000;
const COMPARISONS_PER_OPERATION = 10;
const OPERATIONS_PER_DATE = 50;
/** These work on each item without looking anything up in it, so nothing else would count that work. */
const FILTERS_OF_EACH_ITEM = /^(sort|sort_natural|uniq|join|sample|array_to_sentence_string|without)$/;

/** What one rendering has used. `use` and `check` are what Liquid calls on its own limits. */
export class Allowance {
  #allocated = 0;
  #operations = 0;

  /** Before a range, a list or a text of this size is made. */
  use(size: number): void {
    if (size > LONGEST_VALUE) throw tooLong();
    if (size > 0) this.#allocated += Number(size);
    if (this.#allocated > MOST_ALLOCATED)
      throw new Error(`A template may make at most ${figure(MOST_ALLOCATED)} characters and items in all`);
    this.#spend(1 / 4);
  }

  /** Before each tag, output and round of a loop. */
  check(): void {
    this.#spend(1);
  }

  noteLookUp(value: unknown): void {
    const characters = typeof value === "string" ? value.length : 0;
    this.#spend(1 + itemsIn(value) / ITEMS_PER_OPERATION + characters / CHARACTERS_PER_OPERATION);
  }

  noteSearch(within: unknown): void {
    this.#spend(itemsIn(within) / COMPARISONS_PER_OPERATION);
  }

  noteFilter(name: string, input: unknown): void {
    this.#spend(name.startsWith("date") ? OPERATIONS_PER_DATE : 1);
    if (FILTERS_OF_EACH_ITEM.test(name)) this.#spend(itemsIn(input) / 2);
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

function tooLong(): Error {
  return new Error(`A text or range in a template may be at most ${figure(LONGEST_VALUE)} long`);
}

// How much a template may do. Rendering holds up the whole service, so a template that asks for more is refused.
//
// The time is checked between operations. One operation cannot be interrupted, so what it works on is limited in size.

import { figure } from "./text.ts";

const MOST_MS = 200;
const MOST_ITEMS = 100_000;
/** Twice the longest result of a tool. */
const LONGEST_VALUE = 2_000_000;
const MOST_ALLOCATED = 50_000_000;
/** A few operations on short values are never timed, so that a pause to collect garbage cannot fail them. */
const UNTIMED_WORK = 30;

/** What one rendering has used. `use` and `check` are what Liquid calls on its own limits. */
export class Allowance {
  #start: { at: number; cpu: NodeJS.CpuUsage } | undefined;
  #allocated = 0;
  #operations = 0;

  /** Before a range, a list or a text of this size is made. */
  use(size: number): void {
    if (size > LONGEST_VALUE) throw tooLong();
    if (size > 0) this.#allocated += Number(size);
    if (this.#allocated > MOST_ALLOCATED)
      throw new Error(`A template may make at most ${figure(MOST_ALLOCATED)} characters and items in all`);
    this.check();
  }

  /** Time spent waiting for a core does not count, so a busy machine refuses no more than an idle one. */
  check(): void {
    if (++this.#operations + this.#allocated / 10_000 < UNTIMED_WORK) return;
    this.#start ??= { at: performance.now(), cpu: process.cpuUsage() };
    if (performance.now() - this.#start.at <= MOST_MS) return;
    const { user, system } = process.cpuUsage(this.#start.cpu);
    if ((user + system) / 1000 > MOST_MS) throw new Error(`A template may compute for at most ${MOST_MS} ms`);
  }
}

/** For what goes into a filter, and what comes out of a template. */
export function withinLimits<Value>(value: Value): Value {
  if (typeof value === "string" && value.length > LONGEST_VALUE) throw tooLong();
  if (Array.isArray(value) && value.length > MOST_ITEMS)
    throw new Error(`A list in a template may have at most ${figure(MOST_ITEMS)} items`);
  return value;
}

function tooLong(): Error {
  return new Error(`A text or range in a template may be at most ${figure(LONGEST_VALUE)} long`);
}

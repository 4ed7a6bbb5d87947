import { earliest } from "../lib/clock.ts";
import type { Tx } from "../store/store.ts";

/** Acts on those whose time has come, and returns the time of the first of the rest. */
export async function whenDue<Item>(
  { now }: Tx,
  items: Item[],
  timeOf: (item: Item) => number | null,
  act: (item: Item) => Promise<void>,
): Promise<number | undefined> {
  for (const item of items) if ((timeOf(item) ?? Infinity) <= now) await act(item);
  return earliest(items.map(timeOf).filter((time) => time && time > now));
}

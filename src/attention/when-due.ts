import { earliest } from "../lib/clock.ts";
import { giveWay } from "../lib/slices.ts";
import type { Tx } from "../store/store.ts";

/** Calls `act` on each item that is due, and returns the time of the earliest item that is not due yet. */
export async function whenDue<Item>(
  { now }: Tx,
  items: Item[],
  timeOf: (item: Item) => number | null,
  act: (item: Item) => Promise<void>,
): Promise<number | undefined> {
  for (const item of items.filter((each) => (timeOf(each) ?? Infinity) <= now)) {
    await giveWay();
    await act(item);
  }
  return earliest(items.map(timeOf).filter((time) => time && time > now));
}

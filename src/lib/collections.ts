/** Groups in order of first appearance. No group is empty. */
export function groupBy<T>(items: Iterable<T>, keyOf: (item: T) => string): [T, ...T[]][] {
  const groups = new Map<string, [T, ...T[]]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return [...groups.values()];
}

/** The value that `share` of them do not exceed, by nearest rank. */
export function percentile(values: number[], share: number): number | null {
  return values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1] ?? null;
}

/** The middle value, or halfway between the two middle ones. */
export function median(values: number[]): number | null {
  const sorted = values.toSorted((a, b) => a - b);
  const [low, high] = [sorted[Math.ceil(sorted.length / 2) - 1], sorted[Math.floor(sorted.length / 2)]];
  return low === undefined || high === undefined ? null : (low + high) / 2;
}

/** Works `make` out once for each object, which therefore must never change. */
export function oncePer<Key extends object, Value>(make: (key: Key) => Value): (key: Key) => Value {
  const made = new WeakMap<Key, { value: Value }>();
  return (key) => {
    const known = made.get(key) ?? { value: make(key) };
    made.set(key, known);
    return known.value;
  };
}

/** Finds an item by its key, in lists that never change. Each list is indexed once. Of two with one key, the first counts. */
export function finderBy<T>(keyOf: (item: T) => string): (list: readonly T[], key: string) => T | undefined {
  const indexOf = oncePer(
    (list: readonly T[]) => new Map(list.toReversed().map((item) => [keyOf(item), item])),
  );
  return (list, key) => indexOf(list).get(key);
}

/** As `groupBy`, for looking a group up. */
export function groupsByKey<T>(items: Iterable<T>, keyOf: (item: T) => string): Map<string, T[]> {
  return new Map(groupBy(items, keyOf).map((group) => [keyOf(group[0]), group]));
}

const lastInLine = new Map<unknown, Promise<unknown>>();

/** Runs `work` once all earlier work under the same key has settled, in this process. */
export function serially<T>(key: unknown, work: () => Promise<T>): Promise<T> {
  const result = (lastInLine.get(key) ?? Promise.resolve()).then(work);
  const forget = (): void => {
    if (lastInLine.get(key) === settled) lastInLine.delete(key);
  };
  const settled: Promise<void> = result.then(forget, forget);
  lastInLine.set(key, settled);
  return result;
}

import { seeded } from "../support/workload.ts";

/** Each part has its own stream, so that one's timing does not change another's choices. */
export function makeDice(seed, stream) {
  const random = seeded(
    [...`${stream} ${seed}`].reduce((hash, char) => Math.imul(hash ^ char.charCodeAt(0), 16777619), 1),
  );
  const below = (limit) => Math.floor(random() * limit);
  const pick = (items) => items[below(items.length)];
  return {
    below,
    pick,
    chance: (share) => random() < share,
    /** One of the keys, each as often as its weight says. */
    weighted: (weights) => pick(Object.entries(weights).flatMap(([key, weight]) => Array(weight).fill(key))),
  };
}

// Runs the planner forward, to say when a person will hear of an Action if nothing else happens meanwhile. Pure.

import type { Habits } from "../policy/calendar.ts";
import { type Facts, plan } from "./planner.ts";

/** The person is not away, so at the latest their next digest tells them. */
export function forecast(
  person: Habits,
  facts: Facts,
  actionId: string,
  now: number,
): { by: "ping" | "digest"; at: number } {
  // An urgent Action that they have not been told of is in no list: it goes with their urgent news.
  const isUrgent = !facts.untold.some(({ id }) => id === actionId);
  for (let at = now; ; ) {
    const { urgent, reply, ping, digest, reviewAt } = plan(person, facts, at);
    if (ping || reply.includes(actionId) || (urgent && isUrgent)) return { by: "ping", at };
    if (digest) return { by: "digest", at };
    at = reviewAt;
  }
}

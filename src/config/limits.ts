// Caps and timeouts, which both intray.yaml and a skill can set.
import { z } from "zod";
import { DAY, NEVER } from "../lib/clock.ts";
import { duration, readAs, readDuration } from "./fields.ts";

const amount = readAs("a number above zero, or unlimited", (value) => {
  if (value === "unlimited") return Infinity;
  return typeof value === "number" && value > 0 ? value : undefined;
});

export const CAPS = {
  steps: z.int().min(1).max(10_000),
  runTime: duration.refine((ms) => ms > 0, "Allow at least 1s"),
  tokensPerRun: amount,
  tokensPerDay: amount,
  costPerRun: amount,
  costPerDay: amount,
};

export type Caps = Record<keyof typeof CAPS, number>;

const timeout = readAs("a duration from 1s to 365d, such as 2h, or never", (value) => {
  const ms = readDuration(value) ?? 0;
  if (value === "never") return NEVER;
  return ms > 0 && ms <= 365 * DAY ? ms : undefined;
});

export const TIMEOUTS = { escalateAfter: timeout.optional(), expireAfter: timeout.optional() };

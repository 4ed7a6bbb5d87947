import { DAY, HOUR, MINUTE, SECOND } from "./clock.ts";

const UNITS = { d: DAY, h: HOUR, m: MINUTE, s: SECOND };
const UNITS_READ = { w: 7 * DAY, ...UNITS };

/** Milliseconds for `90s`, `30m`, `1h30m`, `2d` or `1w`. */
export function parseDuration(text: string): number | undefined {
  if (!/^(\d{1,6} ?[wdhms] ?)+$/.test(text)) return undefined;
  let total = 0;
  for (const [, amount, unit] of text.matchAll(/(\d+) ?([wdhms])/g)) {
    total += Number(amount) * UNITS_READ[unit as keyof typeof UNITS_READ];
  }
  return total;
}

/** The two largest units: `1h 30m`. */
export function formatDuration(ms: number): string {
  const parts: string[] = [];
  let rest = ms;
  for (const [unit, size] of Object.entries(UNITS)) {
    if (rest >= size) parts.push(`${Math.floor(rest / size)}${unit}`);
    rest %= size;
  }
  return parts.slice(0, 2).join(" ") || "0s";
}

import { stringsIn } from "../lib/json.ts";
import { urlsIn } from "../lib/urls.ts";

/**
 * The URLs in a letter that may be links: those that came verbatim from the input or a tool's result.
 * One that the run sent to a tool before it ever received it is an echo, and could carry anything.
 */
export function vouchedLinks(
  text: string,
  input: unknown,
  calls: { args: unknown; result: string | null }[],
): string[] {
  const urls = (value: unknown): string[] =>
    stringsIn(value).flatMap((part) => urlsIn(part).map(({ url }) => url));
  const wanted = new Set(urls(text));
  if (wanted.size === 0) return [];

  const vouched = new Set(urls(input));
  const sent: string[] = [];
  for (const call of calls) {
    // As JSON, because a key is sent as surely as a value.
    sent.push(JSON.stringify(call.args));
    for (const url of urls(call.result)) {
      if (wanted.has(url) && !sent.some((args) => args.includes(url))) vouched.add(url);
    }
  }
  return [...wanted].filter((url) => vouched.has(url));
}

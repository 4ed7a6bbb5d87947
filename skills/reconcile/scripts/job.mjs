// What the step has sent on standard input, and the ways to answer it.
import { json } from "node:stream/consumers";

export const job = await json(process.stdin);

export function inLanguage(english, chinese) {
  return job.locale === "zh" ? chinese : english;
}

export function answer(value) {
  console.log(JSON.stringify(value));
}

/** Fails the run, before anything has been proposed. */
export function stop(english, chinese) {
  console.log(inLanguage(english, chinese));
  process.exit(1);
}

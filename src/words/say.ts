// Words a phrase. It loads no language, so that a short command pays only for the sentences that it can print.
import type { phrases as english } from "./en/phrases.ts";

export type Phrases = typeof english;

/** A sentence whose language is chosen when it is read. A plain string, such as a tool's own error, is shown as it is. */
export type Phrase = string | { key: keyof Phrases; args: (Phrase | number)[] };

export function sayWith(phrases: Phrases, said: Phrase): string {
  if (typeof said === "string") return said;
  const sentence = phrases[said.key] as (...args: (string | number)[]) => string;
  return sentence(...said.args.map((arg) => (typeof arg === "number" ? arg : sayWith(phrases, arg))));
}

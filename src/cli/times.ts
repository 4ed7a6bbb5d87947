// Times for a person to read. The service words them, since it knows their time zone.
import type { TimesInWordsJson } from "../http/times-api.ts";
import type { Client } from "./client.ts";
import { type OutputOptions, print, printData } from "./output.ts";

/** Takes one of the API's times. */
export type When = (time: string) => string;

/** Calls `write` twice: to learn which times the text has, and then with their words. */
export async function withTimes(
  client: Client,
  person: string | undefined,
  write: (when: When) => string,
): Promise<string> {
  const found = new Set<string>();
  const plain = write((time) => {
    found.add(time);
    return time;
  });
  if (found.size === 0) return plain;
  const times = [...found];
  // The command has done its work by now, and has to say so even if the service has just gone.
  const answer = await client.post<TimesInWordsJson>("/times", { times, person }).catch(() => undefined);
  const words = new Map(times.map((time, index) => [time, answer?.times[index]]));
  return write((time) => words.get(time) ?? time);
}

export async function printWithTimes<Data>(
  client: Client,
  data: Data,
  options: OutputOptions & { person?: string },
  toText: (data: Data, when: When) => string,
): Promise<void> {
  if (options.json) printData(data, options, () => "");
  else print(await withTimes(client, options.person, (when) => toText(data, when)));
}

// `intray pause` and `intray resume`, and the warning that other commands give while it is paused.

import type { Home } from "../config/home.ts";
import type { PausedJson, PauseJson, ResumedJson } from "../http/pausing.ts";
import { phrases } from "../words/en/phrases.ts";
import { Client } from "./client.ts";
import { type OutputOptions, printData } from "./output.ts";
import { printWithTimes, type When, withTimes } from "./times.ts";

type Options = OutputOptions & { person?: string };

const whoAndSince = ({ by, since, reason }: PauseJson, when: When): string =>
  phrases.pausedSince(by, when(since), reason ?? "");

export async function pause(home: Home, reason: string, options: Options): Promise<void> {
  const client = new Client(home);
  const answer = await client.post<PausedJson>("/pause", { reason, person: options.person });
  await printWithTimes(client, answer, options, ({ paused, wasPaused, callsInFlight }, when) =>
    [
      wasPaused ? `${phrases.wasPausedAlready()} ${whoAndSince(paused, when)}` : whoAndSince(paused, when),
      phrases.whatPauseStops(),
      phrases.callsInFlight(callsInFlight),
      "To let work go on, run: intray resume",
    ].join("\n"),
  );
}

export async function resume(home: Home, options: Options): Promise<void> {
  const answer = await new Client(home).post<ResumedJson>("/resume", { person: options.person });
  // These bring the cards' libraries, which the commands that only warn of a pause must not load.
  const { resumedText } = await import("../cards/screens/pause.ts");
  const { WORDS } = await import("../words/phrase.ts");
  printData(answer, options, (result) => resumedText(result, WORDS.en));
}

/** On stderr, so that `--json` stays readable. */
export async function warnIfPaused(home: Home, { person }: Options): Promise<void> {
  const client = new Client(home);
  const { paused } = await client.get<{ paused: PauseJson | null }>("/pause");
  if (!paused) return;
  const warning = await withTimes(client, person, (when) => whoAndSince(paused, when));
  process.stderr.write(`${warning} ${phrases.untilResumed()}\n`);
}

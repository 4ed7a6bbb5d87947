// `intray pause` and `intray resume`, and the warning that other commands give while it is paused.

import type { Home } from "../config/home.ts";
import type { PausedJson, PauseJson, ResumedJson } from "../http/pausing.ts";
import { phrases } from "../words/en/phrases.ts";
import { Client } from "./client.ts";
import { type OutputOptions, printData } from "./output.ts";

type Options = OutputOptions & { person?: string };

const whoAndSince = ({ by, since, reason }: PauseJson): string =>
  phrases.pausedSince(by, since, reason ?? "");

export async function pause(home: Home, reason: string, options: Options): Promise<void> {
  const answer = await new Client(home).post<PausedJson>("/pause", { reason, person: options.person });
  printData(answer, options, ({ paused, wasPaused, callsInFlight }) =>
    [
      wasPaused ? `${phrases.wasPausedAlready()} ${whoAndSince(paused)}` : whoAndSince(paused),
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
export async function warnIfPaused(home: Home): Promise<void> {
  const { paused } = await new Client(home).get<{ paused: PauseJson | null }>("/pause");
  if (paused) process.stderr.write(`${whoAndSince(paused)} ${phrases.untilResumed()}\n`);
}

// What becomes of a run that an admin's pause has stopped. It holds no worker, so the wait is not working time.

import { type Config, findPerson } from "../config/config.ts";
import { eventOf, tellAboutRun } from "../inbox/urgent-news.ts";
import { clip } from "../lib/text.ts";
import { markAlerted } from "../runs/escalation.ts";
import { adminPause, whoPaused } from "../runs/pauses.ts";
import { aboutOf } from "../runs/provenance.ts";
import { type Pause, pauseRun } from "../runs/state.ts";
import { refreshCardsOfCall } from "../store/outbox.ts";
import type { Tx } from "../store/store.ts";
import type { CallRow, RunRow } from "../store/tables/index.ts";
import { phrase, say } from "../words/phrase.ts";
import { askAboutUnknownOutcomes } from "./cut-off.ts";

/** What follows it, who paused Intray, must still fit on the card. */
const LONGEST_EVENT = 200;

/** `calls` are those of the run's latest turn. */
export async function waitForResume(
  tx: Tx,
  config: Config,
  run: RunRow,
  wait: Pause,
  calls: CallRow[],
): Promise<void> {
  const pause = await adminPause(tx.db);
  // It was resumed in the moment since the run stopped, and nothing else would wake the run.
  if (!pause) return pauseRun(tx, run, { waitsFor: null });
  await pauseRun(tx, run, wait);
  await askAboutUnknownOutcomes(tx, config, run, calls);
  for (const call of calls) if (call.state === "cleared") await refreshCardsOfCall(tx, call);

  // Urgent work that nobody has heard of is told at once, also to the admin who can let it go on. It then climbs as ever.
  if (!run.urgent || run.alerted || run.escalatedAt !== null) return;
  await markAlerted(tx, run.id);
  const what = aboutOf(run)?.title ?? clip(say(eventOf(tx, run)), LONGEST_EVENT);
  const cause = phrase("urgentWhilePaused", run.id, whoPaused(pause), what);
  const admin = findPerson(config, pause.person) ?? config.admin;
  for (const person of new Set([run.owner, admin.id])) await tellAboutRun(tx, run, person, cause);
}

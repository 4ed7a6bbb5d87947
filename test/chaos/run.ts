// One chaos run: load and faults while the kills go on, then quiet, then the verdict.
import { onTestFinished } from "vitest";
import { bundleIntray } from "../support/bundle.ts";
import { startDeciders } from "./deciders.ts";
import { makeDice } from "./dice.ts";
import { makeDisturbances } from "./disturbances.ts";
import { drain } from "./drain.ts";
import { makeErrands } from "./errands.ts";
import { gatherEvidence } from "./evidence.ts";
import { startFaults } from "./faults.ts";
import { makeFleet } from "./fleet.ts";
import { makeJournal } from "./journal.ts";
import { makeKiller } from "./killer.ts";
import { startLoad } from "./load.ts";
import { makeOutages } from "./outages.ts";
import { setStage } from "./stage.ts";
import { makeTally, tallyEvidence } from "./summary.ts";
import { violationsIn } from "./verdict.ts";

/** The longest that Intray waits before trying anything again is five minutes. */
const DRAIN_MS = 6 * 60_000;

export async function runChaos({ seed, kills, replicas = 1, ledger = "on", drainMs = DRAIN_MS, onKill }) {
  const dice = (stream) => makeDice(seed, stream);
  const program = await bundleIntray(ledger);
  const stage = await setStage({ seed, kills, replicas });
  const fleet = makeFleet(stage, program, dice("fleet"));
  const { counts, tally } = makeTally();
  const chaos = { stage, fleet, journal: makeJournal(), tally };
  await fleet.ready();

  const startedAt = Date.now();
  const errands = makeErrands(chaos, dice("errands"));
  const killer = makeKiller(chaos, errands, dice("kills"));
  const outages = makeOutages(chaos, killer, dice("outages"), kills);
  const disturbances = makeDisturbances(chaos, dice("disturbances"));
  const deciders = startDeciders(chaos, dice("deciders"));
  const stopLoad = startLoad(chaos, dice("load"), deciders.backlog, errands);
  let stopFaults;
  onTestFinished(() => Promise.allSettled([errands.stop(), deciders.stop(), stopLoad(), stopFaults?.()]));
  for (let done = 1; done <= kills; done++) {
    await killer.kill();
    // Nothing else may disturb the first kill.
    stopFaults ??= startFaults(chaos, dice("faults"));
    await outages.after(done);
    await disturbances.after(done);
    onKill?.(done);
  }
  disturbances.end();
  await outages.over();
  await Promise.all([stopLoad(), stopFaults()]);
  const killingMs = Date.now() - startedAt;

  await fleet.ready();
  await chaos.journal.settled();
  const { runs, missing } = await drain(chaos, errands, drainMs);
  await deciders.stop();
  await chaos.journal.settled();
  const evidence = await gatherEvidence(chaos, runs);
  tallyEvidence(tally, evidence);
  const violations = [...violationsIn(evidence), ...missing];
  return {
    seed,
    replicas,
    ledger,
    killingMs,
    drainingMs: Date.now() - startedAt - killingMs,
    counts,
    violations,
  };
}

// Remembers whether each trigger's last runs reported, and tells its owner when a change has silenced it.
// The runs themselves cannot say, because silent ones are deleted long before those that reported.

import type { Config } from "../config/config.ts";
import { personInCharge } from "../config/duty.ts";
import { addNotice } from "../inbox/notices.ts";
import { changeBetween, changeThatSilenced, remembered } from "../policy/gone-silent.ts";
import type { Outcome } from "../runs/state.ts";
import type { Tx } from "../store/store.ts";
import { fromJson, type RunRow, toJson } from "../store/tables/index.ts";
import type { Change, Report, Setup } from "../store/tables/recent-reports.ts";
import { type Phrase, phrase } from "../words/phrase.ts";

const WHAT_CHANGED: Record<Change, Phrase> = {
  skillHash: phrase("itsText"),
  model: phrase("itsModel"),
  guidanceHash: phrase("itsGuidance"),
};

/** For a run that has ended `done` or `silent`. */
export async function noteReport(tx: Tx, config: Config, run: RunRow, outcome: Outcome): Promise<void> {
  const { trigger, skill, skillHash, model, guidanceHash } = run;
  // Whoever starts a skill by hand sees its silence, and a watch that found nothing new never came to the skill's own work.
  if (trigger === null || run.source === "delegate" || foundNothingNew(outcome)) return;

  const known = await tx.db
    .selectFrom("recentReports")
    .selectAll()
    .where((eb) => eb.and({ trigger, skill }))
    .executeTakeFirst();
  const setup: Setup = { skillHash, model, guidanceHash };
  const earlier = known ? fromJson(known.reports) : [];
  const latest: Report = {
    isSilent: outcome.status === "silent",
    change: known && changeBetween(fromJson(known.setup), setup),
  };
  const now = { setup: toJson(setup), reports: toJson(remembered([...earlier, latest])) };
  await tx.db
    .insertInto("recentReports")
    .values({ trigger, skill, ...now })
    .onConflict((row) => row.columns(["trigger", "skill"]).doUpdateSet(now))
    .execute();

  const change = changeThatSilenced(earlier, latest);
  if (change)
    await addNotice(tx, {
      person: personInCharge(config, run),
      kind: "service",
      subject: trigger,
      cause: phrase("wentSilent", WHAT_CHANGED[change], run.id, skill),
    });
}

function foundNothingNew({ reason }: Outcome): boolean {
  return typeof reason === "object" && reason.key === "unchanged";
}

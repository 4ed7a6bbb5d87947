// The start of a run's timeline: its skill's version, its model, and the prompt that the model was given.

import { html } from "hono/html";
import type { Html } from "../../../adapters/local/index.ts";
import { moment } from "../../cards/layout/wording.ts";
import { readsEveryRun } from "../../operations/permissions.ts";
import { promptOf, versionOf } from "../../runs/prompts.ts";
import { trialOf } from "../../runs/provenance.ts";
import type { RunRow } from "../../store/tables/index.ts";
import type { Viewer } from "./viewer.ts";

export async function madeWith(viewer: Viewer, run: RunRow): Promise<Html> {
  if (run.source === "client") return html``;
  const { deps, person, words } = viewer;
  const say = words.versions;
  const facts = [say.version(versionOf(run.skillHash)), run.model && say.model(run.model)];
  // It holds more than the run: its owner's guidance, and their earlier letters. An approver or a channel is shown neither.
  const mayRead = run.owner === person.id || readsEveryRun(person);
  const prompt = mayRead ? await promptOf(deps.store.db, run.id) : undefined;
  const folds = (["instructions", "opening"] as const).map(
    (part) =>
      prompt &&
      html`<details id="fold-${part}"><summary>${say[part]}</summary><pre>${deps.secrets.mask(prompt[part])}</pre></details>`,
  );
  return html`<p class="note">${facts.filter(Boolean).join(" · ")}</p>${aboutTrial(viewer, run)}${folds}`;
}

function aboutTrial({ person, words }: Viewer, run: RunRow): Html | undefined {
  const trial = trialOf(run);
  if (!trial) return undefined;
  const sentences = [
    words.trial.isOne,
    ...(trial.schedule ? [words.trial.ofSchedule(trial.schedule)] : []),
    ...(trial.at === undefined ? [] : [words.trial.toldTime(moment(trial.at, person.timezone, words))]),
  ];
  return html`<p class="note">${words.letter.sentences(sentences)}</p>`;
}

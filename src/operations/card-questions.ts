// Has a model answer a question about waiting Actions. It is a run of the asker's own, and leaves the Actions as they are.

import { chooseModel } from "../catalogue/readiness.ts";
import { termsOfTrigger } from "../config/config.ts";
import { isPrivate } from "../inbox/letters.ts";
import { type ActionView, getRunView, type RunView } from "../inbox/views.ts";
import { mapStrings } from "../lib/json.ts";
import { redactText } from "../lib/redaction.ts";
import { headInBytes } from "../lib/text.ts";
import type { Actor } from "../runs/audit.ts";
import { cardQuestionSkill } from "../runs/card-question.ts";
import { joinMarks, marksCarriedBy } from "../runs/carried-marks.ts";
import type { Origin } from "../runs/enclosed.ts";
import { aboutOf } from "../runs/provenance.ts";
import { skillOfRun } from "../runs/runs.ts";
import { startRun } from "../runs/start.ts";
import type { Skill } from "../skills/skill.ts";
import { type CarriedMarks, fromJson, sayStored, toJson } from "../store/tables/index.ts";
import { WORDS } from "../words/phrase.ts";
import { readAction } from "./actions.ts";
import { personOf } from "./actor.ts";
import type { OperationDeps } from "./deps.ts";
import { localOnlySkillOf } from "./local-only.ts";
import { maySeeRun, readsEveryRun } from "./permissions.ts";
import { runInFull } from "./run-for-model.ts";

const MOST_CARDS = 15;
const LARGEST_FACTS_BYTES = 50_000;

export interface CardQuestion {
  actionIds: string[];
  text: string;
  requestKey: string;
  /** The chat message under which the answer should go. */
  under: string | undefined;
  origin?: Origin | undefined;
}

/** Returns the id of the run that will answer, or undefined if there is no model that may be shown these Actions. */
export async function askAboutActions(
  deps: OperationDeps,
  actor: Actor,
  { actionIds, text, requestKey, under, origin }: CardQuestion,
): Promise<string | undefined> {
  const { db } = deps.store;
  const actions: ActionView[] = [];
  for (const id of actionIds.slice(0, MOST_CARDS)) actions.push(await readAction(deps, actor, id));
  const runs: unknown[] = [];
  const carried: CarriedMarks[] = [];
  let speaker: Skill | undefined;
  let isRedacted = false;
  for (const runId of new Set(actions.map((action) => action.runId))) {
    const view = await getRunView(db, runId);
    const local = await localOnlySkillOf(deps, view.run);
    // The model that has seen the run already is the one to ask.
    speaker = local ?? speaker ?? (await skillOfRun(db, view.run));
    isRedacted ||= !!termsOfTrigger(deps.config(), view.run.trigger)?.redact;
    carried.push({ ...(await marksCarriedBy(db, view.run)), taskIsTainted: 1, localOnly: local ? 1 : 0 });
    if (await seesWholeRun(deps, actor, view))
      runs.push(await runInFull(deps, view.run, personOf(deps, actor).timezone));
  }
  const marks = joinMarks(carried);
  const skill = cardQuestionSkill(speaker?.model);
  if ("reason" in chooseModel({ ...skill, localOnly: marks.localOnly === 1 }, deps.config()))
    return undefined;

  const cards = actions.map(cardFacts);
  const facts = { cards, cardsLeftOut: actionIds.length - cards.length || undefined, runs };
  const json = toJson(isRedacted ? mapStrings(facts, redactText) : facts);
  // With `<` escaped, nothing inside can close the frame.
  const data = headInBytes(deps.secrets.maskJson(json).replaceAll("<", "\\u003c"), LARGEST_FACTS_BYTES);
  const input = `${text}\n\nWhat they may see of it, as data:\n<waiting>\n${data}\n</waiting>`;
  return deps.store.write((tx) =>
    startRun(tx, skill, {
      kind: "card-question",
      by: actor,
      question: text,
      input,
      marks,
      requestKey,
      under,
      origin,
    }),
  );
}

/** Whoever is only asked about a private run is shown its card, and no more. */
async function seesWholeRun(deps: OperationDeps, actor: Actor, view: RunView): Promise<boolean> {
  if (view.run.owner === actor.person || readsEveryRun(personOf(deps, actor))) return true;
  return !(await isPrivate(deps.store.db, view.run.id)) && maySeeRun(deps, actor, view);
}

function cardFacts(action: ActionView) {
  const { id, kind, runId, skill, owner, tool, risk, riskSource, preview, args, cause } = action;
  return {
    ...{ id, kind, runId, skill, owner, tool, risk, preview },
    args: fromJson(args),
    reason: action.reason,
    about: aboutOf(action),
    asksBecause: kind === "approval" ? WORDS.en.whyAsks[riskSource] : undefined,
    cause: sayStored(cause) || undefined,
  };
}

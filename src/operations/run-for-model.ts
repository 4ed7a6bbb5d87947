// A run as another run's model is told of it. Whoever calls these has checked that it may be.
import { DateTime } from "luxon";
import { asText } from "../lib/json.ts";
import { clip } from "../lib/text.ts";
import { callsWithDelegates } from "../runs/delegation.ts";
import { enclosuresOf } from "../runs/enclosed.ts";
import { aboutOf } from "../runs/provenance.ts";
import { type CallRow, fromJson, type RunRow, sayStored } from "../store/tables/index.ts";
import type { OperationDeps } from "./deps.ts";

const BRIEF = { letter: 400, calls: 5, value: 150 };
const FULL = { letter: 6000, calls: 30, value: 1500 };

/** Its letter's start, and the calls that changed something or were proposed to. */
export async function runInBrief(deps: OperationDeps, run: RunRow, zone: string) {
  const effects = (await callsWithDelegates(deps.store.db, run.id)).filter(({ effect }) => effect);
  return {
    ...factsOf(deps, run, zone, BRIEF.letter),
    changes: effects.slice(0, BRIEF.calls).map((call) => callOf(deps, call, BRIEF.value)),
    moreChanges: Math.max(0, effects.length - BRIEF.calls) || undefined,
  };
}

/** With its input and what that enclosed, and its latest calls and their results. */
export async function runInFull(deps: OperationDeps, run: RunRow, zone: string) {
  const calls = await callsWithDelegates(deps.store.db, run.id);
  const enclosed = enclosuresOf(run.enclosed);
  return {
    ...factsOf(deps, run, zone, FULL.letter),
    input: shown(deps, asText(fromJson(run.input)), FULL.letter),
    enclosedByOthers: enclosed.length > 0 ? shown(deps, JSON.stringify(enclosed), FULL.letter) : undefined,
    earlierCalls: Math.max(0, calls.length - FULL.calls) || undefined,
    calls: calls.slice(-FULL.calls).map((call) => ({
      ...callOf(deps, call, FULL.value),
      result: shown(deps, call.result, FULL.value),
    })),
    note: run.pruned ? "It is old, and its transcript has been cleared." : undefined,
  };
}

export function timeForModel(time: number, zone: string): string {
  return DateTime.fromMillis(time, { zone, locale: "en" }).toFormat("ccc yyyy-MM-dd HH:mm");
}

function factsOf(deps: OperationDeps, run: RunRow, zone: string, longestLetter: number) {
  return {
    id: run.id,
    skill: run.skill,
    trigger: run.trigger ?? undefined,
    started: timeForModel(run.createdAt, zone),
    ended: run.endedAt ? timeForModel(run.endedAt, zone) : undefined,
    status: run.status,
    waitsFor: run.waitsFor ?? undefined,
    shadow: run.shadow ? "Its changes were only recorded, and not made." : undefined,
    about: shown(deps, aboutOf(run)?.title, BRIEF.value),
    reason: shown(deps, sayStored(run.reason), BRIEF.letter),
    letter: shown(deps, run.text, longestLetter),
  };
}

function callOf(
  deps: OperationDeps,
  { tool, proposedArgs, editedArgs, state, decidedBy }: CallRow,
  longest: number,
) {
  const args = clip(deps.secrets.maskJson(editedArgs ?? proposedArgs), longest);
  return { tool, args, state, decidedBy: decidedBy ?? undefined };
}

/** Masked before it is cut, so that the cut cannot leave half a secret behind. */
function shown(
  { secrets }: OperationDeps,
  text: string | null | undefined,
  longest: number,
): string | undefined {
  return text ? clip(secrets.mask(text), longest) : undefined;
}

// What several cards say in the same way.

import { DateTime } from "luxon";
import type { ActionView, Outlook, RunFacts } from "../../inbox/views.ts";
import { DAY } from "../../lib/clock.ts";
import { clip, oneLine } from "../../lib/text.ts";
import { approvalsOf } from "../../runs/approvals.ts";
import { fromJson, type RunRow, sayStored } from "../../store/tables/index.ts";
import { isClientTool, toolName } from "../../tools/tool.ts";
import { WORDS, type Words } from "../../words/phrase.ts";
import { tallyLine } from "./approvals.ts";
import { headline } from "./markdown.ts";

export function brief(text: string | null, length: number): string {
  return clip(oneLine(text ?? ""), length);
}

/** "the schedule nightly, 11h late" */
export function startedBy(run: RunFacts, words: Words): string {
  const { trigger, lateMs, sightings } = run;
  const source = sourceShown(run);
  if (source !== "schedule" && source !== "webhook" && source !== "mail" && source !== "client")
    return words.origin[source];
  return [
    words.origin[source](trigger ?? ""),
    ...(sightings > 1 ? [words.origin.seen(sightings)] : []),
    ...(lateMs > 0 ? [words.origin.late(lateMs)] : []),
  ].join(words.listSeparator);
}

/**
 * A run from a command is labelled by where the command came from. Any other run is labelled by its source,
 * even if a person started it.
 */
export function sourceShown({ source, startedVia }: RunFacts): keyof Words["origin"]["short"] {
  return source === "command" ? (startedVia ?? "api") : source;
}

/** One line for a run that has ended. */
export function gist(
  {
    opening,
    reason,
    shadow,
    tally,
  }: { opening: string | null } & Pick<RunRow, "reason" | "shadow" | "tally">,
  words: Words = WORDS.en,
): string {
  const text = afterTally(tally, opening ? headline(opening) : brief(sayStored(reason, words), 120), words);
  return shadow && text ? words.letter.inShadow(text) : text;
}

/** The ledger's counts go before whatever else is said of a run that left work undone. */
export function afterTally(tally: RunRow["tally"], text: string, words: Words): string {
  return words.letter.sentences([sayStored(tally, words), text].filter(Boolean));
}

/** What became of a closed Action, and of its call. */
export function closingWords(action: ActionView, words: Words): string {
  const { decision, callState } = action;
  if (action.status === "expired") {
    const approvers = approvalsOf(action).map(({ person }) => person);
    return approvers.length > 0
      ? words.phrases.expiredHalfApproved(approvers.join(", "))
      : words.action.expired;
  }
  // It has only left this reader. To call it withdrawn would say that the call will never be made.
  if (action.status === "withdrawn" && action.closedAt === null)
    return words.letter.sentences([words.phrases.noLongerYours(), sayStored(action.cause, words)]);
  if (action.kind === "login")
    return decision ? words.phrases.waitingRunsCancelled() : sayStored(action.cause, words);
  if (!decision) return words.action.withdrawn(brief(sayStored(action.cause, words), 200));
  // Whoever holds the API's token can act in anyone's name, so the person has to be able to tell.
  const by =
    action.via === "api" ? words.action.throughApi(action.decidedBy ?? "") : (action.decidedBy ?? "");
  if (action.kind === "cap" || !callState) return words.action.capAnswered(decision === "approve", by);
  const verdict = words.action.decidedBy(decision, by, brief(action.message, 200));
  if (decision !== "approve" && decision !== "edit" && decision !== "rerun") return verdict;
  const tally = tallyLine(action, words);
  if (action.needs) return approvalsOf(action).length > 0 ? tally : words.letter.sentences([verdict, tally]);
  const then = (...more: string[]): string => words.letter.sentences([tally || verdict, ...more]);
  if (action.wasAskedAgain)
    return then(action.wasCutOffSince ? words.phrases.cutOffAndAskedAgain() : words.action.askedAgain);
  if (callState === "refused") return then(words.action.callIs(callState), brief(action.callResult, 200));
  if (callState === "failed") return then(words.action.callFailed(brief(action.callResult, 200)));
  const byClient = withClient(action, words);
  if (byClient) return then(byClient);
  if (callState === "cleared" && isWaitingForResume(action)) return then(words.phrases.madeOnceResumed());
  const heldUpBy = callState === "cleared" && brief(sayStored(action.runReason, words), 200);
  return then(heldUpBy ? words.action.callHeldUp(heldUpBy) : words.action.callIs(callState));
}

/** Intray makes no call of a client's own, so it cannot promise that one will be made. */
function withClient(
  { tool, skill, callState, unmadeBecause }: ActionView,
  { phrases }: Words,
): string | undefined {
  if (!tool || !isClientTool(tool)) return undefined;
  if (callState === "cleared" || callState === "started") return phrases.upToClient(skill);
  if (callState === "unknown") return phrases.clientGaveNoOutcome(skill);
  if (unmadeBecause === "unclaimed") return phrases.neverClaimed(skill, toolName(tool));
  return unmadeBecause === "withdrawn" ? phrases.withdrawnByClient(skill) : undefined;
}

function isWaitingForResume({ runReason }: ActionView): boolean {
  const reason = runReason && fromJson(runReason);
  return !!reason && typeof reason === "object" && reason.key === "waitsForResume";
}

/** A time, in the reader's zone and language. */
export function moment(time: number, timezone: string, words: Words): string {
  return DateTime.fromMillis(time, { zone: timezone, locale: words.locale }).toFormat(words.momentFormat);
}

/** A time as briefly as is clear from `now`: the hour today, with the weekday within a week, and else with the date. */
export function timeFrom(
  { now, timezone }: Pick<Outlook, "now" | "timezone">,
  time: number,
  words: Words,
): string {
  const inZone = (ms: number) => DateTime.fromMillis(ms, { zone: timezone, locale: words.locale });
  const then = inZone(time);
  if (then.hasSame(inZone(now), "day")) return then.toFormat("HH:mm");
  return then.toFormat(Math.abs(time - now) < 6 * DAY ? words.card.weekdayFormat : words.momentFormat);
}

/** The name that a skill gives itself, or else its id. */
export function skillTitle(
  { skill, skillName }: Pick<RunFacts, "skill" | "skillName">,
  words: Words,
): string {
  const bundled: Record<string, string> = words.card.bundledSkills;
  return skillName ?? (Object.hasOwn(bundled, skill) ? bundled[skill] : undefined) ?? skill;
}

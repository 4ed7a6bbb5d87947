// Pausing and resuming in chat, and telling whoever sets work going that it will wait.

import { parseIntent, subjectFor, type Verb } from "../cards/layout/intent.ts";
import { pausedCard, pauseForm, pauseNotice, resumedText, withPauseNotice } from "../cards/screens/pause.ts";
import type { Interaction, Reply } from "../cards/seam/adapter.ts";
import { isSchedule } from "../config/config.ts";
import { nameInFile } from "../config/group-schedules.ts";
import { requireAdmin } from "../operations/actor.ts";
import { pause, resume, type ShownPause } from "../operations/pausing.ts";
import { listSchedules } from "../operations/schedules.ts";
import { adminPause } from "../runs/pauses.ts";
import { type CommandContext, textReply } from "./context.ts";
import { parseCommand } from "./parse.ts";
import { currentSchedules, pressScheduleButton } from "./schedules.ts";

export function openPauseForm({ deps, actor, words }: CommandContext): Reply {
  requireAdmin(deps, actor);
  return { kind: "form", form: pauseForm(words) };
}

export async function pauseIntray(
  { deps, actor, person, words }: CommandContext,
  reason: string,
): Promise<Reply> {
  return { kind: "card", card: pausedCard(await pause(deps, actor, reason), person.timezone, words) };
}

export async function resumeIntray(
  { deps, actor, words }: CommandContext,
  only?: ShownPause,
): Promise<Reply> {
  return textReply(resumedText(await resume(deps, actor, only), words));
}

const AROUND_A_NAME =
  /^(?:(?:the|my|our)\s+)?(?:schedules?\s+|定时任务\s*)?|\s*(?:\bschedules?|定时任务)?[.!。！]?$/g;
const asName = (text: string): string => text.toLowerCase().replace(/[\s_-]+/g, " ");

/**
 * "pause nightly" means that schedule, and must not stop everything with "nightly" as the reason. Undefined if the
 * text names no schedule.
 */
export async function changeNamedSchedule(
  ctx: CommandContext,
  change: "pause" | "resume",
  text: string,
): Promise<Reply | undefined> {
  if (!text) return undefined;
  const wanted = asName(text.toLowerCase().replace(AROUND_A_NAME, ""));
  const schedules = listSchedules(ctx.deps, ctx.actor);
  const isMeant = (name: string): boolean => [wanted, asName(text)].includes(asName(name));
  const ofGroup = schedules.filter(({ name }) => isMeant(nameInFile(name)));
  const named =
    ctx.deps
      .config()
      .triggers.filter(isSchedule)
      .find(({ name }) => isMeant(name)) ?? (ofGroup.length === 1 ? ofGroup[0] : undefined);
  if (named) return pressScheduleButton(ctx, change, subjectFor(named.name));
  // A skill may have several schedules, and a group has one for each member, so the person chooses.
  const meansSchedules =
    !wanted || ofGroup.length > 0 || schedules.some(({ skill }) => asName(skill) === wanted);
  return meansSchedules
    ? { kind: "card", card: currentSchedules(ctx, 0, ctx.words.phrases.chooseSchedule()) }
    : undefined;
}

// biome-ignore format: plain lists of words
const SETS_WORK_GOING: string[] = ["approve", "approve-ticked", "edit", "rerun", "retry", "retry-all", "run-again",
  "run-schedule", "review-message", "review-waiting"] satisfies Verb[];

/** A run that is started from chat needs none of this: its own card says that Intray is paused. */
export async function notingPause(
  { deps, person, words }: CommandContext,
  interaction: Interaction,
  reply: Reply,
): Promise<Reply> {
  const asked =
    interaction.kind === "command"
      ? parseCommand(interaction.text).name
      : "intent" in interaction && parseIntent(interaction.intent)?.verb;
  const paused = asked && SETS_WORK_GOING.includes(asked) && (await adminPause(deps.store.db));
  if (!paused) return reply;
  if (reply.kind === "card")
    return { ...reply, card: withPauseNotice(reply.card, paused, person.timezone, words) };
  if (reply.kind !== "text" && reply.kind !== "done") return reply;
  return {
    ...reply,
    text: words.letter.sentences([reply.text, pauseNotice(paused, person.timezone, words)]),
  };
}

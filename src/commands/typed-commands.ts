// What a typed command does.

import { decisionReply } from "../cards/layout/approvals.ts";
import { subjectFor } from "../cards/layout/intent.ts";
import { type CardBuilder, fitCard } from "../cards/layout/room.ts";
import { helpCard, skillsCard } from "../cards/screens/skills.ts";
import { statsCard } from "../cards/screens/stats.ts";
import { statusCard } from "../cards/screens/status.ts";
import type { Reply, SentFile } from "../cards/seam/adapter.ts";
import { textWarnings, toolsByName } from "../catalogue/text-warnings.ts";
import type { RepliedTo } from "../inbox/replies.ts";
import { nearest } from "../lib/nearest.ts";
import { decideAction } from "../operations/decisions.ts";
import { skillsOf, skillToInspect } from "../operations/permissions.ts";
import { cancel, retry, runSkill } from "../operations/runs.ts";
import { getStats, STATS_DAYS } from "../operations/stats.ts";
import { getStatus } from "../operations/status.ts";
import { withPaths } from "../runs/received-files.ts";
import type { Enclosed } from "../store/tables/chat-requests.ts";
import { say } from "../words/phrase.ts";
import { Refusal } from "../words/refusal.ts";
import { type CommandContext, done, textReply } from "./context.ts";
import {
  handlePlainMessage,
  handleReply,
  offerPicker,
  openPicker,
  type TypedMessage,
} from "./conversation.ts";
import { decideSeveral } from "./decide-several.ts";
import { notingGaps, withNotes } from "./enclosures.ts";
import { showGuidance } from "./guidance.ts";
import { replyToNudge, replyToWithdraw } from "./held-up.ts";
import { showHistory } from "./history.ts";
import { handleLoginCommand, namesAServer } from "./logins.ts";
import { handleOncall } from "./oncall.ts";
import { type Command, isUnmistakable, parseCommand } from "./parse.ts";
import { changeNamedSchedule, pauseIntray, resumeIntray } from "./pausing.ts";
import { receiveFiles } from "./receive-files.ts";
import { currentSchedules } from "./schedules.ts";
import { isReasonToPause, isSentence } from "./sentences.ts";
import { currentSettings } from "./settings.ts";
import { sendDigest, sendInbox, showInFull } from "./showing.ts";
import { showTrust } from "./trust.ts";
import { handleTry } from "./trying.ts";

/** What comes with a message. None of it is fetched unless the message's text is passed on. */
interface Extras {
  files: SentFile[];
  /** Of the files that are here already. */
  paths: string[];
  gather(): Promise<Enclosed | undefined>;
}

const PASSES_TEXT_ON: Command["name"][] = ["run", "try", "sentence", "pick", "reject", "respond", "resume"];

/** `repliedTo` is what the message that it was typed under is about. */
export async function handleTyped(
  ctx: CommandContext,
  written: TypedMessage,
  repliedTo: RepliedTo | undefined,
  extras: Extras,
): Promise<Reply> {
  const parsed = parseCommand(written.text);
  const command: Command = isSentence(ctx, parsed) ? { name: "sentence" } : parsed;
  const isLogin = (command.name === "login" || command.name === "logout") && namesAServer(ctx, command);
  const isReply = repliedTo?.threadIds.length && !isLogin && !isUnmistakable(written.text, command);
  const passesTextOn =
    command.name === "pause" ? !isReasonToPause(command.text) : PASSES_TEXT_ON.includes(command.name);
  if (!isReply && !passesTextOn) return carryOut(ctx, command, written, []);

  const paths = [...extras.paths, ...(await receiveFiles(ctx, extras.files, written.requestKey))];
  const enclosed = await extras.gather();
  const message = {
    ...written,
    text: withPaths(written.text, paths),
    origin: { ...written.origin, enclosed },
  };
  const reply =
    isReply && (message.text || enclosed)
      ? await handleReply(ctx, repliedTo, message)
      : await carryOut(ctx, command, message, paths);
  return notingGaps(ctx, reply, enclosed);
}

async function carryOut(
  ctx: CommandContext,
  command: Command,
  message: TypedMessage,
  paths: string[],
): Promise<Reply> {
  const { deps, person, actor, adapter, words } = ctx;
  const { enclosed } = message.origin;
  const card = (build: CardBuilder): Reply => ({ kind: "card", card: fitCard(build, adapter, "message") });
  const help = (): Reply =>
    card(() => helpCard(words, words.commands[ctx.platform === "slack" ? "leadInSlack" : "lead"]));
  switch (command.name) {
    case "mistake":
      return textReply(words.commands[command.fault](command.word));
    case "sentence":
      return handlePlainMessage(ctx, message, command.lacksId && words.commands.needsId(command.lacksId));
    case "help":
      return help();
    case "pick":
      if (paths.length > 0 || enclosed) {
        const text = withPaths("", paths);
        // Whoever wrote `run` has asked for the picker.
        return (text === message.text ? handlePlainMessage : offerPicker)(ctx, { ...message, text });
      }
      return message.canOpenForm ? openPicker(ctx) : help();
    case "skills": {
      const skills = skillsOf(deps, actor);
      const known = toolsByName(deps.toolbox);
      // Only an admin can mend a skill's file.
      const warnings = person.admin ? skills.flatMap((skill) => textWarnings(skill, known)) : [];
      return card((room) => skillsCard(skills, room, words, warnings));
    }
    case "status": {
      const status = await getStatus(deps, actor);
      return card((room) => statusCard(status, person, room, words));
    }
    case "stats": {
      const days = command.days && Math.min(command.days, STATS_DAYS.most);
      const stats = await getStats(deps, actor, { skill: command.skill, days: days || undefined });
      return card((room) => statsCard(stats, room, words));
    }
    case "trust":
      return showTrust(
        ctx,
        {
          verb: "trust",
          subject: command.skill ? subjectFor(skillToInspect(deps, actor, command.skill).id) : "",
          page: 0,
        },
        "message",
      );
    case "guidance":
      return showGuidance(ctx, command.skill);
    case "schedule":
      return { kind: "card", card: currentSchedules(ctx) };
    case "oncall":
      return handleOncall(ctx, command);
    case "pause":
      return (await changeNamedSchedule(ctx, "pause", command.text)) ?? pause(ctx, command.text, message);
    case "resume":
      if (!command.text) return resumeIntray(ctx);
      // Words that follow may be a condition, or the input of a skill of that name, so they never end a pause.
      return (
        (await changeNamedSchedule(ctx, "resume", command.text)) ??
        run(
          ctx,
          { name: "run", skill: "resume", input: withPaths(command.text, paths), explicit: false },
          message,
        )
      );
    case "settings":
      return { kind: "card", card: await currentSettings(ctx) };
    case "login":
    case "logout":
      return handleLoginCommand(ctx, command, message.canOpenForm);
    case "retry":
      return textReply(words.commands.retried(await retry(deps, actor, command.id)));
    case "history":
      return showHistory(ctx, command.text);
    case "inbox":
      return sendInbox(ctx);
    case "digest":
      return sendDigest(ctx);
    case "show":
      return showInFull(
        ctx,
        { verb: command.id.startsWith("l") ? "open" : "show", subject: command.id, page: 0 },
        "message",
      );
    case "nudge":
      return replyToNudge(ctx, command.id);
    case "withdraw":
      return replyToWithdraw(ctx, command.id);
    case "cancel":
      return textReply(words.commands.cancelled(await cancel(deps, actor, command.id)));
    case "run":
      return run(ctx, { ...command, input: withPaths(command.input, paths) }, message);
    case "try":
      return handleTry(ctx, { ...command, input: withPaths(command.input, paths) }, message);
    case "reject":
      return reject(ctx, [command.id, ...command.moreIds], {
        message: withPaths(command.text, paths),
        enclosed,
      });
    default: {
      const decided = await decideAction(deps, actor, command.id, {
        type: command.name,
        message: "text" in command ? withPaths(command.text, paths) : undefined,
        enclosed,
      });
      return textReply(decisionReply(decided, words, command.id));
    }
  }
}

/** An admin who did mean to stop everything must not be left thinking that they have. */
async function pause(ctx: CommandContext, text: string, message: TypedMessage): Promise<Reply> {
  if (isReasonToPause(text)) return pauseIntray(ctx, text);
  const reply = await handlePlainMessage(ctx, message);
  return withNotes(ctx, reply, ctx.person.admin ? [ctx.words.enclosed.notPaused] : []);
}

async function reject(
  { deps, actor, words }: CommandContext,
  ids: string[],
  reason: { message: string; enclosed: Enclosed | undefined },
): Promise<Reply> {
  const rejectOne = (id: string) => decideAction(deps, actor, id, { type: "reject", ...reason });
  const { decided, refusals } = await decideSeveral(ids, rejectOne, words);
  const rejected = decided.length > 0 ? [words.commands.decided("reject", decided.join(", "))] : [];
  return textReply([...rejected, ...refusals].join("\n"));
}

async function run(
  ctx: CommandContext,
  { skill, input, explicit }: Extract<Command, { name: "run" }>,
  message: TypedMessage,
): Promise<Reply> {
  const { deps, actor, words } = ctx;
  try {
    return done(
      words.commands.started(
        skill,
        await runSkill(deps, actor, { skill, input, requestKey: message.requestKey, origin: message.origin }),
      ),
    );
  } catch (error) {
    if (!(error instanceof Refusal && error.code === "not_found")) throw error;
    if (explicit) return offerPicker(ctx, message, say(error.phrase, words));
    const looksLikeSkillName =
      nearest(
        skill,
        skillsOf(deps, actor).map(({ id }) => id),
      ) !== undefined;
    return handlePlainMessage(ctx, message, looksLikeSkillName ? say(error.phrase, words) : undefined);
  }
}

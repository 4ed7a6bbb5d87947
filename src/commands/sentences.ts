// Tells a command from an ordinary sentence that begins with the same word, where its shape alone does not.
import { nearest } from "../lib/nearest.ts";
import { skillsOf } from "../operations/permissions.ts";
import type { CommandContext } from "./context.ts";
import { isAboutSigningIn } from "./logins.ts";
import type { Command } from "./parse.ts";

/** "trust me" and "oncall tonight?" name no skill or rota, not even with a slip. */
export function isSentence(ctx: CommandContext, command: Command): boolean {
  const { deps, actor } = ctx;
  switch (command.name) {
    case "stats":
    case "trust":
    case "guidance":
      return isOrdinaryWord(command.skill, () => skillsOf(deps, actor).map(({ id }) => id));
    case "run":
      return (
        command.explicit &&
        BEGINS_A_PHRASE.test(command.skill) &&
        !skillsOf(deps, actor).some(({ id }) => id === command.skill.toLowerCase())
      );
    case "oncall":
      return isOrdinaryWord(command.rota, () => [...deps.config().rotas.keys()]);
    case "login":
    case "logout":
      return isAboutSigningIn(ctx, command);
    default:
      return false;
  }
}

const BEGINS_A_PHRASE = /^(?:the|an?|my|our|this|that|these|it|me|through|over|by)$/i;
const ORDINARY =
  /[?？吗呢]$|^(?:me|us|you|him|her|them|it|this|that|please|now|today|tonight|tomorrow|yesterday|issues?)$|\p{sc=Han}/iu;

function isOrdinaryWord(word: string | undefined, names: () => string[]): boolean {
  return !!word && ORDINARY.test(word) && !nearest(word, names(), 1);
}

const EVERYTHING = /^(?:everything\b|intray\b|all(?:$|\s*[^\w\s])|全部|所有|一切)/i;
const THING =
  /^(?:the|my|our|your|his|her|their|this|that|these|those|all|it|\w+ing)\b|^(?:我的|我们的|这个|那个)/i;
/** What the concierge can pause by itself. */
const OWN_THING =
  /(?:\b(?:schedule|reminder|summary|summaries|digest|brief|ping|notification)s?|定时任务|提醒|日报|周报|摘要|总结|通知)[.!。！]?$/i;
const HOW_LONG =
  /\b(?:until|till|tomorrow|next \w+|for (?:\w+ ){0,3}(?:minute|hour|day|week|month|while)s?)\b|[一两二三几半\d]\s?个?(?:小时|天|周|星期|月)|直到|到(?:下|明|周)|明天|下周/i;
const STATEMENT =
  /\b(?:is|are|was|were|has|have|keeps?|looks?|seems?|went|broke|failed|because|wrong)\b|因为|错|故障|异常/i;

/**
 * After `pause`, "the prices are wrong" is a reason to stop everything. "the newsletter for a week" says what to
 * pause, or for how long, and a question asks for no pause at all.
 */
export function isReasonToPause(text: string): boolean {
  if (/[?？吗]$/.test(text)) return false;
  if (EVERYTHING.test(text)) return true;
  return !HOW_LONG.test(text) && (STATEMENT.test(text) || !(THING.test(text) || OWN_THING.test(text)));
}

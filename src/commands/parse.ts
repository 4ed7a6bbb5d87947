// From what a person typed, in English or Chinese, to a command.

import { ID_SHAPE, isActionId } from "../store/id-shapes.ts";
import { INVISIBLE, isPlaceholder, undress } from "./undress.ts";

type Bare = "pick" | "inbox" | "digest" | "skills" | "schedule" | "status" | "settings" | "help";
type WithId =
  | "approve"
  | "cancel"
  | "happened"
  | "not-happened"
  | "rerun"
  | "stop"
  | "show"
  | "retry"
  | "nudge"
  | "withdraw";

/** `text` should be a server's name, but may hold a key. */
export interface LoginCommand {
  name: "login" | "logout";
  text: string;
}

export type Command =
  | LoginCommand
  | { name: Bare }
  /** `text` is a reason, or names a schedule. */
  | { name: "pause" | "resume"; text: string }
  | { name: "history"; text: string }
  | { name: WithId; id: string }
  | { name: "respond"; id: string; text: string }
  | { name: "reject"; id: string; moreIds: string[]; text: string }
  | { name: "stats" | "trust"; skill: string | undefined; days: number | undefined }
  | { name: "guidance"; skill: string | undefined }
  | { name: "oncall"; rota: string | undefined; change: "take" | "give-back" | undefined }
  /** Not `explicit`: the first word is no command, and so may be a skill. */
  | { name: "run"; skill: string; input: string; explicit: boolean }
  | { name: "try"; skill: string; input: string }
  /** It begins like a command, and goes on like a sentence. */
  | { name: "sentence"; lacksId?: string }
  | { name: "mistake"; fault: "needsId" | "onlyId"; word: string };

const ALIASES = new Map(
  Object.entries({
    inbox: ["待办", "收件箱"],
    digest: ["日报", "摘要"],
    history: ["历史", "历史记录"],
    skills: ["技能"],
    schedule: ["schedules", "定时", "定时任务"],
    status: ["状态"],
    stats: ["统计"],
    trust: ["信任"],
    guidance: ["指导"],
    settings: ["设置"],
    oncall: ["on-call", "值班", "值班表"],
    login: ["signin", "登录", "登陆", "登入"],
    logout: ["signout", "退出登录", "登出", "注销"],
    retry: ["重试"],
    help: ["帮助"],
    run: ["运行", "执行"],
    try: ["试运行", "试跑"],
    approve: ["批准", "同意"],
    reject: ["拒绝"],
    respond: ["回答"],
    cancel: ["取消"],
    show: ["查看"],
    happened: ["已生效", "已发生"],
    "not-happened": ["未生效", "未发生"],
    rerun: ["重新执行"],
    stop: ["停止"],
    pause: ["暂停"],
    resume: ["恢复"],
    nudge: ["催办", "催一下"],
    withdraw: ["撤回"],
  }).flatMap(([name, aliases]) => aliases.map((alias) => [alias, name])),
);

/** What a phone or a paste leaves around the names and numbers that follow a command. */
const AROUND_NAMES = /[`*"“”‘’<>「」]|[.!。]{1,3}$/g;

/** Reads what a person typed. A command outranks a skill of the same name; an input is left as it was typed. */
export function parseCommand(text: string): Command {
  const [word, rest] = splitWord(undress(text).text);
  if (isPlaceholder(word)) return { name: "pick" };
  const name = ALIASES.get(word.toLowerCase()) ?? word.toLowerCase();
  const asSkill = { name: "run", skill: word, input: rest, explicit: false } as const;
  const names = rest.normalize("NFKC").replace(INVISIBLE, "").replace(AROUND_NAMES, "").trim();
  switch (name) {
    case "":
      return { name: rest ? "sentence" : "pick" };
    case "inbox":
    case "digest":
    case "skills":
    case "schedule":
    case "status":
    case "settings":
    case "help":
      return { name: /^\??$/.test(names) ? name : "sentence" };
    case "history":
    case "pause":
    case "resume":
      return names === "?" ? { name: "sentence" } : { name, text: names && rest };
    case "stats":
    case "trust": {
      const [whole, skill, days] =
        names.match(/^(?:(?!\d+\s*(?:d|days?|天)?$)(\S+)(?!\S))?\s*(?:(\d+)\s*(?:d|days?|天)?)?$/i) ?? [];
      return whole === undefined
        ? { name: "sentence" }
        : { name, skill, days: days ? Number(days) : undefined };
    }
    case "guidance":
      return /^[\w.-]*$/.test(names) ? { name, skill: names || undefined } : { name: "sentence" };
    case "oncall": {
      const [whole, take, giveBack, rota] =
        names.match(/^(?:(?:(take|替班)|(give[ -]back|取消替班))(?:\s+|$))?(\S{1,65})?$/i) ?? [];
      const change = take ? "take" : giveBack ? "give-back" : undefined;
      return whole === undefined ? { name: "sentence" } : { name, rota, change };
    }
    case "login":
    case "logout":
      return { name, text: isPlaceholder(rest) ? "" : rest };
    case "approve":
    case "reject":
    case "cancel":
      if (isPlaceholder(rest)) return { name: "mistake", fault: "needsId", word };
      // A mistyped id has a digit in it more often than a word has.
      return !rest || ID_SHAPE.test(splitId(rest)[0]) || /^[ral]\D*\d/.test(splitId(rest)[0])
        ? withId(name, word, rest)
        : { name: "sentence", lacksId: word };
    // Ordinary words, which are commands only in front of an id.
    case "show":
    case "respond":
    case "happened":
    case "not-happened":
    case "rerun":
    case "retry":
    case "nudge":
    case "withdraw":
    case "stop":
      if (isPlaceholder(rest)) return { name: "mistake", fault: "needsId", word };
      return ID_SHAPE.test(splitId(rest)[0]) ? withId(name, word, rest) : asSkill;
    case "try": {
      const [skill, input] = splitWord(rest);
      return { name, skill: isPlaceholder(skill) ? "" : skill, input };
    }
    case "run": {
      const [skill, input] = splitWord(rest);
      return skill && !isPlaceholder(skill) ? { name, skill, input, explicit: true } : { name: "pick" };
    }
    default:
      return asSkill;
  }
}

/** Under a message, "approve" or "help" is part of the conversation. Only a slash or an id makes it a command. */
export function isUnmistakable(text: string, command: Command): boolean {
  if ("id" in command) return ID_SHAPE.test(command.id);
  return undress(text).hasSlash && (command.name !== "run" || command.explicit);
}

/** What a stranger says about themselves, if they are asking for access. */
export function parseAccessRequest(text: string): string | undefined {
  return undress(text).text.match(/^\s*(?:request\s+access\b|申请(?:使用|访问)?)[\s:：,，]*(.*)$/is)?.[1];
}

function withId(name: WithId | "reject" | "respond", word: string, rest: string): Command {
  const [id, text] = splitId(rest);
  if (!id) return { name: "mistake", fault: "needsId", word };
  // "reject a1b2c3? what happens then" asks, and gives no reason or answer.
  if ((name === "reject" || name === "respond") && /^[?？吗]/.test(text)) return { name: "sentence" };
  if (name === "reject") return { name, id, ...splitActionIds(text) };
  if (name === "respond") return { name, id, text };
  // "approve a1b2c3 but only half" is not a yes, and nor is "approve a1b2c3?".
  return text ? { name: "mistake", fault: "onlyId", word } : { name, id };
}

/** The ids that a text begins with, and what follows them. */
function splitActionIds(list: string): { moreIds: string[]; text: string } {
  const moreIds: string[] = [];
  for (let text = list; ; ) {
    const [id, rest] = splitId(text);
    if (!isActionId(id)) return { moreIds, text };
    moreIds.push(id);
    text = rest;
  }
}

/** Phones add capitals and full stops, a copied id brings its formatting along, and Chinese needs no space after it. */
function splitId(text: string): [id: string, rest: string] {
  const [, id = "", rest = ""] =
    text.match(
      /^[`*_"“'‘<「\p{Cf}]*([a-z\dａ-ｚ０-９]+)[`*_"”'’>」\p{Cf}]*[\s.,:!。，、：！．\p{Cf}]*(.*)$/isu,
    ) ?? [];
  return [id.normalize("NFKC").toLowerCase(), rest];
}

const GLUED =
  /^(登录|登陆|登入|退出登录|登出|注销|批准|同意|拒绝|取消|试运行|试跑|运行|执行|查看|回答|已生效|已发生|未生效|未发生|重新执行|重试|停止|暂停|恢复|催办|催一下|撤回)(?=[a-zａ-ｚ])/i;

/** A space of any width, or the punctuation that may follow a word. */
const END_OF_WORD = /[\s\u200b：，。！？]|[,:](?=\s)|[.!?．]{1,3}$|$/;

/** The first word, in half-width letters and without the marks around it, and the rest as it was. */
function splitWord(text: string): [word: string, rest: string] {
  const trimmed = text.replace(/^[\s\p{Cf}]+/u, "").trimEnd();
  const end = trimmed.match(GLUED)?.[0].length ?? trimmed.search(END_OF_WORD);
  const word = trimmed
    .slice(0, end)
    .normalize("NFKC")
    .replace(INVISIBLE, "")
    .replaceAll("\u2010", "-")
    .replace(/^[`*“‘"「]{1,3}(.+?)[`*”’"」]{1,3}$/, "$1");
  return [word, trimmed.slice(end).replace(/^(?:[.!．！]{1,3}$|[,:：，。]?[\s\p{Cf}]*)/u, "")];
}

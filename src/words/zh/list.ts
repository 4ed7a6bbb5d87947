import { figure } from "../../lib/text.ts";
import type * as english from "../en/list.ts";
import { labelled, sentences } from "./terms.ts";

export const list: typeof english.list = {
  waiting: (amount) => (amount > 0 ? `${figure(amount)} 项待办` : "没有待办"),
  firstExpires: (time, amount) => `${amount > 1 ? "最早一项 " : ""}${time} 过期。`,
  moreWaiting: (amount) => `另有 ${figure(amount)} 项待办。`,
  summary: (waiting, what, others) =>
    labelled(waiting, [...what, ...(others > 0 ? [`另有 ${figure(others)} 项`] : [])].join("；")),
  several: (amount, what, total) => `${what} ${figure(amount)} 项${total && `（合计 ${total}）`}`,
  replies: (amount) => `${figure(amount)} 封回复`,
  mails: (amount) => `${figure(amount)} 封邮件`,
  value: (label, text) => `${label}：${text}`,
  shared: (facts) => labelled("各项相同", facts),
  total: (label, rows, total) => `这 ${rows} 项的 ${label} 合计：${total}`,
  outcome: (rows, words) => labelled(`第 ${rows} 项`, words),
  outcomes: (rows, words) => labelled(`第 ${rows} 项`, words),
  readInReview: "无法勾选的项内容较长，请点“逐项审批”查看后处理。",
  review: "去审批",
  reviewEach: "逐项审批",
  tickAll: "全选",
  rejectTicked: "拒绝所选",
  rejectRest: "拒绝其余",
  rejectThese: "拒绝以上各项",
  tickFirst: "请先勾选要拒绝的项。",
  ticked: (amount) => `已选 ${figure(amount)} 项`,
  noneForYou: "这里没有需要你处理的待办。",
  noneLeft: "其中已没有待处理的项。",
  rejectSeveral: (amount) => `拒绝 ${figure(amount)} 项`,
  rejectedSome: (amount) => `已拒绝 ${figure(amount)} 项。`,
  step: (number, total) => `第 ${figure(number)} 项，共 ${figure(total)} 项`,
  afterStep: (number, outcome) => labelled(`第 ${figure(number)} 项`, outcome),
  skip: "跳过",
  leave: "返回列表",
  reviewed: (outcome, left) =>
    sentences([outcome, left > 0 ? `还有 ${figure(left)} 项待办。` : "已全部处理。"]),
  allDecided: "已全部处理",
  sinceThen: "此后新增",
  unread: "未读",
  unreadLetters: (amount) => `${figure(amount)} 份未读简报`,
  nothingUnread: "没有未读简报。",
};

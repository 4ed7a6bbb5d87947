import type { heldUpPhrases as english } from "../en/held-up.ts";

const FATES = {
  done: "已完成",
  failed: "失败",
  "cut-off": "中断",
  "under-way": "仍在执行",
  rejected: "被拒绝",
  refused: "被规则禁止",
  unmade: "未执行",
};

/** A name is set off from the Chinese around it by spaces. The word for "you" is not. */
const name = (person: string): string => person.replace(/^(?!你)/, " ").replace(/(?<!你)$/, " ");

export const heldUpPhrases: typeof english = {
  nextPerson: (list, person) => `${list}、${person}`,
  lastPerson: (list, person) => `${list}、${person}`,

  callsThatAre: (amount, fate) => `${amount} 项${FATES[fate]}`,
  callsExpired: (amount, people) => `${amount} 项因${name(people)}未处理而过期`,
  callsWithdrawn: (amount, people) => `${amount} 项由${name(people)}撤回`,
  countsJoined: (first, second) => `${first}，${second}`,
  tally: (counts) => `${counts}。`,
  stoppedAtExpiry: () => "审批超时，任务就此停止。",

  waitingForOthers: () => "等待他人处理",
  callsHeldUp: (amount) => `${amount} 项在等他人处理`,
  callWaitsFor: (call, people) => `${call} 在等 ${people} 处理`,
  moreHeldUp: (amount) => `另有 ${amount} 项，可在各任务的页面查看。`,
  holderSince: (person, since, state) => `${since} 起在等 ${person}：${state}`,
  holderTold: (when) => `${when} 已通知`,
  holderUntold: () => "尚未通知",
  holderSnoozed: (until) => `对方已推迟到 ${until}`,
  holderAway: (until) => `对方暂时离开，${until} 回来`,
  holderUnreachable: () => "联系不上",
  holderNudgeWaits: () => "催办待发送",
  holderReminded: (when) => `${when} 已催办`,
  lastRunWaitsFor: (people) => `上一次任务还在等${name(people)}处理。`,

  nudgeButton: () => "催办",
  nudgedBy: (person) => `${person} 已催办`,
  nudgedYou: (person) => `${person} 在等这一项，请尽快处理。`,
  nudgeGoesNow: (person) => `正在提醒 ${person}。`,
  nudgeGoesInPing: (person, when) => `按对方的免打扰时段和提醒次数，预计 ${when} 提醒 ${person}。`,
  nudgeGoesInDigest: (person, when) => `${person} 会在 ${when} 左右的日报里看到。`,
  nudgeAfterSnooze: (person, when) => `${person} 已推迟到 ${when}，之后会再收到提醒。`,
  nudgeAfterAbsence: (person, when) => `${person} 暂时离开，${when} 之前不会收到提醒。`,
  nudgeCannotReach: (person) => `暂时联系不上 ${person}，恢复后再发送催办。`,
  nudgedAlready: (person, last, next) => `${last} 已催过 ${person}，本次未再发送。${next} 起可以再催。`,
  nobodyToNudge: () => "没有在等其他人处理，无需催办。",

  withdrawButton: () => "撤回",
  withdrawnBy: (person) => `${name(person).trimStart()}撤回了这次调用，未执行。`,
  fateWithdrawn: (person) => `已由${name(person)}撤回`,
  callWithdrawn: (person, call) => `${name(person).trimStart()}撤回了“${call}”，任务未再继续。`,
  withdrewCall: (id) => `已撤回 ${id}，这次调用不会执行。`,
  withdrewTheirCall: (person, id, run) => `${person} 撤回了任务 ${run} 中的调用 ${id}。`,
  cannotWithdrawCutOff: () => "这次调用已经发出，可能已生效，无法撤回。需要有人确认它是否生效。",
  noCallToWithdraw: () => "这一项没有可撤回的调用。要结束任务，请取消它。",
};

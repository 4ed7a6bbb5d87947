import type { pausingPhrases as en } from "../en/pausing.ts";

const because = (reason: string): string => (reason ? `（原因：${reason}）` : "");

export const pausingPhrases: typeof en = {
  pausedBy: (person, reason) => `Intray 已被 ${person} 暂停${because(reason)}。`,
  pausedSince: (person, time, reason) => `Intray 已于 ${time} 被 ${person} 暂停${because(reason)}。`,
  untilResumed: () => "已批准的操作和其他变更，都要等管理员恢复后才会执行。",
  whatPauseStops: () =>
    "定时任务、Webhook 和邮件都不会启动任务，也不会执行任何变更。事件照常保存，审批照常进行。",
  sendResume: () => "如需继续，请管理员发送“恢复”，或执行 intray resume。",
  isPausedTitle: () => "Intray 已暂停",
  wasPausedAlready: () => "此前已处于暂停状态。",
  callsInFlight: (amount) =>
    amount === 0 ? "当前没有正在执行的变更操作。" : `有 ${amount} 项变更操作已经发出，会继续执行完。`,
  pauseButton: () => "暂停 Intray",
  resumeButton: () => "恢复 Intray",
  pauseReason: () => "原因",
  pauseReasonHint: () => "所有人都能看到。",
  resumedWith: (runs) => (runs === 0 ? "已解除暂停。" : `已解除暂停，${runs} 个等待中的任务将继续执行。`),
  nothingPaused: () => "Intray 未处于暂停状态。",
  thatPauseIsOver: () => "这次暂停此前已解除。",
  chooseSchedule: () =>
    "尚未做任何更改。请在下方选择定时任务；如果是针对整个 Intray，请单独发送“暂停”或“恢复”。",
  restorePauseEnded: () => "还原后的暂停已解除。",
  adminPauseRemains: () => "管理员设置的暂停仍然有效，如需解除请发送“恢复”。",
  restorePauseRemains: () =>
    "Intray 此前还从备份还原过，因此触发器仍未启用，所有变更操作仍需审批。请核对待办后再发送一次“恢复”。",
  wasPaused: () => "当时 Intray 处于暂停状态。",
  madeOnceResumed: () => "暂停解除后执行。",
  waitsForResume: () => "Intray 已暂停。",
  urgentWhilePaused: (run, pause, event) =>
    `暂停期间未处理：${event} · ${pause}管理员恢复后，任务 ${run} 才会继续。`,
};

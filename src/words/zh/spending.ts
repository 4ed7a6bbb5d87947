import { figure, money } from "../../lib/text.ts";
import type { DailyCap, spendingPhrases as en } from "../en/spending.ts";

const amountOf = (cap: DailyCap, amount: number): string =>
  cap === "costPerDay" ? money(amount) : `${figure(amount)} 个 token`;

export const spendingPhrases: typeof en = {
  ownCapReached: (person, cap, most) =>
    `${person} 今日的个人额度（${amountOf(cap, most)}）已用完（people.${person}.limits.${cap}）。`,
  shareUsed: (person, cap, most) =>
    `今日团队额度为 ${amountOf(cap, most)}（limits.${cap}），${person} 的用量已超出个人份额，剩余额度留给其他成员。`,
  onlyAdminLifts: (cause) =>
    `${cause}其名下需要调用模型的任务将在次日 0 点继续，管理员也可发送“重试 <任务编号>”放行。`,
  sharedCapSpentBy: (cause, person) => `${cause}用量最多的是 ${person}。`,
  spendingByPerson: () => "各成员用量",
  spenderHeading: () => "成员",
};

import type * as english from "../en/people.ts";
import { named } from "./terms.ts";

export const peoplePhrases: typeof english.peoplePhrases = {
  cardClosed: () => "此账号已无权使用 Intray，这张卡片已关闭。",
  ownerLeft: (person) => `负责人 ${person} 已无使用权限，任务已停止。`,
  skillWithdrawn: (person, skill) => `${person} 已无权使用 ${skill}。`,
  skillNotFor: (skill, person) =>
    `${skill} 仅限指定成员使用，不包括${named(person).trimEnd()}。管理员可以修改它的 users。`,
  serverNotFor: (skill, server, person) =>
    `${skill} 需要用到 ${server}，而它仅限指定成员使用，不包括${named(person).trimEnd()}。管理员可以修改它的 users。`,
  scheduleOfLeaver: (person) => `创建人 ${person} 已无使用权限，该定时任务已停止。`,
  triggerOwnerLeft: (person) => `负责人 ${person} 已无使用权限，该触发器已暂停。`,
  triggerApproverLeft: (person) => `${person} 已无使用权限，不能再审批该触发器的待办。负责人仍可审批。`,
  ruleApproverLeft: (person) =>
    `${person} 已无使用权限，也不会由他人代批。如果这条规则没有其他审批人，相关操作将一直等待审批。`,
  nobodyMayDecide: () =>
    "有一项紧急操作在等待审批，但规则指定的审批人都已无使用权限。请在 intray.yaml 中改为其他人。",
  escalationLeft: (person) => `${person} 已无使用权限，待办不会再升级给对方。`,
  memberLeft: (person) => `${person} 已无使用权限，其他成员不受影响。`,
  wasDisabled: () => "已被停用。遗留事项可在 Intray 页面的“成员”中查看。",
  isDisabled: (person) => `对方是已被停用的 ${person}。请在 Intray 页面的“成员”中重新启用。`,
  lastAdmin: (person) => `${person} 是唯一的管理员。请先在 intray.yaml 中指定其他管理员。`,
  notUnderPeople: (person) => `intray.yaml 中没有名为“${person}”的成员。`,
  nameAnotherOwner: () => "请在 intray.yaml 中更换负责人，或删除该触发器。",
  nameSomeoneElse: () => "请在 intray.yaml 中改为其他人。",
};

import type * as english from "../en/approvals.ts";

const WAYS_IN = { chat: "在聊天中", page: "在网页上", api: "通过 API" };
const listed = (people: string): string => people.replaceAll(", ", "、");

export const approvalsPhrases: typeof english.approvalsPhrases = {
  allOf: listed,
  afterEditBy: (allowed, person) => `${allowed}，修改人：${person}`,
  approvalGiven: (person, via) => `${person}（${WAYS_IN[via]}）`,
  approvalByEdit: (person, via) => `${person}（${WAYS_IN[via]}修改并批准）`,
  approvedSoFar: (people) => `已批准：${people}。`,
  needsApprovals: (amount, people) => `需要 ${listed(people)} 中的 ${amount} 人批准。`,
  needsApprovalsOfAll: (people) => `需要 ${listed(people)} 批准。`,
  stillNeedsApprovals: (amount, people) => `还需 ${listed(people)} 中的 ${amount} 人批准。`,
  stillNeedsAll: (people) => `还需 ${listed(people)} 批准。`,
  quorumOutOfReach: (amount, people) =>
    `无法执行：按规则还需 ${amount} 人批准，但${people ? `只有 ${listed(people)} 有权批准` : "已无人有权批准"}。`,
  nameMoreApprovers: () => "请在 intray.yaml 中为这条规则增加审批人。",
  approvalCounted: () => "已记下你的批准，操作尚未执行。",
  approvalsCounted: (amount) => `其中 ${amount} 项还需其他人批准才会执行。`,
  approvedAlready: () => "你已批准过，不会重复计数。",
  editGoesToOthers: () => "修改后的内容已交其他审批人审批。",
  editedByApprover: (person, names) =>
    `${person} 修改了 ${listed(names)}。以下是修改后的内容，此前的批准已作废。`,
  waitsForApprovers: (id) => `操作 ${id} 仍在等待审批，他人不能代批。`,
  noLongerYours: () => "这项操作已不需要你处理。",
  expiredHalfApproved: (people) => `已过期：只有 ${listed(people)} 批准，人数不足，未执行。`,
  tooFewApproved: (tool) => `${tool} 到期时批准人数不足，未执行。`,
  cutOffAndAskedAgain: () => "操作执行时中断，可能已经生效。重新执行需要再次批准。",
  moreApprovalsNeeded: () => "审批规则已变更，这项操作需要更多人批准。",
  rerunNeedsApprovals: (person) => `这项操作曾中断，可能已经生效。${person} 要求重新执行。`,
};

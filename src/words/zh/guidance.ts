import { figure } from "../../lib/text.ts";
import type { guidancePhrases as english } from "../en/guidance.ts";

export const guidancePhrases: typeof english = {
  guidanceTitle: () => "指导",
  rememberThis: () => "记住这条",
  rememberHint: (skills, characters) => `以后你的 ${skills} 任务都会参考这段话，最多 ${characters} 字。`,
  editNote: () => "修改原因",
  editNoteHint: () => "原因会反馈给 AI。",
  remembered: (skills) => `已记入 ${skills} 的指导。`,
  aboutGuidance: () => "这些指导只用于你自己的任务，不会改变哪些操作需要审批。",
  noGuidance: () => "还没有指导。拒绝或修改操作时，写下原因并勾选“记住这条”即可添加。",
  guidanceOfSkill: (skill, pieces, most) => `${skill}（${pieces}/${most} 条）`,
  forgetButton: () => "删除",
  guidanceRemoved: (skill, text) => `已删除 ${skill} 的指导：“${text}”`,
  guidanceRestored: (skill, text) => `已恢复 ${skill} 的指导：“${text}”`,
  noSuchGuidance: (id) => `你没有编号为 ${id} 的指导。`,
  nothingDecided: () => "本次决定未提交。",
  emptyGuidance: () => "请先写下要记住的内容。",
  guidanceTooLong: (most, length) =>
    `每条指导最多 ${most} 字，这条有 ${figure(length)} 字。请精简，或选择不记住。`,
  guidanceFull: (skill, most) => `你给 ${skill} 的指导已达 ${most} 条上限。可发送“指导 ${skill}”删除一条。`,
  onlyOwnerGuides: (owner) => `只有任务负责人 ${owner} 可以添加指导。`,
  guidanceNeedsCall: () => "只有处理审批或提问时才能添加指导。",
  guidanceNeedsModel: (skill) => `${skill} 按固定步骤执行，不使用模型，无法添加指导。`,
};

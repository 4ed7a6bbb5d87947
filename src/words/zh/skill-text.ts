import type { skillTextPhrases as english } from "../en/skill-text.ts";

export const skillTextPhrases: typeof english = {
  templateNotFilled: (template) =>
    `${template} 不会被替换：只有带 steps 的技能才是模板。输入和设置会另行提供给模型，请直接用文字指代，例如“输入内容”。`,
  toolNotListed: (tool) => `正文提到了 ${tool}，但模型无法调用它。请把它加入 tools，或从正文中删去。`,
  warningAtLine: (skill, line, warning) => `${skill} 第 ${line} 行：${warning}`,
};

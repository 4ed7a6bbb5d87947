import type { history as english } from "../en/history.ts";

export const history: typeof english = {
  recent: "最近的任务",
  matching: (words) => `包含“${words}”的任务`,
  none: "还没有任务。",
  noMatch: "没有任务同时包含这些关键词。可以少用几个词再试；只输入单词或编号的一部分时，至少要 3 个字符。",
  howToSearch: "加上关键词即可搜索，例如：历史 退款 48213",
  indexing: "较早的任务还在建立索引，结果可能不全，请过几分钟再试。",
  tooLong: (most) => `搜索内容最多 ${most} 个字符，请只保留几个关键词。`,
};

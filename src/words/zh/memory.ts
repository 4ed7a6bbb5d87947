import type * as english from "../en/memory.ts";

export const memory: typeof english.memory = {
  sources: "查到的笔记",
  gaps: "笔记中的缺口",
  byRun: (run) => `（由运行 ${run} 写入）`,
};

export const memoryPhrases: typeof english.memoryPhrases = {
  noteLacking: (question) => `没有笔记能支持：${question}`,
  noteOverdue: (file, since) => `${file} 已过期：应在 ${since} 复核。`,
  noteBaseOutdated: (file, base) => `${file} 依赖的 ${base} 已过期。`,
  noteSuperseded: (file, by) => `${file} 已被 ${by} 取代。`,
  noteConflict: (file, other) => `${file} 与 ${other} 相互矛盾。`,
  noteCitesMissing: (file, target) => `${file} 引用的 ${target} 不存在，或本次运行无权查看。`,
  notesUnused: () => "memory/ 中有笔记因出错而无法查到。运行 intray check 可列出它们。",
};

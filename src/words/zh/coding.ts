import type * as english from "../en/coding.ts";

export const coding: typeof english.coding = {
  owned: (patterns, given, changed, files) =>
    `它负责 ${patterns}${given && `，后来又获准修改 ${given}`}。共改动 ${changed} 个文件，均在此范围内：${files}`,
  proof: (gate) => `Intray 在这些文件的干净检出上亲自运行了 \`${gate}\`，结果通过。`,
  ifTheGateFails: (failures) =>
    `未通过检查的改动不会提请发布。${failures > 0 ? `它曾因此被退回 ${failures} 次。` : "这次改动首次核查即通过。"}即使之后检查失败，这也只是草稿：Intray 从不合并。`,
  to: (remote, branch, base) => `${remote}：从 ${branch} 到 ${base} 的草稿`,
  byTheCoder: "这次改动由模型编写。以下是它的自述：",
  opened: (title) => `已创建草稿拉取请求：${title}`,
  unchanged: (title) => `没有改动代码：${title}`,
  stuck: (cause) => `改动未通过核查，尚未推送任何内容。${cause}`,
  tried: (tries) => `已提交 ${tries} 次。你写的建议会转交给它。`,
  options: ["继续尝试", "换个思路重来"],
};

export const codingPhrases: typeof english.codingPhrases = {
  inLineBehind: (run) => `正在等待同一仓库中排在前面的运行 ${run}。`,
  gateFailed: (gate, output) => `检查命令 ${gate} 未通过。${output}`,
  gateUnrunnable: (gate, output) => `检查命令 ${gate} 无法运行。${output}`,
  stillStrays: (files) => `它仍在修改不归它负责的文件：${files}。`,
  workKept: () => "已做的改动会保留，可以重试。",
};

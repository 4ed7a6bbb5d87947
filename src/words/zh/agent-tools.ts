import type * as english from "../en/agent-tools.ts";

const listed = (verb: string, files: string[]) => (files.length > 0 ? [`${verb} ${files.join("、")}`] : []);

export const agentTools: typeof english.agentTools = {
  edit: (path) => `修改 ${path}`,
  write: (path) => `写入 ${path}`,
  changes: (deleted, added, edited) =>
    [...listed("删除", deleted), ...listed("新建", added), ...listed("修改", edited)].join("；"),
  patch: "补丁",
  titles: {
    command: "命令",
    description: "用途",
    timeout: "超时（毫秒）",
    run_in_background: "后台运行",
    dangerouslyDisableSandbox: "在沙箱外运行",
    file_path: "文件",
    content: "写入后的完整内容",
    old_string: "原内容",
    new_string: "替换为",
    replace_all: "全部替换",
  },
};

export const agentToolNames: typeof english.agentToolNames = {
  "client:Bash": "执行命令",
  "client:Edit": "修改文件",
  "client:Write": "写入文件",
  "client:Read": "读取文件",
  "client:apply_patch": "修改代码",
  "client:WebFetch": "读取网页",
  "client:WebSearch": "搜索网页",
  "client:Agent": "启动子 Agent",
};

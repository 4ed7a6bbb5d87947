import type * as english from "../en/bundled-skills.ts";

export const bundledSkills: typeof english.bundledSkills = {
  "alert-triage": "告警排查",
  assistant: "助手",
  browser: "浏览器助手",
  "card-question": "答疑",
  concierge: "管家",
  "channel-summary": "群聊摘要",
  "error-to-fix": "报错修复",
  "error-to-issue": "报错建单",
  "folder-watch": "文件夹监控",
  "mail-triage": "邮件处理",
  note: "笔记",
  "pr-brief": "PR 简报",
  "send-reminder": "提醒",
  reconcile: "银行对账",
  "site-watch": "网页监控",
};

export const bundledTools: typeof english.bundledTools = {
  "api:ledger:createAdjustment": "调账",
  "api:ledger:listEntries": "查询账面记录",
  "mcp:files:write_file": "写入文件",
  "mcp:files:edit_file": "修改文件",
  "mcp:files:move_file": "移动文件",
  "mcp:files:create_directory": "新建文件夹",
  "mcp:browser:browser_navigate": "打开网页",
  "mcp:browser:browser_navigate_back": "返回上一页",
  "mcp:browser:browser_click": "点击",
  "mcp:browser:browser_type": "输入文字",
  "mcp:browser:browser_fill_form": "填写表单",
  "mcp:browser:browser_select_option": "选择选项",
  "mcp:browser:browser_press_key": "按键",
};

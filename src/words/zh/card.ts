import { figure } from "../../lib/text.ts";
import type * as english from "../en/card.ts";
import { agentToolNames, agentTools } from "./agent-tools.ts";
import { bundledSkills, bundledTools } from "./bundled-skills.ts";
import { duration, labelled } from "./terms.ts";

const andOthers = (address: string, others: number) =>
  others > 0 ? `${address} 等 ${others + 1} 人` : address;

export const card: typeof english.card = {
  heading: (tool, values) => (values.length > 0 ? `${tool}：${values.join("，")}` : tool),
  mailTo: (address, others, subject) => `发邮件给 ${andOthers(address, others)}：${subject}`,
  replyTo: (address, others, subject) => `回复 ${andOthers(address, others)}：${subject}`,
  approve: (heading) => `待审批 · ${heading}`,
  didItHappen: (heading) => `是否已生效？${heading}`,
  awaitsApproval: (heading) => `等待他人审批 · ${heading}`,
  outcomeUnknown: (heading) => `结果待确认 · ${heading}`,
  withDetail: labelled,
  marked: (marks, text) => marks.map((mark) => `【${mark}】`).join("") + text,
  causeThenQuestion: (cause, question) => `${cause.replace(/[。.]$/, "")}。${question}`,
  about: "事由：",
  askedFor: (person) => `${person} 的请求：`,
  session: (name) => `会话 ${name}`,
  startedBy: "来源：",
  events: (amount, since, resolved) =>
    `（${since && `${since} 起`}共 ${figure(amount)} 条${resolved > 0 ? `，已恢复 ${resolved} 条` : ""}）`,
  alsoAbout: (titles) => `同时还有：${titles.join("；")}`,
  agentSays: "AI 说明：",
  cause: "原因：",
  result: "执行结果",
  yesOrNo: (isOn) => (isOn ? "是" : "否"),
  leftEmpty: (labels) => `留空：${labels.join("、")}`,
  empty: "（空）",
  leftOut: "（不填）",
  wasEdited: (label, was, is) => `已修改 ${label}：${was} → ${is}`,
  editOf: (label) => `${label}（修改内容）`,
  changeTo: (label) => `${label}（变更内容）`,
  repeatWaits: (what, run) => `任务 ${run} 中有相同的操作也在等待审批。${what}`,
  repeatMade: (what, when, by, isSure) =>
    `${isSure ? "此前已执行过" : "此前已发出过，可能已生效"}（${when}，${by ? `${by} 批准` : "未经审批"}）。${what}`,
  earlier: (ms) => (ms >= 1000 ? `${duration(ms)}前` : "刚才"),
  alsoAsked: (people) => `同时通知了 ${people.join("、")}`,
  escalates: (people, time) => `${time} 升级给 ${people.join("、")}`,
  expires: (time) => `${time} 过期`,
  weekdayFormat: "ccc HH:mm",
  asksBecause: (why) => `审批原因：${why}。`,
  whyItAsks: (tool, why) => `${tool} 的审批原因：${why}。`,
  builtins: {
    "builtin:exec": "执行命令",
    "builtin:send_mail": "发送邮件",
    "builtin:fetch": "访问网页",
    "builtin:delegate": "委派任务",
    "builtin:attach": "添加附件",
    "builtin:read_table": "读取表格",
    "builtin:remember": "记笔记",
    "builtin:worktree_start": "开始修改代码",
    "builtin:worktree_widen": "保留范围外的改动",
    "builtin:worktree_publish": "提交草稿 PR",
  },
  builtinArguments: {
    to: "收件人",
    sheet: "工作表",
    headerRow: "表头所在行",
    encoding: "文字编码",
    limit: "数量上限",
    cc: "抄送",
    subject: "主题",
    body: "正文",
    stdin: "标准输入",
    timeoutSeconds: "超时（秒）",
  },
  bundledSkills,
  bundledTools,
  agentTools,
  agentToolNames,
};

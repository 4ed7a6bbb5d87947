import { figure } from "../../lib/text.ts";
import type * as en from "../en/enclosed.ts";

export const enclosedPhrases: typeof en.enclosedPhrases = {
  enclosedCut: (most) => `消息附带的内容较长，只传递了其中 ${figure(most)} 个字符。`,
  threadCut: (left) => `话题较长，已略去较早的 ${figure(left)} 条消息。`,
  threadTooLong: (most) => `话题较长，只读取了前 ${figure(most)} 条消息。`,
  enclosedNeedsScope: (scopes) =>
    `无法读取这条消息引用的内容。管理员可为应用添加 ${scopes} 权限；在此之前，请直接粘贴文字。`,
  enclosedKeptPrivate: () => "相关消息位于私密会话中，未予传递。",
  enclosedGone: () => "这条消息引用的内容已被删除，或 Intray 无权查看。",
  enclosedNotFetched: (cause) => `未能获取这条消息引用的内容：${cause}`,
};

export const enclosed: typeof en.enclosed = {
  label: "附带内容",
  kinds: { forwarded: "转发", quoted: "引用", thread: "话题消息", table: "表格", attachment: "卡片或预览" },
  more: (amount) => `另有 ${amount} 条`,
  wasEdited: (person, text) => `${person} 已将请求改为“${text}”。此项是按修改前的内容提出的。`,
  wasDeleted: "发起此任务的消息已被撤回或删除。",
  editStartsNothing: "编辑消息不会改变已有的结果，也不会启动新任务。请重新发送一条消息。",
  editCameTooLate: (run) =>
    `任务 ${run} 仍按修改前的内容进行。如需更改，请发送“取消 ${run}”，再重新发送消息。`,
  notPaused: "Intray 并未整体暂停。如需全部停止，请单独发送“暂停”。",
};

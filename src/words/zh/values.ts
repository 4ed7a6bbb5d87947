import type * as english from "../en/values.ts";

export const valuesPhrases: typeof english.valuesPhrases = {
  tooManyDigits: () => "其中有数字位数太多，无法原样发送。如果工具在此处接受文本，请给它加上引号。",
  tooManyDigitsForNumber: () => "此处必须是数字，但位数太多，无法原样发送。",
  notAProgram: (program, listed) => `该技能不能执行“${program}”，只能执行：${listed}。`,
  scriptChanged: () => "发起审批后，技能的脚本或同目录下的文件有改动，因此尚未执行，需要重新审批。",
  notAHost: (host, listed) => `该技能不能访问 ${host}，只能访问：${listed}。`,
  notAWebAddress: () => "网址须以 https:// 或 http:// 开头。",
  loginInAddress: () => "网址中不能包含用户名或密码。",
  notARecipient: (who, listed) => `该技能不能给 ${who} 发邮件，允许的收件人：${listed || "无"}。`,
  leadingZero: () => "此处必须是数字，而数字会丢掉开头的 0。",
};

export const valuesWords: typeof english.valuesWords = {
  leaveOut: "不传此参数",
  typed: { empty: "（空）", leaveOut: "（不传）", none: "（无）" },
  noItem: "（不选）",
  none: "无",
  blankSendsNull: "留空则传 null。",
  typeForNull: (word) => `要传 null，请填${word}。`,
  byDefault: (value) => `默认值：${value}。`,
  blankLeavesOut: "留空则不传此参数。",
  blankLeavesOutOrType: (word) => `留空则不传此参数。要传空值，请填${word}。`,
  sentEmpty: "留空则传空值。",
  sentEmptyOrType: (word) => `留空则传空值。不想传此参数，请填${word}。`,
  spaceMarks: "␣ 表示空格，⬚ 表示全角空格，⇥ 表示制表符，↵ 表示换行。",
};

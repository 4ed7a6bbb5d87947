import type * as english from "../en/trials.ts";

export const trialPhrases: typeof english.trialPhrases = {
  wouldBeSilent: () => "正式执行时会保持静默，不发简报。",
  trialNeedsLogin: (server) => `需要使用你自己的 ${server} 账号。请先发送“登录 ${server}”，再重新试运行。`,
  onlyAdminNamesModel: (models) => `只有管理员可以指定其他模型。该技能可用的模型：${models}。`,
  skillHasNoModel: (skill) => `${skill} 由固定步骤组成，不使用模型。`,
  wentSilent: (change, run, skill) =>
    `此前每次都有汇报，但${change}变更后，任务 ${run} 没有汇报。如果不符合预期，可用这条命令对比：intray replay ${skill}`,
  itsText: () => "技能内容",
  itsModel: () => "模型",
  itsGuidance: () => "指导",
};

export const trial: typeof english.trial = {
  button: "试运行",
  pick: "试运行技能",
  usage: "请发送“试运行 <技能> [输入]”。发送“技能”可查看所有技能。",
  about: "试运行会读取真实数据，但不做任何更改，只展示正式执行时会做什么。",
  started: (skill, run) => `正在试运行 ${skill}（任务 ${run}），不会做任何更改。`,
  title: (title) => `试运行：${title}`,
  isOne: "这是一次试运行。",
  ofSchedule: (name) => `使用定时任务 ${name} 的输入和设置。`,
  toldTime: (time) => `模拟的时间为 ${time}。`,
};

export const versions: typeof english.versions = {
  version: (version) => `版本 ${version}`,
  model: (model) => `模型 ${model}`,
  since: (day) => `${day} 起`,
  instructions: "提示词：系统指令",
  opening: "提示词：首条消息",
  silent: (share) => `静默率 ${share}。`,
};

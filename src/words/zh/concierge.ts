import type * as english from "../en/concierge.ts";

export const concierge: typeof english.concierge = {
  headings: {
    start_skill: (skill) => `启动技能：${skill}`,
    add_schedule: (skill, when) => `定时执行${spaced(skill)}：${when}`,
    add_reminder: (time) => `在 ${time} 提醒你`,
    change_schedule: (name, when) => `修改定时任务 ${name}：${when}`,
    pause_schedule: (name) => `暂停定时任务 ${name}`,
    resume_schedule: (name) => `恢复定时任务 ${name}`,
    remove_schedule: (name) => `删除定时任务 ${name}`,
    change_settings: (settings) => `修改你的设置：${settings.join("、")}`,
  },
  labels: {
    skill: "技能",
    input: "任务内容",
    when: "执行时间",
    next: "接下来",
    before: "修改前",
    inputBefore: "修改前的任务内容",
    often: "频率",
    days: "日期",
    time: "时间",
    cron: "Cron",
    at: "日期和时间",
    deliver: "发送方式",
    report: "汇报内容",
    text: "提醒内容",
    unless: "届时先查看，以下情况不提醒",
    digestAt: "日报时间",
    quiet: "免打扰时段",
    pingsPerDay: "每日提醒次数",
    timezone: "时区",
    locale: "语言",
  },
  hints: {
    at: "如 2027-01-08 09:00。",
    cron: "依次为分、时、日、月、星期。",
    unless: "留空则一定提醒。",
    quiet: "如 22:00-08:00；不需要则填 none。",
    pingsPerDay: "填整数；不限次数则填 unlimited。",
  },
  inZone: (times, zone) => `${times}（${zone}）`,
  otherZone: (zone) => `你的时区是 ${zone}，而这些时间是按其他时区填写的。`,
  oneTiming: "执行时间只能选一种写法：频率加时间、具体的日期和时间，或 cron 表达式。",
  noSuchSchedule: (name) => `你没有名为 ${name} 的定时任务。`,
  changedSince: "提出这项修改之后，该定时任务已有变动。",
  noSetting: "请至少填写一项设置。",
  greeting:
    "你好！我可以帮你启动技能、查看做过的事、设置定时任务或提醒、修改个人设置。发送“帮助”可查看全部命令。",
  nothingToAdd: "没有要补充的了。发送“帮助”可查看全部命令。",
  stillWaiting: "尚未批准",
  cannotTell: "根据这张卡片上的信息无法回答这个问题。该事项仍在等待处理。",
  notYetApproved: "回复消息不等于批准，该事项仍在等待。确认同意请点击“批准”。",
};

function spaced(name: string): string {
  return /^\w/.test(name) ? ` ${name}` : name;
}

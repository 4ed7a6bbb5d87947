import { DateTime } from "luxon";
import type * as english from "../en/rotas.ts";
import { sentences } from "./terms.ts";

const moment = (time: number, zone: string): string =>
  DateTime.fromMillis(time, { zone, locale: "zh" }).toFormat("M月d日 ccc HH:mm");

export const rotasPhrases: typeof english.rotasPhrases = {
  nowOnDuty: (rota, relieved, until, zone) =>
    `你已接替 ${relieved} 在 ${rota} 值班，至 ${moment(until, zone)}。`,
  actionsPassedOn: (amount) => `${amount} 项待办已转交给你。`,
  urgentRunPassedOn: (run, relieved, result) =>
    `任务 ${run} 已由 ${relieved} 交接给你，尚无人认领。${result}`,
  alarmPassedOn: (relieved, trouble) => sentences([trouble, `已由 ${relieved} 交接给你。`]),
  shiftTaken: (rota, taker, from, until, zone) =>
    `${taker} 替你值 ${rota} 的班：${moment(from, zone)} 至 ${moment(until, zone)}。`,
  shiftGivenBack: (rota, taker, from, until, zone) =>
    `${taker} 取消了替班，${rota} 的这一班改由你值：${moment(from, zone)} 至 ${moment(until, zone)}。`,
  noSuchRota: (rota) => `没有名为“${rota}”的值班表。`,
  onlyRotaMember: (rota) => `只有 ${rota} 的成员才能替班。`,
  shiftIsOver: () => "这一班已经结束。",
  shiftTooFarOff: () => "最多只能提前一年替班。",
  shiftHasChanged: () => "值班表已有变动，请发送“值班”查看最新排班。",
  shiftNotTaken: () => "你没有替这一班，无需取消。",
};

export const rotas: typeof english.rotas = {
  title: "值班",
  none: "还没有值班表。管理员可在 intray.yaml 的 rotas 下添加。",
  nobodyLeft: "成员均已离开，当前无人值班。",
  onDuty: (person, until) => `当前值班：${person}，至 ${until}`,
  inShort: (rota, person) => `${rota} 由 ${person} 值班`,
  coming: (person, from) => `${from} 起：${person}`,
  inPlaceOf: (person, other) => `${person}（替 ${other}）`,
  away: (person, deputy) =>
    deputy ? `${person} 暂时离开，由 ${deputy} 代为处理。` : `${person} 暂时离开，且无人可以代理。`,
  timesIn: (zone) => `时区：${zone}`,
  more: (amount) => `另有 ${amount} 个值班表，发送“值班 <名称>”可查看。`,
  take: "我来替班",
  giveBack: "取消替班",
  taken: (rota, from, until) => `${rota} 的这一班由你值：${from} 至 ${until}。`,
  givenBack: (rota, person) => `已取消替班，${rota} 的这一班改由 ${person} 值。`,
  holidays: "近期假期",
  workdays: "调休上班",
  dayFormat: "yyyy年M月d日（ccc）",
  dayRange: (from, to) => `${from}至 ${to}`,
  moreDays: (amount) => `另有 ${amount} 项`,
};

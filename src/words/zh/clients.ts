import type { clientsPhrases as en } from "../en/clients.ts";
import { inMinutes } from "../en/health.ts";
import { duration, named } from "./terms.ts";

export const clientsPhrases: typeof en = {
  noOutcome: (client, ms) => `${client} 已取走批准，但 ${duration(ms)}内没有回报执行结果。`,
  outcomeCameLate: (client) => `${client} 已补报执行结果。`,
  happenedAfterAll: (client, tool, person, run) =>
    `${client} 补报 ${tool} 已执行成功，而此前${named(person)}确认的是未生效。请勿重复执行。发送“查看 ${run}”可查看该操作。`,
  failedAfterAll: (client, tool, person, run) =>
    `${client} 补报 ${tool} 执行失败，而此前${named(person)}确认的是已生效。发送“查看 ${run}”可查看该操作。`,
  neverClaimed: (client, tool) => `${client} 一直没有取走 ${tool} 的批准，该操作未执行。`,
  withdrawnByClient: (client) => `${client} 不再需要执行该操作。`,
  clientSaysFailed: (client) => `${client} 报告任务失败。`,
  endedBeforeOutcome: (client) => `${client} 尚未回报执行结果，任务就已结束。`,
  clientIsNoSkill: (client) =>
    `${client} 是客户端，在 Intray 之外运行。Intray 无法启动它、重做它的任务，也无法给它发消息。`,
  guidanceNeedsSkill: (client) => `${client} 是客户端，指令由它自己管理，Intray 无法替它记住。`,
  tooMuchIsUrgent: (amount) => `已有 ${amount} 项紧急事项无人处理，之后发来的按普通事项处理。`,

  upToClient: (client) => `接下来由 ${client} 自行执行。`,
  clientGaveNoOutcome: (client) => `${client} 没有回报执行结果。`,
  clientMayHaveCalled: (client) =>
    `无法确定 ${client} 是否已执行该操作。这次批准不能再次使用，请核实后选择。`,
  unreported: () => "未回报结果",
  unreportedBut: (person, happened) => `未回报结果，经 ${person} 确认${happened ? "已生效" : "未生效"}`,

  clientIsQuiet: (client, time, expectedMs) =>
    `${client} 已失联。最近一次联系是 ${time}，预期至少每 ${duration(expectedMs)}联系一次。`,
  clientNeverHeard: (client, time, expectedMs) =>
    `${client} 自 ${time} 添加以来从未联系过，预期至少每 ${duration(expectedMs)}联系一次。`,
  downMeanwhile: (ms) => `其间 Intray 自身至少停机 ${duration(inMinutes(ms))}，它可能尝试过但没能连上。`,
  requestRefused: (cause, nextStep) => `有请求被拒绝。${cause}${nextStep}`,
  requestsRefused: (amount, cause) => `已拒绝 ${amount} 次请求，此后没有一次成功。${cause}`,
  formerClientToken: () => "该客户端仍在使用旧令牌。",
  clientHasOperatorToken: (client) => `${client} 用的是运维令牌，而该令牌可以审批。`,
  clientNamedAsSkill: (client) => `有技能也叫 ${client}，审批规则无法区分两者。`,
  clientTooFrequent: (client, perMinute) => `${client} 每分钟最多发送 ${perMinute} 次请求（perMinute）。`,
  tooManyAsksWait: (client, amount) => `${client} 已有 ${amount} 项操作在等待处理。`,
  requestTooLarge: () => "请求体过大。",

  checkClient: () => "请确认它仍在运行，并且能连上 Intray。再次收到它的消息后，此提示自动消除。",
  giveClientToken: () => "请把 intray.yaml 里的新令牌配置给它。",
  changeClientToken: () => "请给它单独配置一个令牌。",
  renameClient: () => "请在 intray.yaml 里给该客户端改名。",
  raiseClientRate: () => "请让它降低频率，或在 intray.yaml 里调高它的 perMinute。",
  decideOrWithdrawAsks: () => "请先处理这些事项，或让客户端撤回一部分。",
  haveClientSendLess: () => "请让该客户端减少单次发送的数据量。",
  seeClientsFailure: (run) =>
    `发送“查看 ${run}”了解原因，并到客户端一侧排除。它的任务成功一次后，此提示自动消除。`,
};

import type * as english from "../en/health.ts";
import { inMinutes } from "../en/health.ts";
import { duration, sentences } from "./terms.ts";

const parts: Record<english.PartKind, (name: string) => string> = {
  store: (name) => `数据库 ${name}`,
  pause: () => "已暂停",
  configuration: (name) => `配置 ${name}`,
  platform: (name) => `聊天平台 ${name}`,
  model: (name) => `模型 ${name}`,
  server: (name) => `服务 ${name}`,
  tool: (name) => `工具 ${name}`,
  mailbox: (name) => `邮箱 ${name}`,
  webhook: (name) => `Webhook ${name}`,
  delivery: (name) => `发给 ${name} 的消息`,
  budget: (name) => `${name} 的额度`,
  trigger: (name) => `触发器 ${name}`,
  client: (name) => `客户端 ${name}`,
};

export const healthPhrases: typeof english.healthPhrases = {
  notConfined: (why) => `MCP 服务和程序没有在沙箱中运行，可以读到 Intray 的密钥：${why}。`,
  partNamed: (kind, name) => parts[kind](name).trim(),
  unwellSince: (time) => `自 ${time} 起`,
  whatToDo: (step) => `处理建议：${step}`,
  workingParts: (names) => `正常：${names}。`,
  heldUpByAbove: () => "受上述问题影响。",
  notWorking: () => "当前状态异常。",
  askAnAdmin: () => "请联系管理员，管理员可在状态中看到原因。",

  stillUnwell: (cause, lastedMs, step) =>
    sentences([
      cause,
      inMinutes(lastedMs) > 0 ? `已持续 ${duration(inMinutes(lastedMs))}。` : "",
      `处理建议：${step}`,
    ]),
  storeIsBack: (lastedMs, cause) =>
    `此前有 ${duration(inMinutes(lastedMs) || lastedMs - (lastedMs % 1000))}无法保存数据，期间的 Webhook、命令和点击均被拒绝。现已恢复，请确认发送方已重发。当时的原因：${cause}`,
  storeWasDown: () => "当时 Intray 的数据库无法写入。",
  runsHeld: (amount, skill) => `${skill} 有 ${amount} 个任务因故障挂起。故障排除后，未做过更改的会自动继续。`,
  runsLeftParked: (amount, skill, run) =>
    `${skill} 有 ${amount} 个任务因故障挂起。故障已排除，但自动继续有风险。请发送“查看 ${run}”了解${amount === 1 ? "" : "第一个任务的"}详情，再发送“重试 ${run}”或“取消 ${run}”。`,
  noLongerNeeded: () => "故障排除时，对应的事件已恢复，或已由新任务接手。",

  diskIsFull: (path) => `磁盘已满或出现故障，无法写入 ${path}。`,
  databaseOutOfReach: (name, cause) => `无法连接 ${name}：${cause}。`,
  storeHangs: () => "已有 5 秒无响应。",
  storeWasDownAtStop: () => "Intray 上次停止时，数据库无法写入。",
  platformDown: (cause) => `Intray 收不到该平台的点击和命令。${cause}。`,
  credentialsRefused: (answer) => `凭据被拒绝：${answer}`,
  notGettingThrough: (actions, cause) => `消息无法送达，有 ${actions} 项待办未处理。${cause}`,
  runsAtDailyCap: (amount) => `${amount} 个任务因达到每日上限已挂起。`,
  lastRunsFailed: (amount, cause) =>
    `${amount === 1 ? "最近一次任务失败" : `已连续失败 ${amount} 次`}。${cause}`,

  makeRoom: () => "清理磁盘空间，之后任务会自动继续。",
  checkDatabase: () => "检查数据库及其磁盘或连接。Intray 会持续重试。",
  readTheLog: () => "查看 Intray 的日志。",
  mendFile: () => "修正文件并保存。在此之前沿用上一个正确的版本。",
  checkThenResume: () => "先核对待办，再点“恢复触发器”。",
  checkPlatform: () => "Intray 会持续重试。若一直未恢复，请检查网络和应用凭证，期间可在本地页面处理待办。",
  renewModelKey: () => "在 .env 中填入有效的密钥，无需重启。",
  checkModelAccount: () => "检查服务商账户的余额。",
  checkProvider: () => "Intray 会持续重试。若一直未恢复，请检查服务商的状态和地址。",
  renewToolKey: () => "在 .env 中更新对应的令牌，无需重启。",
  checkServer: () => "Intray 会持续重试。若一直未恢复，请执行 intray check。",
  mendServerEntry: () => "修正或批准 .mcp.json 中的对应配置。查看详情请执行 intray check。",
  checkMailbox: () => "Intray 会持续重试，邮件不会丢失。若一直未恢复，请检查邮件服务器和密码。",
  deliveryIsRetried: () => "Intray 会持续重试。若一直未恢复，可在本地页面处理待办。",
  checkChatId: () => "已停止重试。请检查 intray.yaml 中对方的聊天 ID，或请对方给 Intray 发一条消息。",
  raiseDailyCap: () => "在额度卡片上点“继续”，或调高 intray.yaml 中的 limits，否则任务将在次日 0 点继续。",
  mendSkill: () => "排除上述问题，或暂停该触发器。",
  seeFailedRun: (run) => `发送“查看 ${run}”了解原因，排除后重试。任务成功一次后，此提示自动消除。`,
};

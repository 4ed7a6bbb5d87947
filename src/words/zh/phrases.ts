import type { Words } from "../en/index.ts";
import { accountsPhrases } from "./accounts.ts";
import { answersPhrases } from "./answers.ts";
import { approvalsPhrases } from "./approvals.ts";
import { clientsPhrases } from "./clients.ts";
import { codingPhrases } from "./coding.ts";
import { doorPhrases } from "./door.ts";
import { enclosedPhrases } from "./enclosed.ts";
import { guidancePhrases } from "./guidance.ts";
import { healthPhrases } from "./health.ts";
import { heldUpPhrases } from "./held-up.ts";
import { loginsPhrases } from "./logins.ts";
import { mailPhrases } from "./mail.ts";
import { memoryPhrases } from "./memory.ts";
import { pausingPhrases } from "./pausing.ts";
import { peoplePhrases } from "./people.ts";
import { platformsPhrases } from "./platforms.ts";
import { providersPhrases } from "./providers.ts";
import { readingChatPhrases } from "./reading-chat.ts";
import { replayPhrases } from "./replay.ts";
import { rotasPhrases } from "./rotas.ts";
import { secretsPhrases } from "./secrets.ts";
import { sendersPhrases } from "./senders.ts";
import { serversPhrases } from "./servers.ts";
import { skillTextPhrases } from "./skill-text.ts";
import { spendingPhrases } from "./spending.ts";
import { storagePhrases } from "./storage.ts";
import { tablesPhrases } from "./tables.ts";
import { bounds, caps, decided, duration, labelled, named, risks, sentences, types } from "./terms.ts";
import { trialPhrases } from "./trials.ts";
import { urgentPhrases } from "./urgent.ts";
import { valuesPhrases } from "./values.ts";

const decisionsIn = (list: string): string =>
  Object.entries(decided)
    .flatMap(([type, word]) => (list.split(/[^\w-]+/).includes(type) ? `“${word}”` : []))
    .join("、");

/** The validator words a broken rule in English, and that is what is stored. */
const RULES: [RegExp, string][] = [
  [/^must NOT have more than (\d+) characters$/, "最多 $1 个字符。"],
  [/^must NOT have fewer than (\d+) characters$/, "至少 $1 个字符。"],
  [/^must NOT have more than (\d+) (?:items|properties)$/, "最多 $1 项。"],
  [/^must NOT have fewer than (\d+) (?:items|properties)$/, "至少 $1 项。"],
  [/^must NOT have duplicate items.*$/, "不能有重复项。"],
  [/^must be multiple of (.+)$/, "必须是 $1 的整数倍。"],
  [/^must match (?:pattern|format) "(.*)"$/s, "格式不正确，须符合 $1。"],
];

function brokenRule(rule: string): string {
  const known = RULES.find(([pattern]) => pattern.test(rule));
  return known ? rule.replace(...known) : `不符合工具的要求（${rule}）。`;
}

const platformName = (id: string): string => ({ feishu: "飞书", slack: " Slack " })[id] ?? ` ${id} `;

export const phrases: Words["phrases"] = {
  ...approvalsPhrases,
  ...clientsPhrases,
  ...codingPhrases,
  ...urgentPhrases,
  ...doorPhrases,
  ...enclosedPhrases,
  ...guidancePhrases,
  ...healthPhrases,
  ...heldUpPhrases,
  ...replayPhrases,
  ...pausingPhrases,
  ...skillTextPhrases,
  ...spendingPhrases,
  ...tablesPhrases,
  ...trialPhrases,
  ...peoplePhrases,
  ...rotasPhrases,
  ...readingChatPhrases,
  ...valuesPhrases,
  ...storagePhrases,
  ...secretsPhrases,
  ...mailPhrases,
  ...memoryPhrases,
  ...platformsPhrases,
  ...sendersPhrases,
  ...serversPhrases,
  ...loginsPhrases,
  ...accountsPhrases,
  ...providersPhrases,
  ...answersPhrases,
  both: (first, second) => sentences([first, second]),
  named: labelled,
  person: (key) => key,
  inEachLanguage: (_english, chinese) => chinese,
  didYouMean: (word) => `你是否想输入“${word}”？`,

  noSuchAction: (id) => `没有编号为“${id}”的待办。发送“待办”可查看列表。`,
  noSuchRun: (id) => `没有编号为“${id}”的任务。`,
  noSuchLetter: (id) => `没有编号为“${id}”的简报。`,
  noSuchSkill: (id) => `没有名为“${id}”的技能。`,
  skillUnavailable: (id, cause) => `技能“${id}”不可用。${cause}`,
  onlyDecider: (person) => `只有 ${person} 可以处理这项待办。`,
  onlyOverseer: (person) => `只有 ${person} 或管理员可以操作该任务。`,
  onlyReader: (person) => `这份简报是给 ${person} 的。`,
  onlyContinuer: (person) => `只有 ${person} 可以继续这个话题。`,
  onlyAdmin: () => "仅管理员可操作。",
  noModelToAnswer: (skill) => `${skill} 按固定步骤执行，不支持追问。`,
  longThread: (most) => `该话题已达到 ${most} 轮的上限，请另开话题。`,
  draftGone: () => "原消息已失效，请重新发送。",
  requestAnswered: () => "该申请已处理或已过期。",
  alreadyDecided: (decision, person) => `此项已由 ${person} ${decided[decision]}。`,
  alreadyWithdrawn: (cause) => `此项已撤回。${cause}`,
  alreadyExpired: () => "此项已过期，未执行。可在对应的简报中点“重新运行”。",
  editDenied: (reason) => `规则不允许这样修改，此项仍待审批。${reason}`,
  editNeeds: (people) => `修改后的参数只有 ${people} 可以批准，此项保持原样，仍待审批。`,
  notParked: () => "该任务未挂起。",
  overtaken: () => "已有更新的任务检查过，无需重试。",
  wouldRepeatChange: () => "已经做过更改，从头再来可能重复执行。",
  eventMovedOn: () => "对应的事件已恢复，或已由新任务接手。",
  triedAgainAlready: () => "已经重试过了。",
  threadWentOn: () => "该话题已有后续任务，无法重试。",
  notYourSkill: (skill) => `你无权使用 ${skill}。管理员可以在 intray.yaml 中修改。`,
  trustMoved: () => "等级在这份列表生成后已有变化，请重新查看。",
  trustGone: () => "这项信任已被撤销或重置。",
  alreadyEnded: () => "该任务已结束。",
  takesOnly: (allowed, given) => `这项待办不接受${decisionsIn(given)}，只接受${decisionsIn(allowed)}。`,
  emptyResponse: () => "请填写回答。",
  longMessage: () => "内容不能超过 10,000 个字符。",
  largeInput: () => "输入超过了 256 KiB。请把内容存入工作区的文件，再给出文件名。",
  notInBulk: () => "这一项需要查看全文，并单独批准。",

  required: () => "此项必填。",
  noSuchArgument: () => "该工具没有这个参数。",
  cannotBeEdited: () => "此项不能修改。",
  mustBeType: (type) => `必须是${types[type]}。`,
  mustBeOneOf: (choices) => `必须是以下之一：${choices}。`,
  mustBeWithin: (bound, limit) => `${bounds[bound]} ${limit}。`,
  breaksRule: brokenRule,
  faultAt: (path, fault) => `${path}：${fault}`,

  unchanged: () => "没有变化。",
  finished: () => "已完成。",
  changedInSilence: () => "已完成更改，没有其他说明。",
  stepRejected: (person, reason) => `${named(person).trimStart()}拒绝了其中一项操作，任务到此结束。${reason}`,
  callRejected: (person, call, reason) =>
    `${named(person)}拒绝了“${call}”，任务到此结束。${reason && `原因：${reason}`}`.trim(),
  callDidNotHappen: (person, call) =>
    `“${call}”中断后，${named(person).trimStart()}确认未生效，任务没有完成。`,
  callFailed: (tool, cause) => labelled(`${tool} 执行失败`, cause),
  callRefused: (tool, reason) => `${tool} 已被规则拦截：${reason}`,
  wouldHaveChanged: () => "正式执行时会做出更改，没有其他说明。",
  capReached: (cap, most) => `${caps[cap](most)}（limits.${cap}）。`,
  nobodyDecided: (tool) => `${tool} 的审批已过期，未执行。`,
  retriedBy: (person) => `${person} 已让任务继续。`,
  newDay: () => "每日额度已重置，任务继续。",
  limitsChanged: () => "上限已修改，任务将重试。",
  previewFailed: (cause) => `预览失败：${cause}`,
  previewChanged: () => "批准后预览内容发生了变化，因此未执行，请重新审批。",
  destinationChanged: (address) =>
    `批准后工具的服务、地址或参数定义发生了变化，因此未执行，请重新审批。${address && `现在会发往 ${address}。`}`,
  approverChanged: (person) => `${person} 曾批准此操作，但已无审批权限，因此未执行，请重新审批。`,
  silentWithoutReading: (what) => `未发现需要汇报的内容，但资料没有读完，可能有遗漏。未读完的资料：${what}。`,
  toolGone: (tool) => `服务已不再提供工具 ${tool}。`,
  modelFailed: (model, cause) => `模型 ${model} 调用失败：${cause}`,
  checkModelName: () => "请检查模型名称。",
  checkModelKey: () => "请检查 .env 中的密钥。",
  emptyAnswer: () => "模型未返回任何内容。",
  answerTooLong: () => "模型的回答达到 token 上限，被截断了。",
  answerFiltered: () => "模型的回答被服务商的内容过滤截断了。",
  answerBrokenOff: () => "模型的回答被服务商中断了。",
  tooManyCalls: (most) => `模型在一轮中发起了超过 ${most} 次调用。`,
  outOfTime: (ms) => `执行 ${duration(ms)}后仍未完成（limits.runTime）。`,
  ownError: (cause) => `Intray 内部出错：${cause}`,
  gaveUp: (cause, tries) => `${cause}（已尝试 ${tries} 次）`,
  cancelledBy: (person) => `已由${named(person)}取消。`,
  stoppedBy: (person) => `调用中断后，${named(person).trimStart()}停止了任务。`,
  replacedByNewer: () => "已被该定时任务新触发的任务取代。",
  nowWith: (person) => `现在由 ${person} 处理。`,
  resolvedItself: () => "发送方已通知恢复。",
  delegatorEnded: () => "上级任务已结束。",
  runEnded: () => "任务已结束。",

  serviceStopped: () => "Intray 在执行过程中停止。",
  serverStopped: () => "服务在返回结果前停止。",
  noAnswerWithin: (ms) => `${duration(ms)}内未收到响应。`,
  programKilled: (program, signal) => `${program} 被信号 ${signal} 终止。`,
  programStopped: (program, cause) => `${program} 尚未完成就被停止。${cause}`,
  answerTooLarge: () => "服务的响应超过 10 MiB。",
  answerLost: () => "请求已发出，但没有收到执行结果。",
  unclearAnswer: (status) => `服务器返回 HTTP ${status}，无法判断是否已执行。`,

  wasNotRunning: () => "当时 Intray 未启动。",
  timeHadPassed: () => "设定的时间早于添加它的时间。",
  lastRunOpen: () => "上一个任务尚未结束。",
  lastRunWithdrawn: () => "上一个任务尚未完成，已撤回。",
  cancelledTheirRun: (person, run) => `${person} 取消了任务 ${run}。`,
  approvalHeldUp: (run, cause) =>
    `有一项已批准的操作暂时无法执行，故障恢复后会自动执行。如不再需要，请取消任务 ${run}。${cause}`,
  undelivered: (cause) => `消息未能送达：${cause}`,
  handedOver: () => "联系不上对方，或对方已无使用权限，其待办已转给你。",
  recipientGone: (cause) =>
    `Intray 已停止向对方发送消息。对方发来消息，或保存 intray.yaml 后会重试。${cause}`,
  sentAsText: (cause) => `一张卡片被平台拒绝，已改用纯文本发送：${cause}`,
  worksAgain: () => "最近一次任务已成功。",
  firstOfEvents: (amount, first) => `共 ${amount} 个事件，第一个是：${first}`,
  nobodyHasIt: (run, owner, event) => `${owner} 的任务 ${run} 已失败或卡住，尚无人认领。${event}`,
  nobodyReadIt: (run, owner, report) => `${owner} 的任务 ${run} 已有简报，尚无人认领。${report}`,
  itsInput: (event) => event && `触发内容：${event}`,
  cannotHear: (platform) =>
    `与${platformName(platform)}的连接已断开，按钮和命令暂时无效。请在本地页面或用 intray approve 处理。`,
  hearsAgain: (platform) => `与${platformName(platform)}的连接已恢复。`,
  noWordYet: (run, event) => `任务 ${run} 已开始 1 分钟，尚无结论。${event}`,
  nowTrusted: (skill, tool, risk) =>
    `你一直原样批准 ${skill} 对 ${tool} 的调用，该工具已降为${risks[risk]}，${risk === "low" ? "今后免审批" : "今后批量审批"}。`,
  trustEarned: (approvals) => `已累计批准 ${approvals} 次。`,
  notAsProposed: () => "有一次操作未被原样批准。",
  skillChanged: () => "技能或工具已变更。",
  loweredByHand: () => "已手动下调。",
  trustUndone: () => "已撤销。",
  notInForce: (cause) => `文件有错误，没有生效。${cause}`,
};

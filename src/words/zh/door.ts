import { figure } from "../../lib/text.ts";
import type * as english from "../en/door.ts";

export const doorPhrases: typeof english.doorPhrases = {
  deliveryRefused: (cause, nextStep) => `有推送被拒收，未触发任务。${cause}${nextStep}`,

  deliveriesRefused: (amount, cause) => `已拒收 ${figure(amount)} 次推送，此后没有一次成功。${cause}`,
  formerSecret: () => "发送方仍在使用旧密钥。",
  usualSenderWrongSecret: () => "疑似来自常用的发送方，但密钥或签名有误。",
  strangerWrongSecret: () => "请求来源未知，且未携带正确的密钥。",
  bodyTooLarge: (size) => `请求体超过了 ${size}。`,
  bodyNotJson: () => "请求体不是合法的 JSON。",
  bodyTooDeep: (levels) => `请求体的嵌套超过了 ${levels} 层。`,
  bodyCompressed: () => "请求体不能压缩。",
  bodyMultipart: () => "请发送 JSON、URL 编码的表单或纯文本，不要用 multipart。",
  unknownCharset: (charset) => `无法识别字符集 ${charset}，请使用 UTF-8。`,
  tooFrequent: (perMinute) => `该触发器每分钟最多接收 ${figure(perMinute)} 次推送（webhook.perMinute）。`,
  tooManyEvents: (events, most) => `本次推送含 ${figure(events)} 个事件，单次上限为 ${figure(most)} 个。`,
  tooManyRuns: (runs, most) => `本次推送可能触发 ${figure(runs)} 个任务，单次上限为 ${figure(most)} 个。`,
  templateFailed: (error) => `触发器的 each、if 或 resolves 表达式出错：${error}。`,
  noSuchWebhook: (name) => `intray.yaml 里没有名为“${name}”的 Webhook。`,
  notPosted: (method) => `请求方法为 ${method}，Webhook 只接受 POST。`,
  intakeFailed: () => "Intray 内部出错，原因见日志。",

  giveSenderSecret: () => "请把触发器的 webhook.secret 配置到发送方。",
  ifYoursGiveSecret: () => "如果是己方系统，请为其配置触发器的 webhook.secret。",
  sendLessAtOnce: () => "请到发送方查看内容，并减少单次推送的数据量。",
  groupTheEvents: () => "请到发送方查看内容，并给触发器设置 group，把更多事件合并处理。",
  escapeTheJson: () => "请让发送方转义字符串里的换行和引号，或改用 text/plain 发送。",
  raisePerMinute: () => "请在 intray.yaml 里调高 webhook.perMinute，或让发送方降低频率。",
  mendTheTemplate: () => "请在 intray.yaml 里修正这个表达式。",
  mendTheSender: () => "请修正发送方的设置，然后重新发送。",
  pointSenderAt: (trigger) => `请把发送方的地址改为 /hooks/${trigger}。`,
  stopOrPointSender: () => "请停用这个发送方，或改用已有的 Webhook。",
  sendAgainLater: () => "问题解决后，如果发送方不会自动重试，请重新发送。",

  mailAutomated: (days) =>
    `白名单发件人的邮件经群组地址、邮件列表或程序发来，未触发任务。在触发器的 mail 下设置 automated: true 即可接收这类邮件，最近 ${days} 天的也会补收。`,
  mailRewritten: (days) =>
    `白名单发件人的邮件经群组转发，发件人被改成了群组地址，因此未触发任务。请在触发器的 mail 下把群组地址加入 from，并设置 automated: true。此后该群组的所有邮件都会被接收，最近 ${days} 天的这些邮件也会补收。`,

  leftOut: (trigger, amount, what) => `${trigger} 已过滤 ${figure(amount)} 条：${what}`,
  triggerRemovedMidDelivery: (count) => `该触发器在处理一批事件的中途被删除，剩余 ${count} 个事件未处理。`,
  deliveryStuck: (cause) =>
    `有一批事件未能处理，该触发器之后收到的事件都在排队等待。Intray 会继续重试。错误：${cause}`,
  deliveryOverdue: () => "有一批事件已接收，但迟迟没有触发任务，该触发器之后收到的事件都在排队等待。",
  leftOutByIf: () => "不符合 if 条件的事件",
  leftOutStrangers: () => "发件人不在 from 里的邮件",
  leftOutBounces: () => "退信",
  leftOutAutoReplies: () => "自动回复",
  leftOutBulk: () => "群发或程序发出的邮件",
  leftOutOwn: () => "Intray 自己发出的邮件",
};

import type * as english from "../en/reading-chat.ts";

export const readingChatPhrases: typeof english.readingChatPhrases = {
  chatNeedsScopes: () => "Intray 还没有读取这个会话的权限。",
  privateChatsNeedScopes: () => "部分类型的私密会话，Intray 还无权查看。",
  addChatScopes: (platform, scopes) =>
    platform === "slack"
      ? `请管理员在 Slack 应用的 OAuth & Permissions > Bot Token Scopes 中添加 ${scopes}，然后重新安装应用。`
      : `请管理员在飞书应用的“权限管理”中开通 ${scopes}，然后发布新版本。`,
  chatLacksNames: (scopes) =>
    `Slack 频道里的成员目前只显示 ID。如需显示姓名，请管理员为 Slack 应用添加 ${scopes}，然后重新安装应用。`,
  botNotInChat: (platform, chat) =>
    platform === "slack"
      ? `Intray 不在 ${chat} 中，无法读取消息。请在该频道发送：/invite @Intray`
      : `Intray 不在 ${chat} 中，无法读取消息。请在群的“设置 > 群机器人”中添加它。`,
  chatNotTheirs: (platform, chat) =>
    platform === "slack"
      ? `在你加入的频道中没有找到 ${chat}。请确认名称无误，且你是频道成员。如果是私密频道，还需在其中发送：/invite @Intray`
      : `在你加入的群中没有找到 ${chat}。请确认群名无误、你在群成员列表中，且已在群的“设置 > 群机器人”中添加 Intray。`,
  severalChats: (name, ids) => `你有多个会话都叫 ${name}，请改用其中一个的 ID：${ids}`,
  noSuchChatThread: (chat) => `${chat} 中没有这个话题，它的第一条消息可能已被删除。`,
  ownerNotInChat: () =>
    "要读取聊天记录，需要在 intray.yaml 的 people 中填写你的 Slack 或飞书 ID，并连接该平台。",
  emptyChatRange: () => "读取的开始时间必须早于结束时间。",
  chatUnread: (chat, cause) => `无法读取 ${chat}。${cause}`,
};

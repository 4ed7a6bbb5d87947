// Why a channel or a group could not be read. A `platform` is "slack" or "feishu".

export const readingChatPhrases = {
  chatNeedsScopes: () => "Intray has not been allowed to read this chat.",
  privateChatsNeedScopes: () => "Intray cannot see every kind of private chat.",
  addChatScopes: (platform: string, scopes: string) =>
    platform === "slack"
      ? `An admin has to add ${scopes} to the Slack app, under OAuth & Permissions > Bot Token Scopes, and reinstall it.`
      : `An admin has to add ${scopes} to the Feishu app, under Permissions & Scopes, and publish a version.`,
  chatLacksNames: (scopes: string) =>
    `People in Slack channels are shown by id. For their names, an admin has to add ${scopes} to the Slack app, and reinstall it.`,
  botNotInChat: (platform: string, chat: string) =>
    platform === "slack"
      ? `Intray is not in ${chat}, so it cannot read it. Invite it there: /invite @Intray`
      : `Intray is not in ${chat}, so it cannot read it. Add it under the group's Settings > Bots.`,
  chatNotTheirs: (platform: string, chat: string) =>
    platform === "slack"
      ? `${chat} was not found among your channels. Check the name, and that you are a member. If it is private, invite Intray there: /invite @Intray`
      : `${chat} was not found among your groups. Check the name, that you are in its list of members, and that Intray has been added under its Settings > Bots.`,
  severalChats: (name: string, ids: string) =>
    `Several of your chats are called ${name}. Give the id of one: ${ids}`,
  noSuchChatThread: (chat: string) => `${chat} has no such thread. Its first message may have been deleted.`,
  ownerNotInChat: () =>
    "Reading chat takes your Slack or Feishu ID, under people in intray.yaml, and a connection to that platform.",
  emptyChatRange: () => "The time to read from has to be before the time to read until.",
  chatUnread: (chat: string, cause: string) => `${chat} could not be read. ${cause}`,
};

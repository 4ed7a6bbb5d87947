// Why a chat was not read, in words for the person who asked and for whoever can mend it.

import { ReadError } from "../../lib/chat-reading.ts";
import { messageOf } from "../../lib/errors.ts";
import type { ChatPlatform } from "../../lib/platforms.ts";
import { type Phrase, phrase, say } from "../../words/phrase.ts";

export class NotRead extends Error {
  readonly forAdmin: Phrase | undefined;
  readonly namesPrivateChat: boolean;
  /** The owner has no such chat on this platform, though they may on another. */
  readonly isHidden: boolean;

  constructor(
    readonly said: Phrase,
    more: Partial<Pick<NotRead, "forAdmin" | "namesPrivateChat" | "isHidden">> = {},
  ) {
    super(say(said));
    this.forAdmin = more.forAdmin;
    this.namesPrivateChat = more.namesPrivateChat ?? false;
    this.isHidden = more.isHidden ?? false;
  }
}

/** A chat that does not exist and one that the owner is not in get the same words. */
export function explained(error: unknown, platform: ChatPlatform, chat: string): NotRead {
  if (!(error instanceof ReadError)) return new NotRead(phrase("chatUnread", chat, messageOf(error)));
  const addScopes = phrase("addChatScopes", platform, error.scopes.join(", "));
  switch (error.fault) {
    case "scope": {
      const said = phrase("both", phrase("chatNeedsScopes"), addScopes);
      return new NotRead(said, { forAdmin: said });
    }
    case "uninvited": {
      const said = phrase("botNotInChat", platform, chat);
      return new NotRead(said, { forAdmin: said });
    }
    case "hidden": {
      const said = phrase("chatNotTheirs", platform, chat);
      if (error.scopes.length === 0) return new NotRead(said, { isHidden: true });
      const forAdmin = phrase("both", phrase("privateChatsNeedScopes"), addScopes);
      return new NotRead(phrase("both", said, forAdmin), { isHidden: true, forAdmin });
    }
    case "gone":
      return new NotRead(phrase("noSuchChatThread", chat));
  }
}

// The part of the seam that says where a typed message stands among others.

/** Ids are as the adapter's reader takes and gives them. Nothing is fetched unless the message goes to a skill. */
export interface Neighbours {
  chat: string;
  /** The chat is the person's own with the bot. */
  isDirect: boolean;
  /** Of the message itself. */
  id: string;
  /** The thread that it was written in. */
  thread?: string | undefined;
  /** The one message that it answers, where the platform shows that as a quotation. */
  quotes?: string | undefined;
  /** It is a bundle of forwarded messages, which did not come with it. */
  isBundle?: boolean | undefined;
}

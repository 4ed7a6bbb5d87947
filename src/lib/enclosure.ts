// What comes with a person's message in chat, and is not their own words.

export interface Enclosure {
  /** An `attachment` is a card, or the preview of a link. `thread` is one of the messages around a mention. */
  kind: "forwarded" | "quoted" | "thread" | "table" | "attachment";
  /** Who wrote it, by name and id, as far as the platform says. */
  author?: string | undefined;
  /** When it was written, as an ISO time. */
  at?: string | undefined;
  link?: string | undefined;
  text: string;
}

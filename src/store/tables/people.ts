// People, and those who ask to be.

import type { JsonObject } from "../../lib/json.ts";
import type { ChatPlatform } from "../../lib/platforms.ts";
import type { Enclosed } from "./chat-requests.ts";
import type { Flag, Json } from "./columns.ts";

/** A person or a channel that is listed, or once was. */
export interface PersonRow {
  id: string;
  digestHandledAt: number;
  /** When the planner has to look at them again. */
  planAt: number;
  /** `gone` is no longer written to. In an `outage` of their platform, messages are still tried. */
  absence: "gone" | "outage" | null;
  absentSince: number | null;
  absenceCause: string | null;
  awayUntil: number | null;
  deputy: string | null;
  /** What they set in chat, as it would be written in the file. */
  preferences: Json<JsonObject> | null;
  /** Their Slack or Feishu ID when they were last listed, by which they are known again under another key. */
  chatId: string | null;
  /** Null while they are listed. Zero if they left before this was recorded, until the next reload deals with it. */
  leftAt: number | null;
  /** Part of what signs their passes for the local page, so that changing it signs them out. */
  passSalt: string | null;
}

export const EVERYWHERE = "";

/** A key that a person once had, and where it still means them. */
export interface FormerKeyRow {
  key: string;
  /** `EVERYWHERE` until someone else is given the key. From then on, the hash of a note that named it before. */
  note: string;
  person: string;
}

/** A stranger who has asked for access. */
export interface ApplicantRow {
  id: string;
  platform: ChatPlatform;
  address: string;
  /** Their own word for who they are. */
  note: string;
  declined: Flag;
  createdAt: number;
}

export interface PeopleTables {
  people: PersonRow;
  formerKeys: FormerKeyRow;
  applicants: ApplicantRow;
  /** The id of the bot's chat with each Feishu address that it has heard from or written to. */
  directChats: { address: string; chat: string };
  /** What a person typed, kept until they say what it is for. */
  drafts: {
    id: string;
    person: string;
    text: string;
    enclosed: Json<Enclosed> | null;
    askedIn: string | null;
    createdAt: number;
  };
}

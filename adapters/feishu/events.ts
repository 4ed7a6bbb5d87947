// The events that the app subscribes to, checked and reduced. The SDK merges each header into its event.

import { z } from "zod";
import type { Typed } from "../../src/cards/seam/adapter.ts";
import { type Callback, readCallback } from "./callbacks.ts";
import { decodeContent, mention, namesOf, type Resource, resourcesIn } from "./decode.ts";
import { messageText } from "./message-text.ts";
import { refOf } from "./refs.ts";

export interface Press {
  from: string;
  key: string;
  ref: string;
  callback: Callback;
  /** The state of the form's controls, by name. */
  entered: Record<string, unknown>;
}

export interface Command extends Pick<Typed, "enclosed" | "neighbours" | "edit"> {
  from: string;
  key: string;
  /** Undefined for a picture, a file and the like. */
  text: string | undefined;
  resources?: Resource[];
  /** The messages that it replies to, nearest first. */
  under?: string[];
  /** The id of the chat, if it was typed in their direct one. */
  directChat?: string;
}

const person = z.object({ open_id: z.string() });

const pressEvent = z.object({
  event_id: z.string(),
  operator: person,
  context: z.object({ open_message_id: z.string() }),
  action: z.object({
    value: z.unknown().optional(),
    name: z.string().nullish(),
    form_value: z.record(z.string(), z.unknown()).nullish(),
  }),
});

const messageEvent = z.object({
  sender: z.object({ sender_id: person, sender_type: z.literal("user") }),
  message: z.object({
    message_id: z.string(),
    parent_id: z.string().nullish(),
    root_id: z.string().nullish(),
    thread_id: z.string().nullish(),
    create_time: z.coerce.number().catch(0),
    chat_id: z.string(),
    chat_type: z.string(),
    message_type: z.string(),
    content: z.string(),
    mentions: z.array(mention).nullish(),
  }),
});

const recallEvent = z.object({ message_id: z.string(), chat_id: z.string() });

/** The types of message that are somebody else's work, or a link to it. */
const SHARED = ["interactive", "todo", "location", "share_calendar_event", "calendar", "general_calendar"];

const menuEvent = z.object({
  event_id: z.string(),
  operator: z.object({ operator_id: person }),
  event_key: z.string(),
});

export function readPress(event: unknown): Press | undefined {
  const { data } = pressEvent.safeParse(event);
  const callback = data && readCallback(data.action.value, data.action.name ?? "");
  if (!data || !callback) return undefined;
  const { operator, event_id, context, action } = data;
  return {
    from: operator.open_id,
    key: event_id,
    ref: context.open_message_id,
    callback,
    entered: action.form_value ?? {},
  };
}

/** Keyed by the message, which may come again under another event id. */
export async function readMessage(
  event: unknown,
  botId: () => Promise<string>,
  { isEdit = false } = {},
): Promise<Command | undefined> {
  const { data } = messageEvent.safeParse(event);
  if (!data) return undefined;
  const { message_id, parent_id, root_id, thread_id, chat_id, chat_type, message_type, content } =
    data.message;
  const from = data.sender.sender_id.open_id;
  const isInGroup = chat_type !== "p2p";
  const mentions = data.message.mentions ?? [];
  const bot = mentions.length > 0 ? await botId() : undefined;
  // An app with wider scopes than the manifest's is sent a group's whole conversation.
  if (isInGroup && !mentions.some(({ id }) => id === bot)) return undefined;
  const toRef = (id: string) => refOf(isInGroup ? chat_id : from, id);
  const under = [...new Set([parent_id, root_id].flatMap((id) => id || []))].map(toRef);
  const neighbours = {
    chat: chat_id,
    isDirect: !isInGroup,
    id: message_id,
    thread: thread_id || undefined,
    quotes: parent_id || undefined,
    isBundle: message_type === "merge_forward",
  };
  return {
    from,
    key: toRef(message_id),
    text: decodeContent(message_type, content, namesOf(mentions, bot)),
    resources: resourcesIn(message_id, message_type, content),
    ...(under.length > 0 && { under }),
    ...((thread_id || parent_id || neighbours.isBundle) && { neighbours }),
    ...(SHARED.includes(message_type) && {
      enclosed: [{ kind: "attachment", text: messageText(message_type, content, mentions) }],
    }),
    ...(isEdit && { edit: { sentAtMs: data.message.create_time } }),
    ...(!isInGroup && { directChat: chat_id }),
  };
}

/** The event does not say which kind of chat it was, so this gives the message's reference for either. */
export function readRecall(event: unknown): string[] | undefined {
  const { data } = recallEvent.safeParse(event);
  return data && [data.message_id, refOf(data.chat_id, data.message_id)];
}

export function readMenu(event: unknown): Command | undefined {
  const { data } = menuEvent.safeParse(event);
  return data && { from: data.operator.operator_id.open_id, key: data.event_id, text: data.event_key };
}

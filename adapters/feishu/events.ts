// The events that the app subscribes to, checked and reduced. The SDK merges each header into its event.
import { z } from "zod";
import { type Callback, readCallback } from "./callbacks.ts";
import { decodeContent } from "./decode.ts";

export interface Press {
  from: string;
  key: string;
  ref: string;
  callback: Callback;
  /** The state of the form's controls, by name. */
  entered: Record<string, unknown>;
}

export interface Command {
  from: string;
  key: string;
  /** Undefined for a picture, a file and the like. */
  text: string | undefined;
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

const directMessageEvent = z.object({
  sender: z.object({ sender_id: person, sender_type: z.literal("user") }),
  message: z.object({
    message_id: z.string(),
    chat_type: z.literal("p2p"),
    message_type: z.string(),
    content: z.string(),
    mentions: z.array(z.object({ key: z.string() })).nullish(),
  }),
});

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
export function readMessage(event: unknown): Command | undefined {
  const { data } = directMessageEvent.safeParse(event);
  if (!data) return undefined;
  const { message_id, message_type, content, mentions } = data.message;
  const text = decodeContent(message_type, content, mentions?.map(({ key }) => key) ?? []);
  return { from: data.sender.sender_id.open_id, key: message_id, text };
}

export function readMenu(event: unknown): Command | undefined {
  const { data } = menuEvent.safeParse(event);
  return data && { from: data.operator.operator_id.open_id, key: data.event_id, text: data.event_key };
}

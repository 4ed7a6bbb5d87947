// Channels with members and a past, and the methods that read them.
import { Refusal } from "./block-kit.ts";

/** Slack may return fewer than were asked for. A short page makes every caller follow the cursor. */
const PAGE = 15;

const PREFIXES = { public_channel: "channels", private_channel: "groups", mpim: "mpim", im: "im" };

const typeOf = (conversation) => conversation?.type ?? "im";
export const scopeOfType = (type, verb) => `${PREFIXES[type]}:${verb}`;

/** The bot is in it unless `hasBot` is false. `members` are ids, or `{ id: name }`. Call it again to change any of these. */
export function describeChannel(workspace, id, { name, members, isPrivate, isGroupDm, hasBot }) {
  const channel = workspace.member(id);
  if (name) channel.name = name;
  if (isPrivate !== undefined) channel.type = isPrivate ? "private_channel" : "public_channel";
  if (isGroupDm) channel.type = "mpim";
  if (hasBot !== undefined) channel.isActive = hasBot;
  if (!members) return;
  channel.members = Array.isArray(members) ? members : Object.keys(members);
  if (!Array.isArray(members))
    for (const [person, realName] of Object.entries(members)) workspace.member(person).name = realName;
}

/** Leaves a message that the app is not told of. `more` are raw fields, such as `attachments` or `bot_id`. */
export function write(workspace, id, user, text, { at, thread, ...more } = {}) {
  const channel = workspace.member(id);
  const message = workspace.addMessage(channel, {
    user,
    text,
    thread_ts: thread?.thread_ts ?? thread?.ts,
    ...more,
  });
  if (at !== undefined) {
    let micros = at * 1000;
    const toTs = () => `${Math.floor(micros / 1e6)}.${String(micros % 1e6).padStart(6, "0")}`;
    while (channel.messages.some((other) => other !== message && other.ts === toTs())) micros++;
    message.ts = toTs();
    channel.messages.sort((a, b) => Number(a.ts) - Number(b.ts));
  }
  return message;
}

export function conversationMethods(workspace, need) {
  function messagesOf(id) {
    if (id.startsWith("D")) need("im:history");
    const conversation = workspace.memberIn(id);
    const type = typeOf(conversation);
    if (type !== "im" && !conversation.isActive)
      throw new Refusal(type === "public_channel" ? "not_in_channel" : "channel_not_found");
    need(scopeOfType(type, "history"));
    return conversation.messages;
  }

  function page(items, { limit = "100", cursor = "0" }) {
    if (!/^\d+$/.test(cursor)) throw new Refusal("invalid_cursor");
    const end = Number(cursor) + Math.min(Number(limit), PAGE);
    const has_more = end < items.length;
    const response_metadata = { next_cursor: has_more ? String(end) : "" };
    return [items.slice(Number(cursor), end), { has_more, response_metadata }];
  }

  function isInRange({ ts }, { oldest = "0", latest = "Infinity", inclusive }) {
    const [time, from, to] = [ts, oldest, latest].map(Number);
    return (time > from && time < to) || (inclusive === "true" && (time === from || time === to));
  }

  function show(message, all, { include_all_metadata }) {
    const { edits: _, versions: __, channel: ___, metadata, ...fields } = message;
    const reply_count = all.filter(({ thread_ts }) => thread_ts === message.ts).length;
    return {
      ...fields,
      ...(reply_count > 0 && { reply_count, thread_ts: message.ts }),
      metadata: include_all_metadata ? metadata : metadata && { event_type: metadata.event_type },
    };
  }

  return {
    "conversations.history"(args) {
      const all = messagesOf(args.channel);
      const wanted = all.filter((message) => !message.thread_ts && isInRange(message, args));
      const [messages, more] = page(wanted.toReversed(), args);
      return { messages: messages.map((message) => show(message, all, args)), ...more };
    },

    /** Oldest first, and with the first message at the head of every page. */
    "conversations.replies"(args) {
      const all = messagesOf(args.channel);
      const root = all.filter(({ ts }) => ts === args.ts);
      const replies = all.filter(({ thread_ts }) => thread_ts === args.ts);
      if (root.length + replies.length === 0) throw new Refusal("thread_not_found");
      const [messages, more] = page(
        replies.filter((message) => isInRange(message, args)),
        args,
      );
      return { messages: [...root, ...messages].map((message) => show(message, all, args)), ...more };
    },

    /** Of what is private, a bot is shown only what it is in as well. */
    "users.conversations"({ user, types = "public_channel", ...args }) {
      for (const type of types.split(",")) need(scopeOfType(type, "read"));
      const theirs = workspace.channels.filter(
        ({ type, members, isActive }) =>
          types.split(",").includes(type) &&
          members.includes(user) &&
          (isActive || type === "public_channel"),
      );
      const [channels, more] = page(theirs, args);
      return {
        channels: channels.map(({ id, name, type }) => ({ id, name, is_private: type !== "public_channel" })),
        ...more,
      };
    },

    "conversations.info"({ channel }) {
      const { id, name, type } = workspace.memberIn(channel);
      need(scopeOfType(type, "read"));
      return { channel: { id, name, is_private: type !== "public_channel" } };
    },

    "users.info"({ user }) {
      const { id, name } = workspace.member(user);
      return { user: { id, name: id.toLowerCase(), real_name: name, profile: { display_name: "" } } };
    },
  };
}

// Groups with members and a past, and the calls that read them.
import { Refusal } from "./card-rules.ts";
import { Circumstance, chatOf } from "./tenant.ts";

/** Feishu may return fewer than were asked for. A short page makes every caller follow the token. */
const PAGE = 15;

/** The app may go without the scopes of these, so a refusal for the lack of one is no mistake of its own. */
export const READING_ROUTES = {
  listChats: { request: /^GET \/open-apis\/im\/v1\/chats(\?.*)$/ },
  getChat: { request: /^GET \/open-apis\/im\/v1\/chats\/(\w+)$/ },
  listMembers: { request: /^GET \/open-apis\/im\/v1\/chats\/(\w+\/members\?.*)$/ },
  listMessages: { request: /^GET \/open-apis\/im\/v1\/messages(\?.*)$/, scope: "im:message:readonly" },
  getMessage: {
    request: /^GET \/open-apis\/im\/v1\/messages\/(\w+(?:\?.*)?)$/,
    scope: "im:message:readonly",
  },
};

/**
 * The bot is in it unless `hasBot` is false. `members` are ids, or `{ id: name }`, of which the tenant lists only the
 * first `memberCap`. Call it again to change any of these.
 */
export function describeGroup(tenant, group, { members, hasBot, ...details }) {
  const known = tenant.groups.get(group.id) ?? { name: group.id, members: [], isPrivate: false };
  tenant.groups.set(group.id, Object.assign(known, details));
  if (hasBot !== undefined) group.hasLeft = !hasBot;
  if (!members) return;
  known.members = Array.isArray(members) ? members : Object.keys(members);
  if (!Array.isArray(members)) for (const [id, name] of Object.entries(members)) tenant.names.set(id, name);
}

/**
 * Leaves a message that the app is not told of. `type` and `content` stand in for the text. `forwards` are
 * `{ from, text }`, which may have a `type` and `content`, or `forwards` of their own.
 */
export function write(tenant, to, from, text, { at = tenant.now(), thread, forwards, upper, ...more } = {}) {
  const root = thread && tenant.messages.get(tenant.messages.get(thread.id).root ?? thread.id);
  if (root) root.threadId ??= tenant.newId("omt");
  const { type = "text", content = { text }, mentions } = more;
  const message = {
    id: tenant.newId("om"),
    to,
    from,
    sentAt: at,
    type: forwards ? "merge_forward" : type,
    content: forwards ? "Merged and Forwarded Message" : JSON.stringify(content),
    mentions,
    upper,
    root: root?.id,
    threadId: root?.threadId,
  };
  tenant.messages.set(message.id, message);
  for (const part of forwards ?? [])
    write(tenant, "oc_elsewhere", part.from, part.text, { at, ...part, upper: message.id });
  return message;
}

export function chatMethods(tenant, appId) {
  function need(scope, code = 99991672) {
    if (!tenant.hasScope(scope)) throw new Circumstance(code, `Access denied: ${scope}`);
  }

  const isDirect = (id) => id.startsWith("oc_ou_");
  const hasBot = (id) => isDirect(id) || (tenant.groups.has(id) && !tenant.users.get(id).hasLeft);
  const queryOf = (path) => Object.fromEntries(new URLSearchParams(path.split("?")[1]));

  function chatWithBot(id) {
    if (isDirect(id)) return { members: [id.slice("oc_".length)] };
    if (!tenant.groups.has(id))
      throw new Circumstance(232006, "Your request specifies a chat_id which is invalid");
    if (!hasBot(id)) throw new Circumstance(232011, "Operator can NOT be out of the chat");
    return tenant.groups.get(id);
  }

  function admitTo(id) {
    if (!isDirect(id)) need("im:message.group_msg", 230027);
    if (!hasBot(id)) throw new Circumstance(230002, "The bot is not in the group");
  }

  function page(items, { page_size = "20", page_token = "0" }, most) {
    if (Number(page_size) > most || !/^\d+$/.test(page_token)) throw new Refusal(230001, "invalid parameter");
    const end = Number(page_token) + Math.min(Number(page_size), PAGE);
    return {
      items: items.slice(Number(page_token), end),
      has_more: end < items.length,
      page_token: String(end),
    };
  }

  function show(message, { card_msg_content_type, with_sender_name }) {
    const { id, to, from = appId, card, text, type = card ? "interactive" : "text" } = message;
    const isStub = type === "interactive" && card_msg_content_type !== "user_card_content";
    const content = message.content ?? JSON.stringify(card ?? { text });
    const isApp = from.startsWith("cli_");
    return {
      message_id: id,
      chat_id: chatOf(to),
      root_id: message.root,
      thread_id: message.threadId,
      upper_message_id: message.upper,
      msg_type: type,
      create_time: String(message.sentAt ?? tenant.now()),
      deleted: false,
      sender: {
        id: from,
        id_type: isApp ? "app_id" : "open_id",
        sender_type: isApp ? "app" : "user",
        sender_name: with_sender_name === "true" ? tenant.names.get(from) : undefined,
      },
      body: { content: isStub ? JSON.stringify({ title: null, elements: [] }) : content },
      mentions: message.mentions,
    };
  }

  const all = () => [...tenant.messages.values()];
  const below = ({ id }) => all().flatMap((part) => (part.upper === id ? [part, ...below(part)] : []));

  return {
    listChats(_, path) {
      need("im:chat:read");
      const groups = [...tenant.groups].filter(([id]) => hasBot(id));
      return {
        data: page(
          groups.map(([chat_id, { name }]) => ({ chat_id, name })),
          queryOf(path),
          100,
        ),
      };
    },

    getChat(_, id) {
      need("im:chat:read");
      const { name, isPrivate } = chatWithBot(id);
      if (isDirect(id)) return { data: { chat_mode: "p2p" } };
      return { data: { name, chat_mode: "group", chat_type: isPrivate ? "private" : "public" } };
    },

    listMembers(_, path) {
      need("im:chat.members:read");
      const { members, memberCap = members.length } = chatWithBot(path.split("/")[0]);
      const items = members
        .slice(0, memberCap)
        .map((member_id) => ({ member_id, name: tenant.names.get(member_id) }));
      const cap = { member_total: members.length, trigger_security_conf_limit: memberCap < members.length };
      return { data: { ...page(items, queryOf(path), 100), ...cap } };
    },

    /** A chat gives only the first message of each thread, and a thread heeds no range of time. */
    listMessages(_, path) {
      const query = queryOf(path);
      const { container_id_type, container_id, start_time = 0, end_time = Infinity, sort_type } = query;
      const isThread = container_id_type === "thread";
      const found = all()
        .filter(({ to, root, threadId, sentAt = tenant.now() }) =>
          isThread
            ? threadId === container_id
            : chatOf(to) === container_id &&
              !(root && threadId) &&
              sentAt >= start_time * 1000 &&
              sentAt <= end_time * 1000,
        )
        .sort((a, b) => a.sentAt - b.sentAt);
      if (isThread && found.length === 0)
        throw new Circumstance(230073, "The thread is invisible to the operator");
      admitTo(isThread ? chatOf(found[0].to) : container_id);
      if (sort_type === "ByCreateTimeDesc") found.reverse();
      return {
        data: page(
          found.map((message) => show(message, query)),
          query,
          50,
        ),
      };
    },

    getMessage(_, path) {
      const message = tenant.messages.get(path.split("?")[0]);
      if (!message) throw new Circumstance(230110, "The message has been deleted");
      admitTo(chatOf(message.to));
      return { data: { items: [message, ...below(message)].map((each) => show(each, queryOf(path))) } };
    },
  };
}

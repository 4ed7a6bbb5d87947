// The REST calls that the stand-in knows, each with the scope that it needs.
import { checkCard, Refusal } from "./card-rules.ts";
import { chatMethods, READING_ROUTES } from "./chats.ts";
import { CARD_LIFE_MS, Circumstance, chatOf } from "./tenant.ts";

export const APP = { id: "cli_0123456789abcdef", secret: "feishu-secret-for-tests" };

const HOUR_MS = 3_600_000;
const PERSONAL_DATA = /[\w.]+(@|&#64;)\w+(\.|&#46;)\w|\d{11}/;

export const ROUTES = {
  endpoint: { request: /^POST \/callback\/ws\/endpoint$/, isOpen: true },
  token: { request: /^POST \/open-apis\/auth\/v3\/tenant_access_token\/internal$/, isOpen: true },
  create: {
    request: /^POST \/open-apis\/im\/v1\/messages\?receive_id_type=(open_id|chat_id)$/,
    scope: "im:message:send_as_bot",
  },
  reply: { request: /^POST \/open-apis\/im\/v1\/messages\/(\w+)\/reply$/, scope: "im:message:send_as_bot" },
  patch: { request: /^PATCH \/open-apis\/im\/v1\/messages\/(\w+)$/, scope: "im:message:send_as_bot" },
  buzz: {
    request: /^PATCH \/open-apis\/im\/v1\/messages\/(\w+\/urgent_(?:app|sms|phone))\?user_id_type=open_id$/,
  },
  upload: { request: /^POST \/open-apis\/im\/v1\/files$/, scope: "im:resource" },
  download: {
    request: /^GET \/open-apis\/im\/v1\/messages\/(\w+\/resources\/\w+\?type=\w+)$/,
    scope: "im:message:readonly",
  },
  ...READING_ROUTES,
  botInfo: { request: /^GET \/open-apis\/bot\/v3\/info$/ },
  scopes: { request: /^GET \/open-apis\/application\/v6\/scopes$/ },
  listSlash: {
    request: /^GET \/open-apis\/application\/v7\/app_slash_commands$/,
    scope: "application:app_slash_command:read",
  },
  addSlash: {
    request: /^POST \/open-apis\/application\/v7\/app_slash_commands$/,
    scope: "application:app_slash_command:write",
  },
};

export function createOpenApi(tenant, sockets) {
  const { now, shapes } = tenant;
  const tokens = new Map();
  const uuids = new Map();
  const slashCommands = [];
  const buzzes = [];

  function parseCard(content) {
    if (typeof content !== "string") throw new Refusal(230001, "content is a JSON string");
    const card = JSON.parse(content);
    checkCard(card);
    return audited(card);
  }

  function audited(content) {
    const words = JSON.stringify(content, (key, value) => (key === "name" ? undefined : value));
    if (shapes.audit && PERSONAL_DATA.test(words))
      throw new Circumstance(230028, "The messages do NOT pass the audit");
    return content;
  }

  const BODIES = {
    interactive: (content) => ({ card: parseCard(content) }),
    text: (content) => ({ text: audited(JSON.parse(content)).text }),
    file(content) {
      const file = tenant.files.get(JSON.parse(content).file_key);
      if (!file) throw new Refusal(230001, "invalid file_key");
      return { file };
    },
  };

  function send(to, { msg_type, content, uuid }, place) {
    if (!["interactive", "text", "file"].includes(msg_type) || uuid?.length > 50)
      throw new Refusal(230001, "invalid parameter");
    if (tenant.users.get(to)?.hasLeft) {
      throw to.startsWith("oc_")
        ? new Circumstance(230002, "The bot is not in the group")
        : new Circumstance(230029, "The user has resigned");
    }
    const body = BODIES[msg_type](content);
    const first = uuids.get(uuid);
    if (first && now() - first.sentAt < HOUR_MS) {
      return { data: shapes.repeatedUuid === "first" ? { message_id: first.id } : {} };
    }
    const message = { id: tenant.newId("om"), to, ...body, ...place, sentAt: now(), edits: 0, presses: 0 };
    message.versions = [{ at: now(), body }];
    tenant.messages.set(message.id, message);
    if (uuid) uuids.set(uuid, message);
    return { data: { message_id: message.id, chat_id: chatOf(to), create_time: String(now()) } };
  }

  const methods = {
    ...chatMethods(tenant, APP.id),

    endpoint({ AppID, AppSecret }) {
      if (AppID !== APP.id || AppSecret !== APP.secret) throw new Circumstance(514, "auth failed");
      return { data: sockets.endpoint() };
    },

    token({ app_id, app_secret }) {
      if (app_id !== APP.id || app_secret !== APP.secret) throw new Circumstance(10014, "app secret invalid");
      const token = tenant.newId("t");
      tokens.set(token, now() + 2 * HOUR_MS);
      return { tenant_access_token: token, expire: 7_200 };
    },

    create({ receive_id, ...message }, idType) {
      if (!receive_id.startsWith(idType === "chat_id" ? "oc_" : "ou_"))
        throw new Refusal(230034, "The receive_id is invalid");
      if (idType === "open_id" && shapes.refusesOpenId)
        throw new Circumstance(230101, "Sending messages to users is temporarily unavailable.");
      return send(receive_id.replace(/^oc_(?=ou_)/, ""), message);
    },

    reply(message, id) {
      const parent = tenant.messages.get(id);
      if (!parent) throw new Circumstance(230011, "The message is recalled");
      return send(parent.to, message, { parent: id, root: parent.root ?? id });
    },

    patch({ content }, id) {
      const message = tenant.messages.get(id);
      if (!message) throw new Circumstance(230110, "The message has been deleted");
      if (now() - message.sentAt > CARD_LIFE_MS)
        throw new Circumstance(230031, "The message is over 14 days old");
      if (!message.card) throw new Refusal(230001, "This message is NOT a card");
      const card = parseCard(content);
      const versions = [...message.versions, { at: now(), body: card }];
      if (message.presses === 0) Object.assign(message, { card, versions, edits: message.edits + 1 });
      // An update may already be on its way when a person presses, so no app can always avoid the lock.
      else if (shapes.patchDuringPress === "lock")
        throw new Circumstance(230099, "ErrCode: 11310; ErrMsg: card action is lock");
      return { data: {} };
    },

    buzz({ user_id_list }, path) {
      const [id, way] = path.split("/urgent_");
      const scope = way === "app" ? "im:message.urgent" : `im:message.urgent:${way}`;
      if (!tenant.hasScope(scope)) throw new Circumstance(99991672, `Access denied: ${scope}`);
      const message = tenant.messages.get(id);
      if (!message || message.from) throw new Refusal(230012, "Bot is NOT the sender of the message");
      if (user_id_list.join() !== message.to) throw new Refusal(230001, "The user is not in the chat");
      buzzes.push({ way, to: message.to, message: id });
      return { data: { invalid_user_id_list: [] } };
    },

    upload({ file_type, file_name, file }) {
      if (file_type !== "stream" || !file_name || !Buffer.isBuffer(file) || file.length === 0)
        throw new Refusal(234001, "Invalid request param");
      const file_key = tenant.newId("file");
      tenant.files.set(file_key, { name: file_name, content: file });
      return { data: { file_key } };
    },

    download(_, path) {
      const [messageId, , key, type] = path.split(/\/|\?type=/);
      const isInMessage = tenant.messages.get(messageId)?.content.includes(key);
      if (!isInMessage || key.startsWith("img") !== (type === "image"))
        throw new Refusal(234003, "File not in msg");
      return tenant.files.get(key).content;
    },

    botInfo: () => ({ bot: { activate_status: 2, app_name: "Intray", open_id: "ou_bot" } }),

    scopes: () => ({
      data: { scopes: tenant.scopes.map((scope_name) => ({ scope_name, grant_status: 1 })) },
    }),

    listSlash: () => ({ data: { items: slashCommands } }),

    addSlash({ command, description }) {
      if (!/^\w+$/.test(command) || !description.default_value)
        throw new Refusal(230001, "invalid parameter");
      if (slashCommands.some((other) => other.command === command))
        throw new Circumstance(40000000, "command already exists");
      slashCommands.push({ command_id: tenant.newId("cmd"), command });
      return { data: {} };
    },
  };

  function call(method, token, args, id) {
    const { isOpen, scope } = ROUTES[method];
    if (!isOpen && !(tokens.get(token) > now())) throw new Circumstance(99991663, "Invalid access token");
    if (scope && !tenant.hasScope(scope)) throw new Refusal(99991672, `Access denied: ${scope}`);
    return methods[method](args, id);
  }

  return { call, slashCommands, buzzes, expireTokens: () => tokens.clear() };
}

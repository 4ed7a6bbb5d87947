// The Web API methods that Intray may call, with the token and the scope that each one needs.
import { checkMessage, Refusal } from "./block-kit.ts";
import { conversationMethods, scopeOfType } from "./conversations.ts";
import { BOT, TEAM } from "./workspace.ts";

export const TOKENS = { bot: "xoxb-stand-in", app: "xapp-stand-in" };

const HISTORY_SCOPES = { D: "im:history", C: "channels:history", G: "groups:history" };

export function scopeFor(method, { channel = "", types }) {
  if (method === "users.conversations") return scopeOfType(types, "read");
  if (method === "users.info") return "users:read";
  if (/^conversations\.(history|replies)$/.test(method)) return HISTORY_SCOPES[channel[0]];
  if (method === "conversations.open") return "im:write";
  if (method.startsWith("files.")) return method === "files.info" ? "files:read" : "files:write";
  return method.startsWith("chat.") ? "chat:write" : undefined;
}

/** Returns `call(method, token, args)`, which answers as Slack would or throws a Refusal. */
export function createWebApi({ workspace, sockets, manifest, scopes, revoked }) {
  function echo(event) {
    if (event.channel.startsWith("D")) sockets.echo({ channel_type: "im", type: "message", ...event });
  }

  function need(scope) {
    if (!scopes().includes(scope)) throw Object.assign(new Refusal("missing_scope"), { needed: scope });
  }

  const methods = {
    ...workspace.files.methods,
    ...conversationMethods(workspace, need),

    "auth.test": () => ({ team_id: TEAM, enterprise_id: workspace.enterprise, ...BOT }),

    "apps.connections.open": () => ({ url: sockets.issueUrl() }),

    "conversations.open"({ users }) {
      const member = workspace.member(users);
      if (!member.isActive) throw new Refusal("user_disabled");
      return { channel: { id: member.channel } };
    },

    "chat.postEphemeral"({ channel, user, ...content }) {
      workspace.memberIn(channel);
      workspace.addEphemeral(workspace.member(user), content);
      return {};
    },

    "chat.postMessage"({ channel, ...content }) {
      const member = /^[UW]/.test(channel) ? workspace.member(channel) : workspace.memberIn(channel);
      if (!member.isActive)
        throw new Refusal(member.id === member.channel ? "not_in_channel" : "user_disabled");
      if (!manifest.features.app_home.messages_tab_enabled) throw new Refusal("messages_tab_disabled");
      checkMessage(content);
      if (content.metadata && !(content.metadata.event_type && content.metadata.event_payload)) {
        throw new Refusal("invalid_metadata_format");
      }
      const blocks = workspace.withBlockIds(content.blocks);
      const message = workspace.addMessage(member, {
        ...content,
        blocks,
        user: BOT.user_id,
        bot_id: BOT.bot_id,
      });
      echo({ ...onTheWire(message), channel: member.channel });
      return { channel: member.channel, ts: message.ts, message: onTheWire(message) };
    },

    "chat.update"({ channel, ts, text, blocks, parse, link_names, metadata }) {
      const message = workspace.memberIn(channel).messages.find((other) => other.ts === ts);
      if (!message) throw new Refusal("message_not_found");
      if (message.bot_id !== BOT.bot_id) throw new Refusal("cant_update_message");
      checkMessage({ text, blocks }, { isUpdate: true });
      Object.assign(message, {
        text,
        // Slack forgets these two unless they are sent again, but keeps the metadata.
        parse,
        link_names,
        metadata: metadata ?? message.metadata,
        blocks: workspace.withBlockIds(blocks),
        edits: message.edits + 1,
        versions: [...message.versions, { at: workspace.now(), body: blocks }],
      });
      echo({ subtype: "message_changed", hidden: true, channel, ts, message: onTheWire(message) });
      return { channel, ts };
    },

    "views.open"({ trigger_id, view }) {
      const member = workspace.spendTrigger(trigger_id);
      member.modals = [workspace.makeView(view, "modal")];
      return { view: member.modals[0] };
    },

    "views.push": ({ trigger_id, view }) => ({
      view: workspace.pushModal(workspace.spendTrigger(trigger_id), view),
    }),

    "views.update": ({ view_id, view, hash }) => ({ view: workspace.updateModal(view_id, view, hash) }),

    "views.publish"({ user_id, view }) {
      if (!manifest.features.app_home.home_tab_enabled) throw new Refusal("not_enabled");
      const member = workspace.member(user_id);
      member.home = workspace.makeView(view, "home", member.home?.id);
      return { view: member.home };
    },
  };

  return (method, token, args) => {
    if (!Object.hasOwn(methods, method)) throw new Refusal("unknown_method");
    if (!token) throw new Refusal("not_authed");
    if (!Object.values(TOKENS).includes(token)) throw new Refusal("invalid_auth");
    const kind = method === "apps.connections.open" ? "app" : "bot";
    if (token !== TOKENS[kind]) throw new Refusal("not_allowed_token_type");
    if (revoked.has(kind)) throw new Refusal("token_revoked");
    const scope = scopeFor(method, args);
    // The scope for a conversation's history goes by its kind, which its id does not tell for sure.
    if (scope && !scope.endsWith(":history")) need(scope);
    return methods[method](args);
  };
}

export function parseArguments(body) {
  return Object.fromEntries(
    [...new URLSearchParams(body)].map(([name, value]) => {
      const isJson = /^(blocks|files|view|metadata|mrkdwn|link_names|unfurl_\w+|include_all_metadata)$/.test(
        name,
      );
      return [name, isJson ? JSON.parse(value) : value];
    }),
  );
}

function onTheWire({ type, ts, thread_ts, user, bot_id, text, blocks }) {
  return { type, ts, thread_ts, user, bot_id, text, blocks };
}

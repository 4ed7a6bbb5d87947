import type { EventDispatcher } from "@larksuiteoapi/node-sdk";
import { type Adapter, DeliveryError, type Health, type Host } from "../../src/cards/seam/adapter.ts";
import { Api, type FeishuOptions } from "./api.ts";
import { Background } from "./background.ts";
import { lazyBotId } from "./bot.ts";
import { buzz } from "./buzz.ts";
import { drawCard, fits } from "./card.ts";
import { takeCommand } from "./commands.ts";
import { Connection } from "./connection.ts";
import { Delivery } from "./delivery.ts";
import { type ChatStore, DirectChats } from "./direct-chats.ts";
import { messageOf } from "./errors.ts";
import { uploadFile } from "./files.ts";
import { LIMITS } from "./limits.ts";
import { listen } from "./listeners.ts";
import { Messages } from "./messages.ts";
import { answerPress } from "./presses.ts";
import { createPrivateReply } from "./private-reply.ts";
import { Reader } from "./reader.ts";
import { idOf } from "./refs.ts";
import { answerRequest } from "./requests.ts";
import { registerSlashCommands } from "./slash-commands.ts";
import { openSocket, type Socket } from "./socket.ts";

interface Surroundings {
  hasPeers?: boolean;
  chats?: ChatStore;
}

/** Feishu or Lark, by long connection or by HTTP. An adapter is started once; after `stop`, make another. */
export function createFeishuAdapter(
  options: FeishuOptions,
  { hasPeers = false, chats }: Surroundings = {},
): Adapter {
  let host: Host | undefined;
  let connection: Connection | undefined;
  let firstAttempt: Promise<void> | undefined;
  let registration: Promise<void> | undefined;
  let dispatcher: EventDispatcher | undefined;

  const api = new Api(options);
  const background = new Background(() => host);
  const directChats = new DirectChats(chats, (message) => host?.log("warn", message));
  const delivery = new Delivery(api, directChats);
  const messages = new Messages(delivery, background);
  const reader = new Reader(api, options.appId);
  const { encryptKey } = options;

  function connect(host: Host): Connection {
    const replyPrivately = createPrivateReply(host, background, delivery);
    const botId = lazyBotId(api);
    const events = listen(
      {
        botId: () =>
          botId().catch((error: unknown) => {
            host.log("warn", `Could not tell whom a message mentions: ${messageOf(error)}`);
            throw error;
          }),
        async command(command) {
          if (command.directChat) await directChats.learn(command.from, command.directChat);
          await takeCommand(command, host, replyPrivately, api);
        },
        recalled: (refs) => host.noteDeleted(refs),
        press: (press) => answerPress(press, { host, background, replyPrivately, messages, hasPeers }),
      },
      background,
    );
    dispatcher = events;
    return new Connection(host, background, async (onLost) => {
      // Over HTTP there is nothing to keep open, and good credentials are all that can be known.
      const socket: Socket = encryptKey
        ? await api.checkCredentials().then(() => ({ close() {} }))
        : await openSocket(options, api, events, onLost);
      registration ??= registerSlashCommands(api).catch((error: unknown) =>
        host.log("info", `The slash menu was not filled, but typed commands work. ${messageOf(error)}`),
      );
      return socket;
    });
  }

  function health(): Health {
    if (!connection) return { connected: false, reason: "Not started" };
    const socket = connection.health();
    return socket.connected && api.credentialFault
      ? { connected: false, reason: api.credentialFault }
      : socket;
  }

  return {
    ...(encryptKey && {
      answerRequest: async (request: Request) =>
        host && dispatcher
          ? answerRequest(request, { ...options, encryptKey }, dispatcher, host.now())
          : new Response("Not started", { status: 503 }),
    }),
    maxInputLength: LIMITS.inputValue,
    fits,
    health,
    reader,

    start(newHost) {
      host ??= newHost;
      connection ??= connect(host);
      firstAttempt ??= connection.connect();
      return firstAttempt;
    },
    async stop() {
      // Without a socket no press is waiting for its answer, and an attempt to connect need not be seen through.
      if (!connection?.health().connected) api.abort();
      await background.drain();
      dispatcher = undefined;
      connection?.close();
      api.abort();
      await registration;
    },

    post: async (to, card, key, under) => delivery.post(to, drawCard(card), key, under),
    postText: (...args) => delivery.postText(...args),
    async update(ref, card) {
      const id = idOf(ref);
      if (!id) throw new DeliveryError("gone", "The message's id in Feishu is not known.");
      return messages.at(id).update(drawCard(card));
    },
    async find(to, key) {
      delivery.expectRepeat(to, key);
      return undefined;
    },
    buzz: (...args) => buzz(api, ...args),
    files: {
      upload: (file, signal) => uploadFile(api, file, signal),
      post: (...args) => delivery.postFile(...args),
      wasPosted: async () => false,
    },
  };
}

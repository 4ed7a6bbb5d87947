import type { Adapter, Health, Host } from "../../src/cards/adapter.ts";
import type { Locale } from "../../src/cards/card.ts";
import { Api, type FeishuOptions } from "./api.ts";
import { drawCard, fits } from "./card.ts";
import { Chores } from "./chores.ts";
import { Commands } from "./commands.ts";
import { Connection } from "./connection.ts";
import { Delivery } from "./delivery.ts";
import { messageOf } from "./errors.ts";
import { LIMITS } from "./limits.ts";
import { listen } from "./listeners.ts";
import { Messages } from "./messages.ts";
import { answerPress } from "./presses.ts";
import { registerSlashCommands } from "./slash-commands.ts";
import { openSocket } from "./socket.ts";

/** Feishu or Lark by long connection. An adapter is started once; after `stop`, make another. */
export function createFeishuAdapter(options: FeishuOptions): Adapter {
  let host: Host | undefined;
  let connection: Connection | undefined;
  let firstAttempt: Promise<void> | undefined;
  let registration: Promise<void> | undefined;

  const api = new Api(options);
  const chores = new Chores(() => host);
  const delivery = new Delivery(api);
  const messages = new Messages(delivery, chores);
  /** The language of the last card that each person was sent. */
  const locales = new Map<string, Locale | undefined>();

  function connect(host: Host): Connection {
    const commands = new Commands({ host, chores, delivery, localeOf: (address) => locales.get(address) });
    const dispatcher = listen(
      {
        command: (command) => commands.take(command),
        press: (press) => answerPress(press, { host, chores, delivery, messages }),
      },
      chores,
    );
    return new Connection(host, chores, async (onLost) => {
      const socket = await openSocket(options, api, dispatcher, onLost);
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
    maxInputLength: LIMITS.inputValue,
    fits,
    health,

    start(newHost) {
      host ??= newHost;
      connection ??= connect(host);
      firstAttempt ??= connection.connect();
      return firstAttempt;
    },
    async stop() {
      // Without a socket no press is waiting for its answer, and an attempt to connect need not be seen through.
      if (!connection?.health().connected) api.abort();
      await chores.drain();
      connection?.close();
      api.abort();
      await registration;
    },

    async post(to, card, key) {
      locales.set(to, card.locale);
      return delivery.post(to, drawCard(card, "card"), key);
    },
    update: async (ref, card) => messages.at(ref).update(drawCard(card, "card")),
    async find(to, key) {
      delivery.expectRepeat(to, key);
      return undefined;
    },
  };
}

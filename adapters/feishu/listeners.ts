import { setImmediate as nextTurn } from "node:timers/promises";
import { EventDispatcher } from "@larksuiteoapi/node-sdk";
import { SILENT } from "./api.ts";
import type { Background } from "./background.ts";
import { type Command, type Press, readMenu, readMessage, readPress, readRecall } from "./events.ts";

interface Handlers {
  /** If this fails, the message that needed it is not acknowledged, and Feishu sends it again. */
  botId(): Promise<string>;
  command(command: Command): Promise<void>;
  recalled(refs: string[]): Promise<void>;
  press(press: Press): Promise<object>;
}

/** What a handler returns goes back in the acknowledgement. An event that cannot be read is only acknowledged. */
export function listen(
  { botId, command, recalled, press }: Handlers,
  background: Background,
): EventDispatcher {
  function on<Event>(
    read: (event: unknown) => Event | undefined | Promise<Event | undefined>,
    handle: (event: Event) => Promise<unknown>,
  ) {
    return (raw: unknown) => {
      const handled = Promise.resolve(read(raw)).then((event) => event && handle(event));
      // The SDK acknowledges just after the handler returns, and closing before then would lose that.
      background.track(handled.finally(nextTurn));
      return handled;
    };
  }

  return new EventDispatcher({ logger: SILENT }).register<{
    "card.action.trigger": (raw: unknown) => unknown;
    "im.message.updated_v1": (raw: unknown) => unknown;
  }>({
    "im.message.receive_v1": on((event) => readMessage(event, botId), command),
    "im.message.recalled_v1": on(readRecall, recalled),
    // The SDK does not list this event, and not every tenant is offered it.
    "im.message.updated_v1": on((event) => readMessage(event, botId, { isEdit: true }), command),
    "application.bot.menu_v6": on(readMenu, command),
    "card.action.trigger": on(readPress, press),
  });
}

import { setImmediate as nextTurn } from "node:timers/promises";
import { EventDispatcher } from "@larksuiteoapi/node-sdk";
import { SILENT } from "./api.ts";
import type { Chores } from "./chores.ts";
import { type Command, type Press, readMenu, readMessage, readPress } from "./events.ts";

interface Handlers {
  command(command: Command): Promise<void>;
  press(press: Press): Promise<object>;
}

/** What a handler returns goes back in the acknowledgement. An event that cannot be read is only acknowledged. */
export function listen({ command, press }: Handlers, chores: Chores): EventDispatcher {
  function on<Event>(
    read: (event: unknown) => Event | undefined,
    handle: (event: Event) => Promise<unknown>,
  ) {
    return (raw: unknown) => {
      const event = read(raw);
      const handled = event ? handle(event) : Promise.resolve();
      // The SDK acknowledges just after the handler returns, and closing before then would lose that.
      chores.track(handled.finally(nextTurn));
      return handled;
    };
  }

  return new EventDispatcher({ logger: SILENT }).register<{
    "card.action.trigger": (raw: unknown) => unknown;
  }>({
    "im.message.receive_v1": on(readMessage, command),
    "application.bot.menu_v6": on(readMenu, command),
    "card.action.trigger": on(readPress, press),
  });
}

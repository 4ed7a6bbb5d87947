// Who the app's bot is.
import { z } from "zod";
import { type Api, read } from "./api.ts";

export const BOT_INFO = "/bot/v3/info";

const identity = z.object({ bot: z.object({ open_id: z.string() }) });

/** Asks when it is first needed, and keeps the answer, since each call counts against the tenant's quota. */
export function lazyBotId(api: Api): () => Promise<string> {
  let id: Promise<string> | undefined;
  const ask = async () => read(identity, await api.call("GET", BOT_INFO)).bot.open_id;
  return () => {
    id ??= ask().catch((error: unknown) => {
      id = undefined;
      throw error;
    });
    return id;
  };
}

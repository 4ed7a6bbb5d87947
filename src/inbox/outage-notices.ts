import type { CurrentConfig } from "../config/config.ts";
import type { Log } from "../lib/log.ts";
import type { Store } from "../store/store.ts";
import { addNotice, withdrawNotices } from "./notices.ts";

/** Keeps one line about a server that is down for the first admin's digest, and takes it back if it recovers first. */
export function outageNotices(store: Store, log: Log, config: CurrentConfig) {
  return (server: string, cause?: string): void => {
    const subject = `mcp:${server}`;
    store
      .write(async (tx) => {
        await withdrawNotices(tx, "service", subject);
        if (cause) await addNotice(tx, { person: config().admin.id, kind: "service", subject, cause });
      })
      .catch((err) => log.error({ err }, `The state of the server "${server}" could not be noted`));
  };
}

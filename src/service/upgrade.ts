// An upgrade cannot be taken back, so whatever would refuse the start is tried before it.
import { Hono } from "hono";
import type { Config } from "../config/config.ts";
import type { Home } from "../config/home.ts";
import { listen } from "../http/listen.ts";
import { refuseVanishedConfig } from "../lifecycle/vanished-config.ts";
import type { Store } from "../store/store.ts";

export async function upgradeIfStartable(
  store: Store,
  home: Home,
  config: Config,
  address: Config["listen"],
): Promise<void> {
  await refuseVanishedConfig(store.db, home, config);
  const notYet = new Hono().all("*", (c) => c.text("Intray is starting.", 503));
  await (await listen(notYet, address)).close();
  await store.upgrade();
}

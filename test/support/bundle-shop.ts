// Nearly every test starts a shop, and one file loads in a third of the time that the SDK's hundreds do.
import { renameSync } from "node:fs";
import { fileURLToPath } from "node:url";

export const SHOP_SERVER = fileURLToPath(new URL("../../test-output/shop-server.mjs", import.meta.url));

export async function setup() {
  const { build } = await import("rolldown");
  const input = fileURLToPath(new URL("shop-server.mjs", import.meta.url));
  // Another run of the tests may be using the last one.
  const file = `${SHOP_SERVER}.${process.pid}`;
  await build({ input, platform: "node", output: { file } });
  renameSync(file, SHOP_SERVER);
}

// A toolbox by itself, for what needs no service.
import { onTestFinished } from "vitest";
import { createLog } from "../../src/lib/log.ts";
import { Secrets } from "../../src/lib/secrets.ts";
import { readMcpFile } from "../../src/tools/mcp/config-file.ts";
import { Toolbox } from "../../src/tools/toolbox.ts";
import { fakeClock } from "./clock.ts";
import { makeHome } from "./home.ts";

/** With one server, `far`. */
export async function openToolbox(entry, { env = {}, approved = true, store, clock = fakeClock(0) } = {}) {
  const secrets = new Secrets();
  const log = createLog(secrets, { write() {} });
  const home = makeHome({ ".mcp.json": { far: entry } }).paths;
  const toolbox = new Toolbox({ home, clock, secrets, log, store });
  onTestFinished(() => toolbox.stop());
  const entries = readMcpFile(home, env, secrets);
  toolbox.use(entries.map((each) => ({ ...each, approved })));
  await toolbox.settled();
  return {
    call: (name, args = {}) => toolbox.forRun("r1").call(`mcp:far:${name}`, args),
    catchUp: () => toolbox.catchUp(["far"]),
    offer: () => toolbox.offer("far"),
    async pass(seconds) {
      clock.set(clock.now() + seconds * 1000);
      while (toolbox.isStarting) await new Promise(setTimeout);
    },
  };
}

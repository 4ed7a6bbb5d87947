// The one place that wires everything, starts it in order and stops it in reverse.

import { setMaxListeners } from "node:events";
import type { DestinationStream } from "pino";
import { createLocalAdapter } from "../../adapters/local/index.ts";
import { Replays } from "../agent/replay/replays.ts";
import type { Adapter } from "../cards/seam/adapter.ts";
import { Catalogue } from "../catalogue/catalogue.ts";
import { createHost } from "../commands/host.ts";
import type { Config } from "../config/config.ts";
import { loadEnvironment } from "../config/environment.ts";
import { apiToken, createHome, databaseOf, type Home } from "../config/home.ts";
import { loadConfig } from "../config/load.ts";
import type { Problem } from "../config/problems.ts";
import type { Env } from "../config/variables.ts";
import { destinationOf } from "../delivery/destinations.ts";
import { createApp } from "../http/app.ts";
import type { HttpDeps } from "../http/deps.ts";
import { heartbeat } from "../http/heartbeat.ts";
import { exposureFault, listen } from "../http/listen.ts";
import { signInPath } from "../http/sign-in.ts";
import { type Clock, SECOND, waitAtMost } from "../lib/clock.ts";
import { createLog } from "../lib/log.ts";
import { Loop } from "../lib/loop.ts";
import { useProxies } from "../lib/network.ts";
import type { Platform } from "../lib/platforms.ts";
import { Secrets } from "../lib/secrets.ts";
import { UnderWay } from "../lib/under-way.ts";
import { checkClock } from "../lifecycle/clock-jumps.ts";
import { refuseBackup } from "../lifecycle/restoring.ts";
import { deskFor } from "../operations/concierge/index.ts";
import type { OperationDeps } from "../operations/deps.ts";
import { skillLoaderFor } from "../skills/loader.ts";
import { lockHome } from "../store/home-lock.ts";
import { refuseMissingDatabase } from "../store/progress-mark.ts";
import { Store } from "../store/store.ts";
import { gatherReceivedFiles } from "../tools/received/loans.ts";
import { removeOwnFolders } from "../tools/sandbox/own-folder.ts";
import { Toolbox } from "../tools/toolbox.ts";
import { DeliveryTaker } from "../triggers/stored-deliveries.ts";
import { Refusal } from "../words/refusal.ts";
import { loadChatAdapters } from "./chat-adapters.ts";
import { openCoordination } from "./coordination.ts";
import { checksOf } from "./health/checks.ts";
import { watchForMending } from "./health/mending.ts";
import { HealthMonitor } from "./health/monitor.ts";
import { releaseHeldRuns } from "./health/recovery.ts";
import { StoreWatch } from "./health/store-watch.ts";
import { LiveConfig } from "./live-config.ts";
import { rereadEnvironment } from "./live-environment.ts";
import { Loops } from "./loops.ts";
import { guardAgainstLostWrites } from "./lost-writes.ts";
import { watchSkills } from "./skill-watch.ts";

/** One slow server must not keep everything else waiting. */
const WARM_UP_MS = 5 * SECOND;
/** How long a stop waits for the clicks and commands under way. */
const INTERACTIONS_MS = 2 * SECOND;

import { upgradeIfStartable } from "./upgrade.ts";

export interface ServiceOptions {
  home: Home;
  env: Env;
  clock: Clock;
  logTo: DestinationStream;
  /** In place of the configuration's. */
  listen?: Config["listen"] | undefined;
}

export interface Service {
  url: string;
  /** For the first admin, and for everyone whose cards go to the local page. */
  signInLinks(): { person: string; link: string }[];
  /** Resolves when the first attempt to reach each server and platform has settled. */
  ready: Promise<void>;
  reload(): Promise<Problem[]>;
  /** Whether there is nothing to do until the clock moves or someone acts. */
  isIdle(): boolean;
  /** Lets calls under way finish, and leaves all else stored for the next start. */
  stop(): Promise<void>;
}

/** Throws Refusal, having released all that it took, if the home or its configuration cannot be used. */
export async function startService(options: ServiceOptions): Promise<Service> {
  const undo: (() => unknown)[] = [];
  let stopped: Promise<void> | undefined;
  const unwind = async (): Promise<void> => {
    for (const step of undo.toReversed()) await step();
  };
  try {
    const service = await assemble(options, (step) => undo.push(step));
    return { ...service, stop: () => (stopped ??= unwind()) };
  } catch (error) {
    await unwind();
    throw error;
  }
}

async function assemble(
  options: ServiceOptions,
  onStop: (step: () => unknown) => void,
): Promise<Omit<Service, "stop">> {
  const { home, clock } = options;
  const secrets = new Secrets();
  const log = createLog(secrets, options.logTo);

  createHome(home);
  const lock = lockHome(home);
  onStop(() => lock.release());
  const env = loadEnvironment(home, options.env, secrets);
  onStop(useProxies(env));
  const firstConfig = loadConfig(home, env);
  const address = options.listen ?? firstConfig.listen;
  const exposure = exposureFault(address, env);
  if (exposure) throw new Refusal("invalid", exposure);
  const token = apiToken(home, env);
  secrets.add(token);

  refuseMissingDatabase(home, databaseOf(home, env));
  const store = await Store.open(databaseOf(home, env), clock, secrets, { verifies: true });
  onStop(() => store.close());
  await refuseBackup(store);
  if (store.isOlder) await upgradeIfStartable(store, home, firstConfig, address);
  onStop(await guardAgainstLostWrites(home, store, firstConfig.admin.id, log));
  const coordination = await openCoordination(store, home.checkpoints, log);
  onStop(() => coordination.close());

  await gatherReceivedFiles(home, store.db);
  removeOwnFolders(home);
  const toolbox = new Toolbox({
    home,
    clock,
    log,
    secrets,
    store,
    onChange: () => store.emit("health"),
  });
  onStop(() => toolbox.stop());
  const adapters = { ...(await loadChatAdapters(env, firstConfig, store)), local: createLocalAdapter() };
  const wakeAll = (): void => loops.wake();
  const live = new LiveConfig(firstConfig, {
    home,
    env,
    store,
    toolbox,
    secrets,
    clock,
    log,
    onChange: wakeAll,
    rereadEnv: () => rereadEnvironment(home, options.env, env, secrets),
  });
  const config = (): Config => live.config;
  const skills = skillLoaderFor(home);
  await skills.readAll();
  const catalogue = new Catalogue(skills, toolbox, config);
  const storeWatch = new StoreWatch({ home, store, config, clock, log }, wakeAll);
  const health = new HealthMonitor(
    { store, config, toolbox, secrets, clock, log },
    storeWatch,
    checksOf({
      store,
      config,
      clock,
      catalogue,
      toolbox,
      adapters,
      problemsByFile: () => live.problemsByFile,
    }),
    () => beating.wake(),
  );
  const desk = deskFor((): OperationDeps => deps);
  const replays = new Replays({ store, toolbox, catalogue, desk, config, clock, log, secrets });
  onStop(() => replays.stop());
  const deps = {
    health,
    replays,
    home,
    reload: () => live.reloadEverywhere(),
    localUrl: (): string => listener.url,
    store,
    toolbox,
    adapters,
    catalogue,
    desk,
    config,
    setPerson: live.setPerson.bind(live),
    handOverIfDue: () => live.handOverIfDue(),
    setPreferences: live.setPreferences.bind(live),
    clock,
    log,
    secrets,
  };
  const loops = new Loops(deps, coordination);

  await live.reload();
  const stopping = new AbortController();
  setMaxListeners(0, stopping.signal);
  let isReady = false;
  const http: HttpDeps = {
    ...deps,
    token,
    warm: waitAtMost(clock, WARM_UP_MS, toolbox.settled()),
    stopping: stopping.signal,
    isReady: () => isReady && !stopping.signal.aborted && !storeWatch.isDown,
  };
  const beating = loops.addForLeader("heartbeat", heartbeat(http));
  const taker = new DeliveryTaker(deps);
  const taking = loops.addForLeader("taker of large deliveries", () => taker.pass());
  store.on("deliveries", () => taking.wake());
  loops.add(storeWatch.loop);
  loops.add(watchSkills(skills, deps, stopping.signal));
  loops.add(new Loop("hand-over of rotas", () => live.handOver(), deps));
  for (const loop of [
    loops.add(new Loop("watch on health", () => health.look().then(() => undefined), deps)),
    loops.addForLeader("watch for mended faults", watchForMending(deps, stopping.signal)),
    loops.addForLeader("release of held runs", releaseHeldRuns(deps)),
  ])
    store.on("health", () => loop.wake());
  const listener = await listen(createApp(http), address);
  onStop(() => listener.close());
  lock.announce(listener.url);

  const platforms = Object.entries(adapters) as [Platform, Adapter][];
  const interactions = new UnderWay();
  const connected = platforms.map(([platform, adapter]) => {
    const host = createHost(deps, platform, adapter);
    let wasConnected = false;
    return adapter.start({
      ...host,
      // An adapter logs each time that its connection is lost or made, which dates the fault.
      log(...entry) {
        host.log(...entry);
        queueMicrotask(() => {
          const { connected } = adapter.health();
          if (connected !== wasConnected) store.emit("health");
          wasConnected = connected;
        });
      },
      handle: (...interaction) => interactions.track(host.handle(...interaction)),
    });
  });
  onStop(async () => {
    await Promise.all(platforms.map(([, adapter]) => adapter.stop()));
    // These have been acknowledged, so the platform will not deliver them again.
    await waitAtMost(clock, INTERACTIONS_MS, interactions.settled());
  });
  live.watch();
  onStop(async () => {
    stopping.abort();
    await Promise.all([live.stop(), loops.stopTriggers()]);
    await loops.drainAndStop();
  });

  await coordination.start(wakeAll);
  await checkClock(deps);
  onStop(clock.onJump((byMs) => void checkClock(deps, byMs).then(wakeAll)));
  await http.warm;
  loops.start();
  return {
    url: listener.url,
    ready: Promise.all([toolbox.settled(), loops.mailboxesOpened, ...connected]).then(() => {
      isReady = true;
    }),
    signInLinks: () =>
      config()
        .people.filter(
          (person) => person === config().admin || destinationOf(person, adapters).platform === "local",
        )
        .map((each) => ({ person: each.id, link: listener.url + signInPath(token, each, clock.now()) })),
    reload: http.reload,
    isIdle: () =>
      loops.isIdle && interactions.isEmpty && !store.isWriting && !live.isReloading && !toolbox.isStarting,
  };
}

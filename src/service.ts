// The one place that wires everything, starts it in order and stops it in reverse.
import { setMaxListeners } from "node:events";
import type { DestinationStream } from "pino";
import { createLocalAdapter } from "../adapters/local/index.ts";
import { Graph } from "./agent/graph.ts";
import { Worker } from "./agent/worker.ts";
import { sweepWorktrees } from "./agent/worktree/lease.ts";
import { Courier } from "./attention/courier.ts";
import { planAttention } from "./attention/planning.ts";
import { type Platform, routeTo } from "./attention/platforms.ts";
import type { Adapter } from "./cards/adapter.ts";
import { createHost } from "./commands/host.ts";
import type { Config } from "./config/config.ts";
import { loadEnvironment } from "./config/environment.ts";
import { apiToken, createHome, databaseOf, type Home } from "./config/home.ts";
import { loadConfig } from "./config/load.ts";
import type { Problem } from "./config/problems.ts";
import type { Env } from "./config/variables.ts";
import { createApp } from "./http/app.ts";
import type { HttpDeps } from "./http/deps.ts";
import { heartbeat } from "./http/heartbeat.ts";
import { exposureFault, listen } from "./http/listen.ts";
import { signInPath } from "./http/sign-in.ts";
import { refuseBackup } from "./inbox/restoring.ts";
import { prune } from "./inbox/retention.ts";
import { noteClockJump, outageNotices } from "./inbox/service-notices.ts";
import { type Clock, SECOND, waitAtMost } from "./lib/clock.ts";
import { createLog } from "./lib/log.ts";
import { Loop, type Pass } from "./lib/loop.ts";
import { Secrets } from "./lib/secrets.ts";
import { UnderWay } from "./lib/under-way.ts";
import { Catalogue } from "./policy/catalogue.ts";
import { Settings } from "./settings.ts";
import { shelfOf } from "./skills/shelf.ts";
import { asDutyOf, joinCompany } from "./store/company.ts";
import { lockHome } from "./store/home-lock.ts";
import { Store } from "./store/store.ts";
import { Toolbox } from "./tools/toolbox.ts";
import { Mailroom } from "./triggers/mail/mailroom.ts";
import { Scheduler } from "./triggers/scheduler.ts";
import { Refusal } from "./words/refusal.ts";

/** One slow server must not keep everything else waiting. */
const WARM_UP_MS = 5 * SECOND;
/** Under the 30 seconds that Kubernetes allows before it kills. */
const DRAIN_MS = 25 * SECOND;
const LAST_WORDS_MS = 2 * SECOND;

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
  const firstConfig = loadConfig(home, env);
  const address = options.listen ?? firstConfig.listen;
  const exposure = exposureFault(address, env);
  if (exposure) throw new Refusal("invalid", exposure);
  const token = apiToken(home, env);
  secrets.add(token);

  const store = await Store.open(databaseOf(home, env), clock, secrets, { verifies: true });
  onStop(() => store.close());
  await refuseBackup(store);
  const company = await joinCompany(store, home.checkpoints, log);
  onStop(() => company.close());

  const toolbox = new Toolbox({
    clock,
    log,
    secrets,
    store,
    onOutage: outageNotices(store, log, () => config()),
  });
  onStop(() => toolbox.stop());
  const adapters = { ...(await chatAdapters(env, firstConfig)), local: createLocalAdapter() };
  const wakeAll = (): void => {
    for (const loop of loops) loop.wake();
  };
  const settings = new Settings(firstConfig, {
    home,
    env,
    store,
    toolbox,
    secrets,
    clock,
    log,
    onChange: wakeAll,
  });
  const config = (): Config => settings.config;
  const catalogue = new Catalogue(shelfOf(home), toolbox, config);
  const [addPerson, setPreferences] = [
    settings.addPerson.bind(settings),
    settings.setPreferences.bind(settings),
  ];
  const deps = {
    home,
    reload: () => settings.reloadEverywhere(),
    store,
    toolbox,
    adapters,
    catalogue,
    config,
    addPerson,
    setPreferences,
    clock,
    log,
    secrets,
  };

  const leaders = { ...deps, store: company.asLeader };
  const worker = new Worker(
    deps,
    new Graph(company.checkpoints.saver),
    () => working.wake(),
    company.dispatcher,
  );
  const scheduler = new Scheduler(deps);
  const mailroom = new Mailroom(leaders, company.isLeader);
  const courier = new Courier(leaders);
  const duty = (name: string, pass: Pass): Loop => new Loop(name, asDutyOf(company, pass), deps);
  const working: Loop = new Loop("worker", () => worker.pass(), deps);
  const scheduling = duty("scheduler", () => scheduler.pass());
  const planning = duty("planner", () => planAttention(deps));
  const delivering = duty("courier", () => courier.pass());
  const sweeping = duty("sweeper of worktrees", () => sweepWorktrees(deps));
  const pruning = duty("pruner", () => prune(deps, company.checkpoints));
  const loops = [working, scheduling, planning, delivering, sweeping, pruning, mailroom];
  store.on("queue", () => working.wake());
  store.on("attention", () => planning.wake());
  store.on("worktrees", () => sweeping.wake());
  store.on("outbox", () => delivering.wake());

  await settings.reload();
  const stopping = new AbortController();
  setMaxListeners(0, stopping.signal);
  let isReady = false;
  const http: HttpDeps = {
    ...deps,
    token,
    warm: waitAtMost(clock, WARM_UP_MS, toolbox.settled()),
    stopping: stopping.signal,
    isReady: () => isReady && !stopping.signal.aborted,
  };
  loops.push(duty("heartbeat", heartbeat(http)));
  const listener = await listen(createApp(http), address);
  onStop(() => listener.close());
  lock.announce(listener.url);

  const platforms = Object.entries(adapters) as [Platform, Adapter][];
  const interactions = new UnderWay();
  const connected = platforms.map(([platform, adapter]) => {
    const host = createHost(deps, platform, adapter);
    return adapter.start({
      ...host,
      handle: (...interaction) => interactions.track(host.handle(...interaction)),
    });
  });
  onStop(async () => {
    await Promise.all(platforms.map(([, adapter]) => adapter.stop()));
    // The platform has been told that these were taken.
    await waitAtMost(clock, LAST_WORDS_MS, interactions.settled());
  });
  settings.watch();
  onStop(async () => {
    stopping.abort();
    await Promise.all([settings.stop(), scheduling.stop(), mailroom.stop()]);
    const drained = worker.drain();
    await waitAtMost(clock, DRAIN_MS, drained);
    // A call that is still under way is cut off here, and recorded as an unknown outcome.
    await toolbox.stop();
    await drained;
    courier.stop();
    await Promise.all(loops.map((loop) => loop.stop()));
  });

  await company.start(wakeAll);
  onStop(clock.onJump((byMs) => void noteClockJump(deps, byMs).then(wakeAll)));
  await http.warm;
  for (const loop of loops) loop.start();
  return {
    url: listener.url,
    ready: Promise.all([toolbox.settled(), mailroom.opened, ...connected]).then(() => {
      isReady = true;
    }),
    signInLinks: () =>
      config()
        .people.filter(
          (person) => person === config().admin || routeTo(person, adapters).platform === "local",
        )
        .map(({ id }) => ({ person: id, link: listener.url + signInPath(token, id, clock.now()) })),
    reload: http.reload,
    isIdle: () =>
      worker.isIdle &&
      interactions.isEmpty &&
      !store.isWriting &&
      !settings.isReloading &&
      !toolbox.isStarting &&
      loops.every((loop) => !loop.busy),
  };
}

/** A platform's SDK is loaded only if the platform is in use. */
async function chatAdapters(env: Env, config: Config): Promise<Partial<Record<Platform, Adapter>>> {
  const adapters: Partial<Record<Platform, Adapter>> = {};
  const {
    SLACK_BOT_TOKEN: botToken,
    SLACK_APP_TOKEN: appToken,
    SLACK_SIGNING_SECRET: signingSecret = "",
  } = env;
  if (botToken) {
    const { createSlackAdapter } = await import("../adapters/slack/index.ts");
    const wayIn = appToken ? { appToken } : { signingSecret };
    adapters.slack = createSlackAdapter({ botToken, ...wayIn, apiUrl: env.SLACK_API_URL || undefined });
  }
  const { FEISHU_APP_ID: appId, FEISHU_APP_SECRET: appSecret } = env;
  if (appId && appSecret) {
    const { createFeishuAdapter } = await import("../adapters/feishu/index.ts");
    const keys = { encryptKey: env.FEISHU_ENCRYPT_KEY, verificationToken: env.FEISHU_VERIFICATION_TOKEN };
    const domain = env.FEISHU_DOMAIN || "feishu";
    adapters.feishu = createFeishuAdapter(
      {
        appId,
        appSecret,
        domain,
        ...(config.feishu.mode === "http" && keys),
      },
      { hasPeers: !!env.INTRAY_DATABASE_URL },
    );
  }
  return adapters;
}

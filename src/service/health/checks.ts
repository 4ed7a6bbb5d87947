// How each part of Intray, other than the store, finds out its own state. To add a part, add its check to `checksOf`.

import type { Catalogue } from "../../catalogue/catalogue.ts";
import { chooseModel, type Model } from "../../catalogue/readiness.ts";
import { userOf } from "../../catalogue/users.ts";
import { type Client, type CurrentConfig, clientsOf, type Trigger } from "../../config/config.ts";
import { formatProblem, isError, type Problem } from "../../config/problems.ts";
import { nameOfModel } from "../../config/providers.ts";
import type { Adapters } from "../../delivery/destinations.ts";
import { doorFaults } from "../../inbox/door.ts";
import type { Fault } from "../../inbox/health.ts";
import { pausedByLeavers } from "../../inbox/leavers.ts";
import { silenceOf } from "../../inbox/quiet-clients.ts";
import type { Clock } from "../../lib/clock.ts";
import { groupBy } from "../../lib/collections.ts";
import { giveWay } from "../../lib/slices.ts";
import { isConfirmed, lastingFaults } from "../../lifecycle/lasting-faults.ts";
import { undeliveredIn } from "../../operations/status.ts";
import { adminPause, whoPaused } from "../../runs/pauses.ts";
import { runsAtDailyCap } from "../../runs/state.ts";
import type { Db, Store } from "../../store/store.ts";
import type { LastingFaultRow } from "../../store/tables/health.ts";
import { fromJson } from "../../store/tables/index.ts";
import { unindexed } from "../../store/unindexed.ts";
import { whyNotConfined } from "../../tools/sandbox/bubblewrap.ts";
import { matchesRef } from "../../tools/tool.ts";
import type { Toolbox } from "../../tools/toolbox.ts";
import { mailboxFault, subjectOfMailbox } from "../../triggers/mail/faults.ts";
import { stuckDeliveries } from "../../triggers/stuck-deliveries.ts";
import { phrase } from "../../words/phrase.ts";
import type { Check, Finding, PartFinding } from "./finding.ts";

export interface CheckDeps {
  store: Store;
  clock: Clock;
  config: CurrentConfig;
  catalogue: Catalogue;
  toolbox: Toolbox;
  adapters: Adapters;
  /** What the latest reload found, by file. */
  problemsByFile(): Record<string, Problem[]>;
}

export function checksOf(deps: CheckDeps): Check[] {
  return [
    pause,
    files,
    restore,
    leavers,
    platforms,
    models,
    servers,
    sandbox,
    tools,
    webhooks,
    mailboxes,
    deliveries,
    budgets,
    triggers,
    clients,
    heldRuns,
  ].map((check) => () => check(deps));
}

function files({ problemsByFile }: CheckDeps): Finding[] {
  return Object.entries(problemsByFile()).flatMap(([name, problems]): Finding[] => {
    const error = problems.find(isError);
    const fault = error && {
      cause: phrase("notInForce", formatProblem(error)),
      nextStep: phrase("mendFile"),
    };
    const warnings = problems.filter((problem) => !isError(problem));
    return [
      { kind: "configuration", name, fault: fault ?? null },
      ...warnings.map((warning) => ({ remark: formatProblem(warning) })),
    ];
  });
}

/** Whoever owns a trigger would otherwise take its silence for good news. */
async function pause({ store, config }: CheckDeps): Promise<Finding[]> {
  const paused = await adminPause(store.db);
  if (!paused) return [];
  const { people, triggers } = config();
  const fault = { cause: whoPaused(paused), nextStep: phrase("sendResume"), since: paused.since };
  const tell = [
    ...people.flatMap(({ id, admin }) => (admin ? id : [])),
    ...triggers.map(({ owner }) => owner),
  ];
  return [{ kind: "pause", name: "", fault, tell }];
}

function restore({ config }: CheckDeps): Finding[] {
  const fault = { cause: phrase("pausedByRestore"), nextStep: phrase("checkThenResume") };
  return config().isPausedByRestore ? [{ kind: "configuration", name: "restore", fault }] : [];
}

/** The admins' digests have these already. */
async function leavers({ store, config }: CheckDeps): Promise<Finding[]> {
  return (await pausedByLeavers(store.db, config())).map(({ what, ...fault }) => ({
    kind: "configuration",
    name: what,
    fault,
    toldBy: { subject: "people" },
  }));
}

function platforms({ adapters: { local, ...chat } }: CheckDeps): Finding[] {
  return Object.entries(chat).map(([name, adapter]) => {
    const health = adapter.health();
    const fault = health.connected
      ? null
      : {
          cause: phrase("platformDown", health.reason.replace(/\.$/, "")),
          nextStep: phrase("checkPlatform"),
        };
    return { kind: "platform", name, fault, toldBy: { subject: name } };
  });
}

/** Every model that some skill would ask now, by its name. */
export function modelsInUse({
  catalogue,
  config,
}: Pick<CheckDeps, "catalogue" | "config">): Map<string, Model> {
  const chosen = catalogue
    .allAsWritten()
    .flatMap((skill) => (skill.steps ? [] : chooseModel(skill, config())));
  return new Map(
    chosen.flatMap((model) => ("reason" in model ? [] : [[nameOfModel(model), model] as const])),
  );
}

async function models(deps: CheckDeps): Promise<Finding[]> {
  const faults = (await lastingFaults(deps.store.db)).filter(({ kind }) => kind === "model");
  await giveWay();
  return [...modelsInUse(deps).keys()].map((name) => {
    const found = faults.find((fault) => fault.name === name);
    return { kind: "model", name, fault: found ? asFault(found) : null };
  });
}

function servers({ toolbox }: CheckDeps): Finding[] {
  return toolbox.entries
    .filter(({ enabled }) => enabled)
    .map(({ name }) => {
      const offer = toolbox.offer(name);
      if ("tools" in offer) return { kind: "server", name, fault: null };
      const nextStep = phrase(offer.transient ? "checkServer" : "mendServerEntry");
      return { kind: "server", name, fault: { cause: offer.rawReason ?? offer.reason, nextStep } };
    });
}

function sandbox(): Finding[] {
  const why = whyNotConfined();
  return why ? [{ remark: phrase("notConfined", why) }] : [];
}

async function webhooks({ store, config }: CheckDeps): Promise<Finding[]> {
  const triggers = config().triggers.filter(({ client }) => !client);
  return (await doorFaults(store.db, { triggers })).map(
    ({ trigger: name, since, count, cause, nextStep }) => ({
      kind: "webhook",
      name,
      owner: triggers.find((trigger) => trigger.name === name)?.owner,
      fault: { cause: phrase("deliveriesRefused", count, cause), nextStep, since },
      toldBy: { subject: name },
    }),
  );
}

/** Whether some skill or client is granted the tool, or would be if it were ready. */
export function isToolInUse(
  { catalogue, config }: Pick<CheckDeps, "catalogue" | "config">,
  ref: string,
): boolean {
  const offered = clientsOf(config()).flatMap(({ client }) => client.tools);
  if (offered.some((pattern) => matchesRef(pattern, ref))) return true;
  return catalogue
    .list()
    .some(({ skill, readiness }) =>
      "tools" in readiness
        ? readiness.tools.some((tool) => tool.ref === ref)
        : skill?.tools.some((pattern) => matchesRef(pattern, ref)),
    );
}

async function tools(deps: CheckDeps): Promise<Finding[]> {
  return (await lastingFaults(deps.store.db))
    .filter((found) => found.kind === "tool" && isConfirmed(found) && isToolInUse(deps, found.name))
    .map((found) => ({ kind: "tool", name: found.name, fault: asFault(found) }));
}

function asFault({ cause, nextStep, since }: LastingFaultRow): PartFinding["fault"] {
  return { cause: fromJson(cause), nextStep: fromJson(nextStep), since };
}

async function mailboxes({ store, config }: CheckDeps): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const { name, owner, mail } of config().triggers) {
    if (!mail) continue;
    const down = await mailboxFault(store.db, name, mail);
    const fault = down ? { ...down, nextStep: phrase("checkMailbox") } : null;
    findings.push({ kind: "mailbox", name, owner, fault, toldBy: { subject: subjectOfMailbox(name) } });
  }
  return findings;
}

/** The courier tells the admin of these itself, as it gives up or hands work over. */
async function deliveries({ store, config }: CheckDeps): Promise<Finding[]> {
  return (await undeliveredIn(store.db, config())).map(({ person, since, cause, stillTrying, actions }) => ({
    kind: "delivery",
    name: person,
    owner: person,
    fault: {
      cause: phrase("notGettingThrough", actions, cause ?? ""),
      nextStep: phrase(stillTrying ? "deliveryIsRetried" : "checkChatId"),
      since,
    },
    tell: [],
  }));
}

/** The owner has a card that asks about the cap. */
async function budgets({ store }: CheckDeps): Promise<Finding[]> {
  const runs = await runsAtDailyCap(store.db).select("owner").execute();
  return groupBy(runs, ({ owner }) => owner).map(({ 0: { owner }, length }) => ({
    kind: "budget",
    name: owner,
    owner,
    fault: { cause: phrase("runsAtDailyCap", length), nextStep: phrase("raiseDailyCap") },
    tell: [],
  }));
}

async function triggers(deps: CheckDeps): Promise<Finding[]> {
  const findings: Finding[] = [];
  const stuck = await stuckDeliveries(deps.store.db, deps.clock.now());
  for (const trigger of deps.config().triggers) {
    await giveWay();
    if (!trigger.paused && !trigger.client)
      findings.push(await checkTrigger(deps, trigger, stuck.get(trigger.name)));
  }
  return findings;
}

async function checkTrigger(
  deps: CheckDeps,
  trigger: Trigger,
  stuck: Fault | undefined,
): Promise<PartFinding> {
  const { name, owner } = trigger;
  const part = { kind: "trigger", name, owner, toldBy: { subject: name } } as const;
  const cause = deps.catalogue.faultOf(trigger.skill, userOf(trigger));
  if (cause) return { ...part, fault: { cause, nextStep: phrase("mendSkill") } };
  if (stuck) return { kind: "trigger", name, owner, fault: stuck };
  return { ...part, ...(await checkLastRuns(deps, trigger)) };
}

function clients(deps: CheckDeps): Promise<Finding[]> {
  return Promise.all(clientsOf(deps.config()).map((client) => checkClient(deps, client)));
}

/** A client that is turned away is also quiet, so the cause comes first. */
async function checkClient(deps: CheckDeps, client: Client): Promise<PartFinding> {
  const { store, config, catalogue, clock } = deps;
  const { name, owner } = client;
  const part = { kind: "client", name, owner } as const;
  if (catalogue.asWritten(name))
    return {
      ...part,
      fault: { cause: phrase("clientNamedAsSkill", name), nextStep: phrase("renameClient") },
    };
  const silence = await silenceOf(store.db, config(), client, clock.now());
  const [refused] = await doorFaults(store.db, { triggers: [client] });
  if (refused) {
    const { count, cause, nextStep, since } = refused;
    const refusals = phrase("requestsRefused", count, cause);
    return {
      ...part,
      fault: { cause: silence ? phrase("both", silence.cause, refusals) : refusals, nextStep, since },
    };
  }
  if (silence) return { ...part, fault: silence };
  // Only a client that is expected has a next run to mend a failure. Any other could stop the heartbeat for good.
  return { ...part, ...(client.client.expect ? await checkLastRuns(deps, client) : { fault: null }) };
}

/** A trigger or client whose last run failed is unwell until one succeeds. Reading the letter mends nothing. */
async function checkLastRuns(
  { store, config }: CheckDeps,
  { name, owner, client }: Trigger,
): Promise<Pick<PartFinding, "fault" | "tell" | "toldBy">> {
  const failures = await failuresSinceSuccess(store.db, name);
  const [last] = failures;
  if (!last) return { fault: null };
  return {
    fault: {
      cause: phrase("lastRunsFailed", failures.length, last.reason ? fromJson(last.reason) : ""),
      nextStep: phrase(client ? "seeClientsFailure" : "seeFailedRun", last.id),
      since: failures.at(-1)?.endedAt ?? undefined,
    },
    tell: failures.length > 1 ? [owner, config().admin.id] : [owner],
    toldBy: { subject: name, runId: last.id },
  };
}

/** Newest first. */
async function failuresSinceSuccess(db: Db, trigger: string) {
  const ended = db
    .selectFrom("runs")
    .where("trigger", "=", trigger)
    .where("source", "!=", "delegate")
    .where("endedAt", "is not", null)
    .orderBy("seq", "desc");
  const success = await ended
    .select("seq")
    .where("status", "in", ["done", "silent"])
    .limit(1)
    .executeTakeFirst();
  return ended
    .select(["id", "reason", "endedAt"])
    .where("seq", ">", success?.seq ?? 0)
    .where("status", "in", ["failed", "parked"])
    .execute();
}

async function heldRuns({ store }: CheckDeps): Promise<Finding[]> {
  const held = await store.db
    .selectFrom("heldRuns")
    .innerJoin("runs", "runs.id", "runId")
    .select(["runId", "state", "owner", "skill"])
    .where("endedAt", "is not", null)
    .orderBy(unindexed("seq"))
    .execute();
  return groupBy(held, ({ owner, state, skill }) => `${owner} ${state} ${skill}`).map((same) => {
    const [{ runId, state, owner, skill }] = same;
    return state === "left"
      ? { remark: phrase("runsLeftParked", same.length, skill, runId), owner, subject: skill }
      : { remark: phrase("runsHeld", same.length, skill), owner };
  });
}

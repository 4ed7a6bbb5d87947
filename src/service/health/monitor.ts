// Gathers the state of every part into the one report that status, the metrics, the heartbeat and the digest read.

import { hasAny, newLetters, newNotices } from "../../attention/planner-facts.ts";
import type { CurrentConfig } from "../../config/config.ts";
import type { AddFaults, Health, HealthReport, Part, Remark, StoreOutage } from "../../inbox/health.ts";
import { addNotice } from "../../inbox/notices.ts";
import { type Clock, MINUTE, SECOND, waitAtMost } from "../../lib/clock.ts";
import { messageOf } from "../../lib/errors.ts";
import type { Log } from "../../lib/log.ts";
import type { Secrets } from "../../lib/secrets.ts";
import type { Store, Tx } from "../../store/store.ts";
import type { Toolbox } from "../../tools/toolbox.ts";
import { type Phrase, phrase, say } from "../../words/phrase.ts";
import type { Check, Finding, PartFinding } from "./finding.ts";
import type { StoreWatch } from "./store-watch.ts";

const STORE_ANSWERS_WITHIN_MS = 5 * SECOND;
/** A connection that has been lost for less than this is not worth a line in the digest. */
const BLIP_MS = MINUTE;
const RECONNECTS: Part["kind"][] = ["platform", "server", "mailbox"];

interface Deps {
  store: Store;
  config: CurrentConfig;
  toolbox: Toolbox;
  secrets: Secrets;
  clock: Clock;
  log: Log;
}

interface Survey {
  parts: (Omit<PartFinding, "fault"> & Part)[];
  remarks: Extract<Finding, Remark>[];
}

export class HealthMonitor implements Health {
  /** When each fault that there is now was first found. */
  #since = new Map<string, number>();

  constructor(
    private readonly deps: Deps,
    private readonly storeWatch: StoreWatch,
    private readonly checks: Check[],
    /** Called when a fault has begun or ended. */
    private readonly onChange: () => void,
  ) {}

  get storeOutage(): StoreOutage | undefined {
    return this.storeWatch.outage;
  }

  async read(): Promise<HealthReport> {
    const { parts, remarks } = await this.#examine();
    return {
      isWell: parts.every(({ fault }) => !fault),
      parts: parts.map(({ kind, name, owner, fault }) => ({ kind, name, owner, fault })),
      remarks: remarks.map(({ remark, owner }) => ({ remark, owner })),
    };
  }

  async surveyForDigests(): Promise<AddFaults> {
    const { config } = this.deps;
    const { parts, remarks } = await this.#examine();
    return async (tx, person) => {
      await tx.db
        .deleteFrom("notices")
        .where((eb) => eb.and({ person, kind: "unwell", digestId: null }))
        .execute();
      const add = (subject: string, cause: Phrase): Promise<void> =>
        addNotice(tx, { person, kind: "unwell", subject, cause }, 0);
      for (const { kind, name, owner, fault, tell = [owner, config().admin.id], toldBy } of parts) {
        if (!fault || !tell.includes(person)) continue;
        const lastedMs = tx.now - fault.since;
        if (RECONNECTS.includes(kind) && lastedMs < BLIP_MS) continue;
        if (toldBy && (await isInNextDigest(tx, person, toldBy))) continue;
        await add(name || "Intray", phrase("stillUnwell", fault.cause, lastedMs, fault.nextStep));
      }
      for (const { remark, owner, subject } of remarks)
        if (subject && owner === person) await add(subject, remark);
    };
  }

  /** Looks at what the parts already know, and tries nothing. For when one of them has changed, so that its fault is dated. */
  async look(): Promise<Part[]> {
    return this.#record((await Promise.all(this.checks.map((check) => this.#run(check)))).flat()).parts;
  }

  async #examine(): Promise<Survey> {
    const { clock, toolbox } = this.deps;
    const tried = this.storeWatch.tryWriting();
    await toolbox.ping();
    // A store that hangs must not take the report with it.
    const found: (Finding[] | undefined)[] = [];
    const checks = [() => tried.then(() => []), ...this.checks];
    const running = checks.map(async (check, index) => {
      found[index] = await this.#run(check);
    });
    await waitAtMost(clock, STORE_ANSWERS_WITHIN_MS, Promise.all(running));
    const hangs = checks.some((_, index) => !found[index]);
    return this.#record(
      found.flatMap((findings) => findings ?? []),
      hangs,
    );
  }

  /** A check that cannot be made is a fault, and never a clean bill. */
  async #run(check: Check): Promise<Finding[]> {
    try {
      return await check();
    } catch (error) {
      this.deps.store.explained(error);
      if (this.storeWatch.isDown) return [];
      const fault = { cause: phrase("ownError", messageOf(error)), nextStep: phrase("readTheLog") };
      this.deps.log.error({ err: error }, "A check of health failed");
      return [{ kind: "store", name: "checks", fault }];
    }
  }

  #record(findings: Finding[], storeHangs = false): Survey {
    const { clock, log, secrets } = this.deps;
    const store = this.storeWatch.finding;
    if (storeHangs) store.fault ??= { cause: phrase("storeHangs"), nextStep: phrase("checkDatabase") };
    const before = this.#since;
    this.#since = new Map();
    const parts = [store, ...findings.filter((finding) => "kind" in finding)].map((part) => {
      if (!part.fault) return { ...part, fault: null };
      const key = `${part.kind} ${part.name}`.trim();
      const since = Math.min(part.fault.since ?? before.get(key) ?? Infinity, clock.now());
      const cause = maskPhrase(part.fault.cause, secrets);
      this.#since.set(key, since);
      if (!before.has(key)) log.info({ part: key, cause: say(cause) }, "A part is unwell");
      return { ...part, fault: { cause, nextStep: part.fault.nextStep, since } };
    });
    const mended = [...before.keys()].filter((key) => !this.#since.has(key));
    for (const part of mended) log.info({ part }, "A part is well again");
    if (mended.length > 0 || this.#since.size !== before.size) this.onChange();
    const remarks = findings.filter((finding) => "remark" in finding);
    return { parts, remarks: remarks.map((each) => ({ ...each, remark: maskPhrase(each.remark, secrets) })) };
  }
}

async function isInNextDigest(
  { db }: Tx,
  person: string,
  { subject, runId = "" }: NonNullable<PartFinding["toldBy"]>,
): Promise<boolean> {
  return hasAny([
    newNotices(db, person).where("subject", "=", subject).where("kind", "in", ["service", "unavailable"]),
    newLetters(db, person).where("runId", "=", runId),
  ]);
}

function maskPhrase(said: Phrase, secrets: Secrets): Phrase {
  if (typeof said === "string") return secrets.mask(said);
  return {
    ...said,
    args: said.args.map((arg) => (typeof arg === "number" ? arg : maskPhrase(arg, secrets))),
  };
}

// Finds out when a model or a tool that was at fault has been mended, without waiting for the next run to try it.

import { probeModel } from "../../agent/model/request.ts";
import type { AgentDeps } from "../../agent/run-context.ts";
import { earliest, MINUTE } from "../../lib/clock.ts";
import { sha256 } from "../../lib/hash.ts";
import type { Pass } from "../../lib/loop.ts";
import { endLastingFault, lastingFaults, noteLastingFault } from "../../lifecycle/lasting-faults.ts";
import type { LastingFaultRow } from "../../store/tables/health.ts";
import { isApi, parseRef } from "../../tools/tool.ts";
import { isToolInUse, modelsInUse } from "./checks.ts";

const LONGEST_GAP_MS = 15 * MINUTE;

export function watchForMending(deps: AgentDeps, stopping: AbortSignal): Pass {
  const { store, toolbox, config, clock } = deps;
  const probedAt = new Map<string, number>();
  const end = (fault: LastingFaultRow): Promise<undefined> =>
    store.write((tx) => endLastingFault(tx, fault)).then(() => undefined);

  async function haveChanged(
    { kind, name, settings: before }: LastingFaultRow,
    now: unknown,
  ): Promise<boolean> {
    // Short, since the settings hold a key and the hash goes into backups.
    const settings = sha256(JSON.stringify(now ?? null)).slice(0, 6);
    if (settings === before) return false;
    await store.write((tx) =>
      tx.db
        .updateTable("lastingFaults")
        .set({ settings })
        .where((eb) => eb.and({ kind, name }))
        .execute(),
    );
    return before !== null;
  }

  /** Only a run may call a tool. So a new key is taken to work, until a run finds that it does not. */
  async function reviewTool(fault: LastingFaultRow): Promise<number | undefined> {
    if (!isToolInUse(deps, fault.name)) return end(fault);
    const { server } = parseRef(fault.name);
    const settings = isApi(server)
      ? toolbox.apis.settingsOf(server)
      : toolbox.entries.find(({ name, enabled }) => enabled && name === server)?.launch;
    // Nothing announces that a skill has been edited.
    return (await haveChanged(fault, settings)) ? end(fault) : clock.now() + LONGEST_GAP_MS;
  }

  /** A model is asked at once when its key changes, and otherwise less and less often: the cure may be at its provider. */
  async function reviewModel(fault: LastingFaultRow): Promise<number | undefined> {
    const { kind, name, since } = fault;
    const model = modelsInUse({ catalogue: deps.catalogue, config }).get(name);
    if (!model) return end(fault);
    const dueAt = (): number => {
      const last = Math.min(Math.max(probedAt.get(name) ?? 0, since), clock.now());
      return last + Math.min(Math.max(last - since, MINUTE), LONGEST_GAP_MS);
    };
    if (!(await haveChanged(fault, model.access)) && dueAt() > clock.now()) return dueAt();
    probedAt.set(name, clock.now());
    const found = await probeModel(deps, model, stopping);
    if (stopping.aborted) return undefined;
    if (!found) return end(fault);
    await store.write((tx) => noteLastingFault(tx, { kind, name }, found));
    return dueAt();
  }

  return async () => {
    // A stored delivery is tried again by its own loop.
    const faults = (await lastingFaults(store.db)).filter(({ kind }) => kind !== "delivery");
    return earliest(
      await Promise.all(faults.map((fault) => (fault.kind === "model" ? reviewModel : reviewTool)(fault))),
    );
  };
}

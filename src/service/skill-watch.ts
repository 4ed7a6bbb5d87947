// Notices that a skill has been added, changed or removed, and records it in the audit log.

import { type Clock, SECOND } from "../lib/clock.ts";
import type { Log } from "../lib/log.ts";
import { Loop } from "../lib/loop.ts";
import { inSlices } from "../lib/slices.ts";
import { auditChanges, keysThatDiffer } from "../runs/audit-changes.ts";
import { type Setting, settingsOfSkills } from "../runs/audited-settings.ts";
import type { SkillLoader } from "../skills/loader.ts";
import type { Store } from "../store/store.ts";

const LOOK_EVERY_MS = 10 * SECOND;

/** The loop looks at each start and reload, whenever the loader has read a new text, and every few seconds. */
export function watchSkills(
  loader: SkillLoader,
  deps: { store: Store; clock: Clock; log: Log },
  stopping: AbortSignal,
): Loop {
  let seen: Setting[] | undefined;
  const look = async (): Promise<undefined> => {
    const skills = await inSlices(settingsOfSkills(await loader.readAll()));
    if (seen && keysThatDiffer(seen, skills).size === 0) return;
    await deps.store.write((tx) => auditChanges(tx, "skills", skills, seen));
    seen = skills;
  };
  const loop = new Loop("watch on skills", look, deps);
  loader.onNewText = () => loop.wake();
  // By the machine's time, as the watch on intray.yaml is: files change whatever the service's clock says.
  const timer = setInterval(() => loop.wake(), LOOK_EVERY_MS).unref();
  stopping.addEventListener("abort", () => clearInterval(timer));
  return loop;
}

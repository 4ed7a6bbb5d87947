// Brings the store in line with a saved intray.yaml, in one transaction.

import { type Config, isChannel, renamedKeys } from "../config/config.ts";
import { withDuty } from "../config/duty.ts";
import type { Home } from "../config/home.ts";
import { withIdentities, withPreferences, withRestorePause, withSchedules } from "../config/overlays.ts";
import { FileError } from "../config/problems.ts";
import { endFaultsOfRemovedTriggers } from "../inbox/door.ts";
import { storedDuties } from "../inbox/duties.ts";
import { reportLeavers } from "../inbox/leavers.ts";
import { enrolPeople, formerKeys, knownPeople, storedPreferences } from "../inbox/people.ts";
import { noteListedClients } from "../inbox/quiet-clients.ts";
import { routeActions } from "../inbox/routing.ts";
import { giveWay } from "../lib/slices.ts";
import { followHandOvers } from "../lifecycle/after-hand-over.ts";
import { handOverRotas } from "../lifecycle/hand-overs.ts";
import { applyPeopleChanges } from "../lifecycle/people-changes.ts";
import { type Roster, renamePeople } from "../lifecycle/renaming.ts";
import { noteConfigInForce, refuseVanishedConfig } from "../lifecycle/vanished-config.ts";
import { whoIsWho } from "../policy/identity.ts";
import { isPausedByRestore } from "../runs/pauses.ts";
import { formerTriggers, rememberTriggers } from "../runs/trigger-terms.ts";
import { retryMessagesNow } from "../store/outbox.ts";
import type { Db, Tx } from "../store/store.ts";
import { storedScheduleChanges } from "../triggers/chat-schedules.ts";

/**
 * `reread` reads the same text again, taking each former key in it for the person's present one. Returns the file as
 * written. Throws FileError if it has vanished, or names someone who was never listed.
 */
export async function adoptConfig(
  tx: Tx,
  home: Home,
  saved: Config,
  reread: (renamed: Map<string, string>) => Promise<Config>,
): Promise<Config> {
  await refuseVanishedConfig(tx.db, home, saved);
  const roster = await rosterOf(tx.db, saved);
  // Naming a leaver must not hold up the edit that takes their access away. Any other name is a mistake.
  const mistakes = saved.unlisted.filter(({ id, isDisabled }) => !isDisabled && !roster.meanings.has(id));
  if (mistakes.length > 0) throw new FileError(mistakes.map(({ problem }) => problem));

  const moves = await renamePeople(tx, home.memory, roster);
  const file = saved.unlisted.length > 0 ? await reread(renamedKeys(await formerKeys(tx.db))) : saved;
  await rememberTriggers(tx, file.triggers);
  const handOvers = await handOverRotas(tx, file);
  const config = await withWhatIsStored(tx.db, file);
  await giveWay();
  await enrolPeople(tx, config);
  await applyPeopleChanges(tx, config, roster, moves);
  await reportLeavers(tx, config);
  await endFaultsOfRemovedTriggers(tx, config);
  await noteListedClients(tx, config);
  await followHandOvers(tx, config, handOvers);
  await routeActions(tx, config);
  await retryMessagesNow(tx);
  await noteConfigInForce(tx, file);
  return file;
}

async function rosterOf(db: Db, { people }: Config): Promise<Roster> {
  const known = (await knownPeople(db)).filter(({ id }) => !isChannel(id));
  const meanings = renamedKeys(await formerKeys(db));
  for (const { id } of known) meanings.set(id, id);
  return { keys: people.map(({ id }) => id), known, matches: whoIsWho(people, known), meanings };
}

/** As `withWhatIsStored`, once each rota has been handed to whoever's shift it is. */
export async function withPresentDuty(tx: Tx, file: Config): Promise<Config> {
  const handOvers = await handOverRotas(tx, file);
  const config = await withWhatIsStored(tx.db, file);
  await followHandOvers(tx, config, handOvers);
  return config;
}

/** The file, under what people have set in chat and what the store knows of them. */
export async function withWhatIsStored(db: Db, file: Config): Promise<Config> {
  await giveWay();
  const identified = withIdentities(
    { ...file, formerTriggers: await formerTriggers(db) },
    await knownPeople(db),
    await formerKeys(db),
  );
  await giveWay();
  const scheduled = withSchedules(
    withPreferences(identified, await storedPreferences(db)),
    await storedScheduleChanges(db),
  );
  const config = withDuty(
    scheduled,
    new Map((await storedDuties(db)).map(({ rota, person }) => [rota, person])),
  );
  return (await isPausedByRestore(db)) ? withRestorePause(config) : config;
}

// Works out who else has an Action, and when it escalates and expires, for its card to say.

import { type Config, findPerson, type Person } from "../config/config.ts";
import { clocksOf } from "../policy/clocks.ts";
import { recipientsOf } from "../policy/recipients.ts";
import { getRun } from "../runs/runs.ts";
import type { Db } from "../store/store.ts";
import { peopleOutOfReach } from "./people.ts";
import { recipientsOfAction } from "./recipients.ts";
import { askingOf, directoryOf } from "./routing.ts";
import { type ActionView, asReadBy } from "./views.ts";

export interface Reading {
  config: Config;
  reader: Person;
  now: number;
  /** The card is about to tell the reader, and so to start the clocks. */
  isTelling?: boolean;
}

export async function withOutlook<View extends ActionView>(
  db: Db,
  stored: View,
  { config, reader, now, isTelling }: Reading,
): Promise<View> {
  const action = asReadBy(stored, reader.id);
  const none = {
    now,
    timezone: reader.timezone,
    alsoAsked: [],
    escalatesTo: [],
    escalateAt: null,
    expireAt: null,
  };
  if (action.status !== "waiting") return { ...action, outlook: none };

  const directory = directoryOf(config, await peopleOutOfReach(db));
  const recipients = (await recipientsOfAction(db, action.id)).map((one) =>
    isTelling && one.person === reader.id ? { ...one, toldAt: one.toldAt ?? now } : one,
  );
  const toldAt = action.toldAt ?? (isTelling ? now : null);
  const { identity, channel } = await getRun(db, action.runId);
  const asking = askingOf({ ...action, identity, channel }, config);
  const level = action.level + 1;
  const next = recipientsOf({ ...asking, level }, directory).filter((one) => one.level === level);
  const others = recipients.filter(
    ({ person, quiet }) => !quiet && person !== reader.id && findPerson(config, person),
  );
  const outlook = {
    ...none,
    ...clocksOf({ ...action, toldAt }, recipients, directory),
    // The line about a quorum names them.
    alsoAsked: action.needs ? [] : others.map(({ person }) => person),
    escalatesTo: next.map(({ person }) => person),
  };
  return { ...action, outlook };
}

// Notices that a client has said nothing for longer than its `expect`. Its door knows when it was last heard from.

import { DateTime } from "luxon";
import { type Client, type Config, type CurrentConfig, clientsOf, findPerson } from "../config/config.ts";
import { earliest, MINUTE, NEVER, SECOND } from "../lib/clock.ts";
import type { Db, Store, Tx } from "../store/store.ts";
import type { ClientWatchRow } from "../store/tables/index.ts";
import { phrase } from "../words/phrase.ts";
import { claimWaking, endWaking, findDoor } from "./door.ts";
import type { Fault } from "./health.ts";
import { addNotice } from "./notices.ts";

/** A look that comes later than this shows that Intray was not running. */
const LATE_MS = MINUTE;
/** After Intray has been down, a client gets this long to be heard before anyone is woken. */
const GRACE_MS = 10 * MINUTE;

interface Quiet {
  heardAt: number | null;
  /** When it was last heard from, or listed if that is later. */
  since: number;
  /** How much of the time since then Intray is known to have been down. */
  downMs: number;
}

function findWatch(db: Db, client: string): Promise<ClientWatchRow | undefined> {
  return db.selectFrom("clientWatches").selectAll().where("client", "=", client).executeTakeFirst();
}

async function quietOf(db: Db, { client, listedAt, backAt, downMs }: ClientWatchRow): Promise<Quiet> {
  const heardAt = (await findDoor(db, client))?.acceptedAt ?? null;
  const since = Math.max(heardAt ?? 0, listedAt);
  return { heardAt, since, downMs: (backAt ?? 0) > since ? downMs : 0 };
}

/** A client whose owner has left is turned away, which the admins are told by itself. */
function expectationOf({ client, pausedBecause }: Client): number {
  return pausedBecause ? NEVER : (client.expect ?? NEVER);
}

export async function silenceOf(db: Db, config: Config, client: Client, now: number): Promise<Fault | null> {
  const expectedMs = expectationOf(client);
  const watch = expectedMs < NEVER && (await findWatch(db, client.name));
  if (!watch) return null;
  const { heardAt, since, downMs } = await quietOf(db, watch);
  if (now < since + expectedMs) return null;
  const zone = findPerson(config, client.owner)?.timezone ?? client.timezone;
  const time = DateTime.fromMillis(heardAt ?? since, { zone }).toFormat("yyyy-MM-dd HH:mm");
  const quiet = phrase(
    heardAt === null ? "clientNeverHeard" : "clientIsQuiet",
    client.name,
    time,
    expectedMs,
  );
  return {
    cause: downMs >= MINUTE ? phrase("both", quiet, phrase("downMeanwhile", downMs)) : quiet,
    nextStep: phrase("checkClient"),
    since: since + expectedMs,
  };
}

/** Returns when to look again. */
export function watchClients({
  store,
  config,
}: {
  store: Store;
  config: CurrentConfig;
}): Promise<number | undefined> | undefined {
  if (clientsOf(config()).length === 0) return undefined;
  return store.write(async (tx) => {
    const next: (number | undefined)[] = [];
    for (const client of clientsOf(config())) next.push(await look(tx, config(), client));
    return earliest(next);
  });
}

/** Starts each new client's count, and forgets those that have left the file. */
export async function noteListedClients({ db, now }: Tx, config: Config): Promise<void> {
  const listed = clientsOf(config).map(({ name }) => name);
  const rows = await db.selectFrom("clientWatches").select("client").execute();
  const known = rows.map(({ client }) => client);
  for (const client of known.filter((name) => !listed.includes(name)))
    await db.deleteFrom("clientWatches").where("client", "=", client).execute();
  for (const client of listed.filter((name) => !known.includes(name)))
    await db.insertInto("clientWatches").values({ client, listedAt: now, downMs: 0 }).execute();
}

async function look(tx: Tx, config: Config, client: Client): Promise<number | undefined> {
  const { db, now } = tx;
  const { name, owner } = client;
  const watch = await findWatch(db, name);
  if (!watch) return undefined;
  const expectedMs = expectationOf(client);
  const { since, downMs } = await quietOf(db, watch);
  const lateMs = now - Math.max(watch.lookAt ?? now, since);
  const { backAt, ...down } =
    lateMs > LATE_MS ? { backAt: now, downMs: downMs + lateMs } : { ...watch, downMs };
  const wakesAt = Math.max(since + expectedMs, (backAt ?? 0) + Math.min(expectedMs, GRACE_MS));
  const everyMs = Math.min(Math.max(expectedMs / 5, 30 * SECOND), 15 * MINUTE);
  const lookAt =
    expectedMs < NEVER ? Math.min(now + Math.round(everyMs), wakesAt > now ? wakesAt : NEVER) : null;
  await db
    .updateTable("clientWatches")
    .set({ lookAt, backAt, downMs: down.downMs })
    .where("client", "=", name)
    .execute();

  const silence = await silenceOf(db, config, client, now);
  // Its `expect` may have been raised or removed.
  if (!silence) await endWaking(tx, name);
  else if (wakesAt <= now && (await claimWaking(tx, client))) {
    const cause = phrase("stillUnwell", silence.cause, 0, silence.nextStep);
    await addNotice(tx, { person: owner, kind: "event", subject: name, cause, urgent: true });
  }
  return lookAt ?? undefined;
}

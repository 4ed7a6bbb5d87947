// The OAuth logins that people have begun. Any replica can finish one, also after a restart.
import { DAY, MINUTE } from "../lib/clock.ts";
import type { Db, Tx } from "./store.ts";
import type { LoginLinkRow } from "./tables/login-links.ts";

export const LINK_MINUTES = 15;

export function expiryOf({ createdAt }: Pick<LoginLinkRow, "createdAt">): number {
  return createdAt + LINK_MINUTES * MINUTE;
}

/** Old links stay for a day, so that whoever tries one can be told what became of it. */
export async function keepLink({ db }: Tx, link: LoginLinkRow): Promise<void> {
  await db
    .deleteFrom("loginLinks")
    .where("createdAt", "<", link.createdAt - DAY)
    .execute();
  await db.insertInto("loginLinks").values(link).execute();
}

export function findLink(db: Db, state: string): Promise<LoginLinkRow | undefined> {
  return db.selectFrom("loginLinks").selectAll().where("state", "=", state).executeTakeFirst();
}

export function newestLink(db: Db, person: string, server: string): Promise<LoginLinkRow | undefined> {
  return db
    .selectFrom("loginLinks")
    .selectAll()
    .where((eb) => eb.and({ person, server }))
    .where("signIn", "is not", null)
    .orderBy("createdAt", "desc")
    .executeTakeFirst();
}

/** Returns whether any was still open, so that of two who race for a link only one gets it. */
export async function closeLinks(
  { db }: Tx,
  which: Pick<LoginLinkRow, "state"> | Pick<LoginLinkRow, "person" | "server">,
): Promise<boolean> {
  const { numUpdatedRows } = await db
    .updateTable("loginLinks")
    .set({ signIn: null })
    .where((eb) => eb.and(which))
    .where("signIn", "is not", null)
    .executeTakeFirstOrThrow();
  return numUpdatedRows > 0n;
}

// A server is used only while its entry is the one that the operator approved.
import type { Db, Tx } from "../../store/store.ts";
import type { ServerEntry } from "./config-file.ts";

export type ApprovedEntry = ServerEntry & { approved: boolean };

export async function withApprovals(db: Db | undefined, entries: ServerEntry[]): Promise<ApprovedEntry[]> {
  const rows = (await db?.selectFrom("approvedServers").selectAll().execute()) ?? [];
  const approved = new Map(rows.map(({ name, fingerprint }) => [name, fingerprint]));
  return entries.map((entry) => ({
    ...entry,
    approved: entry.bundled || approved.get(entry.name) === entry.fingerprint,
  }));
}

export async function approveServer(tx: Tx, { name, fingerprint }: ServerEntry): Promise<void> {
  await tx.db
    .insertInto("approvedServers")
    .values({ name, fingerprint })
    .onConflict((row) => row.column("name").doUpdateSet({ fingerprint }))
    .execute();
}

export async function revokeServer(tx: Tx, name: string): Promise<void> {
  await tx.db.deleteFrom("approvedServers").where("name", "=", name).execute();
}

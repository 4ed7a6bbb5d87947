// A member's copy of a group's schedule has their key in its name, so its name changes when they are renamed.

import { sql } from "kysely";
import { withMemberRenamed } from "../config/group-schedules.ts";
import type { Tx } from "../store/store.ts";
import type { Tables } from "../store/tables/index.ts";

/** Each of these can hold the name of a schedule. */
const NAME_COLUMNS: { [Name in keyof Tables]?: (keyof Tables[Name] & string)[] } = {
  runs: ["trigger"],
  schedules: ["trigger"],
  pausedSchedules: ["name"],
  knownTriggers: ["name", "renamedTo"],
  notices: ["subject"],
  alarms: ["subject"],
};

/** Before an owner's key changes. */
export async function moveMemberSchedules({ db }: Tx, from: string, to: string): Promise<void> {
  const owned = await db.selectFrom("knownTriggers").select("name").where("owner", "=", from).execute();
  for (const { name } of owned) {
    const renamed = withMemberRenamed(name, to);
    if (renamed === name) continue;
    for (const [table, columns] of Object.entries(NAME_COLUMNS))
      for (const column of columns.map((each) => sql.ref(each)))
        await sql`update ${sql.table(table)} set ${column} = ${renamed} where ${column} = ${name}`.execute(
          db,
        );
    // A streak's key is a JSON list of its skill, trigger and owner.
    await db
      .updateTable("failureStreaks")
      .set({ key: sql`replace(${sql.ref("key")}, ${JSON.stringify(name)}, ${JSON.stringify(renamed)})` })
      .execute();
  }
}

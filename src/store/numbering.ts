// Ids and sequence numbers.
import { randomInt } from "node:crypto";
import { ALPHABET, PREFIXES } from "./id-shapes.ts";
import { prepared } from "./prepared.ts";
import type { Tx } from "./store.ts";

/** Short enough to type. The first letter says what it names. */
export async function newId(tx: Tx, table: keyof typeof PREFIXES): Promise<string> {
  for (let length = 5; ; length++) {
    const id = PREFIXES[table] + Array.from({ length }, () => ALPHABET[randomInt(ALPHABET.length)]).join("");
    if (!(await tx.db.selectFrom(table).select("id").where("id", "=", id).executeTakeFirst())) return id;
  }
}

const increment = prepared((db, { name }: { name: string }) =>
  db
    .insertInto("counters")
    .values({ name, value: 1 })
    .onConflict((row) => row.column("name").doUpdateSet((eb) => ({ value: eb("counters.value", "+", 1) })))
    .returning("value"),
);

/** Numbers become visible in order, and without gaps. */
export async function nextNumber(tx: Tx, name: "activity" | "messages" | "audit"): Promise<number> {
  const [counter] = await increment(tx.db, { name });
  return Number(counter?.value);
}

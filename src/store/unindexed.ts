import { type RawBuilder, sql } from "kysely";

/**
 * A column's own value, written so that the database uses no index on it. Without this, a query for the few rows that
 * are still open may go through an index of all history, just because that one has their owner or their order.
 */
export function unindexed<Value extends string | number>(column: string): RawBuilder<Value> {
  return sql<Value>`coalesce(${sql.ref(column)}, ${sql.ref(column)})`;
}

// Building a query takes longer than SQLite takes to answer it, so those that every step makes are built once.
import type { Compilable, CompiledQuery } from "kysely";
import type { Db } from "./engine.ts";

const MARK = "\0parameter ";

/**
 * `build` is given marks in place of its values, so it can only pass them on to the query, and never look at them.
 * Every call has to give the same keys.
 */
export function prepared<Values extends object, Row>(
  build: (db: Db, values: Values) => Compilable<Row>,
): (db: Db, values: Values) => Promise<Row[]> {
  const byDialect = new Map<unknown, CompiledQuery<Row>>();
  return async (db, values) => {
    const dialect = db.getExecutor().adapter.constructor;
    let query = byDialect.get(dialect);
    if (!query) {
      const marks = Object.fromEntries(Object.keys(values).map((name) => [name, MARK + name]));
      query = build(db, marks as Values).compile();
      byDialect.set(dialect, query);
    }
    const parameters = query.parameters.map((value) =>
      typeof value === "string" && value.startsWith(MARK)
        ? (values[value.slice(MARK.length) as keyof Values] ?? null)
        : value,
    );
    return (await db.executeQuery<Row>({ ...query, parameters })).rows;
  };
}

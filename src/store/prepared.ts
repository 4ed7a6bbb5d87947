// Building a query takes longer than SQLite takes to answer it, so those that every step makes are built once.
import type { Compilable, CompiledQuery } from "kysely";
import { type Db, kindOf } from "./engine.ts";

const MARK = "\0parameter ";

/**
 * `build` is given marks in place of its values, so it can only pass them on to the query, and never look at them.
 * The query is built once for each list of keys.
 */
export function prepared<Values extends object, Row>(
  build: (db: Db, values: Values) => Compilable<Row>,
): (db: Db, values: Values) => Promise<Row[]> {
  const queries = new Map<string, CompiledQuery<Row>>();
  return async (db, values) => {
    const shape = `${kindOf(db)} ${Object.keys(values)}`;
    let query = queries.get(shape);
    if (!query) {
      const marks = Object.fromEntries(Object.keys(values).map((name) => [name, MARK + name]));
      query = build(db, marks as Values).compile();
      queries.set(shape, query);
    }
    const parameters = query.parameters.map((value) =>
      typeof value === "string" && value.startsWith(MARK)
        ? (values[value.slice(MARK.length) as keyof Values] ?? null)
        : value,
    );
    return (await db.executeQuery<Row>({ ...query, parameters })).rows;
  };
}

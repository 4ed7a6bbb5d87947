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
  const queries = new Map<string, (values: Values) => CompiledQuery<Row>>();
  return async (db, values) => {
    const shape = `${kindOf(db)} ${Object.keys(values)}`;
    let queryWith = queries.get(shape);
    if (!queryWith) {
      const marks = Object.fromEntries(Object.keys(values).map((name) => [name, MARK + name]));
      queryWith = fillingMarks(build(db, marks as Values).compile());
      queries.set(shape, queryWith);
    }
    return (await db.executeQuery(queryWith(values))).rows;
  };
}

function fillingMarks<Values, Row>(query: CompiledQuery<Row>): (values: Values) => CompiledQuery<Row> {
  const names = query.parameters.map((value) =>
    typeof value === "string" && value.startsWith(MARK)
      ? (value.slice(MARK.length) as keyof Values)
      : undefined,
  );
  return (values) => ({
    ...query,
    parameters: names.map((name, place) => (name ? (values[name] ?? null) : query.parameters[place])),
  });
}

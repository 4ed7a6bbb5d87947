// Everyday work must take no longer in a store with years of history. SQLite keeps no statistics here, so it plans a
// query the same way whatever the size, and a small store shows what it would read in a large one.
import Database from "better-sqlite3";
import { expect, onTestFinished, test, vi } from "vitest";
import { startGateway } from "../support/gateway.ts";
import { startIntray } from "../support/intray.ts";
import { call, say } from "../support/model-server.ts";
import { CLUSTER } from "../support/postgres.ts";

/** Returns a function that lists the statements made since, each with the steps of its plan. */
function watchStatements() {
  const statement = Object.getPrototypeOf(new Database(":memory:").prepare("select 1"));
  const spies = [vi.spyOn(statement, "all"), vi.spyOn(statement, "run")];
  const stop = () => {
    for (const spy of spies) spy.mockRestore();
  };
  onTestFinished(stop);
  return () => {
    const made = spies.flatMap(({ mock }) =>
      mock.contexts.map((context, at) => [context.source, [context.database, mock.calls[at]]]),
    );
    stop();
    return [...new Map(made)]
      .filter(([sql]) => /^(select|update|delete|with)/.test(sql))
      .filter(([sql]) => !sql.includes(" in ()")) // With an empty list, SQLite reads nothing, whatever its plan says.
      .map(([sql, [database, values]]) => ({
        sql,
        steps: database
          .prepare(`explain query plan ${sql}`)
          .all(...values)
          .map(({ detail }) => detail),
      }));
  };
}

const READS_ALL_HISTORY = [
  /^SCAN (runs|actions|calls|letters|turns|activity)( USING (COVERING )?INDEX sqlite_autoindex.*)?$/,
  /^SEARCH (runs|actions) .*\((owner=\?|createdAt<\?)\)$/,
];

const readsAllHistory = ({ steps }) =>
  steps.some((step) => READS_ALL_HISTORY.some((pattern) => pattern.test(step)));

test.skipIf(CLUSTER)(
  "runs, clicks, lists, digests, status and the gateway read no table of history whole",
  async () => {
    const config = { triggers: { hourly: { skill: "support", cron: "0 * * * *" } } };
    const { lead, model, mcp, shop, ...intray } = await startGateway({}, { slack: true, config });
    model.script(call("shop__refund", { order: "A-1", amount: 5 }), say("Refunded."));
    const statements = watchStatements();

    await intray.advance("1h");
    await intray.after(lead.slash("inbox"));
    await intray.post("/digest");
    await intray.decide((await intray.actions())[0], "approve");
    await intray.post("/digest");
    await intray.get("/status");
    await mcp.call("shop__status");

    expect(shop.order()).toEqual(["refund", "status"]);
    expect(statements().filter(readsAllHistory)).toEqual([]);
  },
);

test.skipIf(CLUSTER)("nor does going past a daily cap", async () => {
  const { model, ...intray } = await startIntray({ config: { limits: { tokensPerDay: 1 } } });
  model.script(call("shop__status"), say("All well."));
  const statements = watchStatements();

  const { id } = await intray.run("support");
  await intray.decide((await intray.actions())[0], "approve");

  expect((await intray.show(id)).status).toBe("done");
  expect(statements().filter(readsAllHistory)).toEqual([]);
});

// The same edits, made before the first start on a home that a release left; and what a rename has to move.
import { rmSync } from "node:fs";
import Database from "better-sqlite3";
import { expect, test } from "vitest";
import { PERSON_COLUMNS, TEXTS_WITH_KEYS } from "../../src/store/person-keys.ts";
import { thaw } from "../storage/frozen-home.ts";
import { openBareStore } from "../support/bare-store.ts";
import { CLUSTER } from "../support/postgres.ts";
import { PEOPLE } from "../support/world.ts";

const ops = { feishu: "ou_ops", timezone: "Asia/Shanghai", locale: "zh" };
const thawWith = (people) => thaw("0.1.0", (world) => world.configure({ people }));

test("a file that vanished during the upgrade refuses the start", async () => {
  await expect(thaw("0.1.0", ({ home }) => rmSync(home.config))).rejects.toThrow("missing or empty");
});

test("a person who is renamed during the upgrade is the same, and one with a new chat ID is told there", async () => {
  const { frozen, posted, lead, feishu, ...intray } = await thawWith({
    anna: PEOPLE.lead,
    ops: { ...ops, feishu: "ou_new" },
  });
  const actionOf = (name) => frozen.answers[`/runs/${frozen.ids[name]}`].actionIds[0];
  const card = posted.findLast(({ text }) => !text.includes("Digest") && text.includes(actionOf("approval")));
  await intray.press(lead, card, "Approve");
  expect(await intray.show(frozen.ids.approval)).toMatchObject({ status: "done", owner: "anna" });

  await feishu.user("ou_new").sees("F-1");
  await intray.ops.sees("This card is closed");
});

// On PostgreSQL the same migration runs, but the dump cannot be amended before it is opened.
test.skipIf(CLUSTER)(
  "someone who had left before the upgrade does not pass their work to a namesake",
  async () => {
    const intray = await thaw("0.1.0", ({ home, configure }) => {
      // As the release left a person who was not listed.
      new Database(home.database).exec(`update people set "planAt" = 0 where id = 'ops'`).close();
      configure({ people: { lead: PEOPLE.lead, ops: { ...ops, feishu: "ou_new" } } });
    });
    expect([await intray.all("ops"), await intray.actions("ops")]).toEqual([[], []]);
  },
);

test("a rename moves every column that names a person, except in the two logs", async () => {
  const { store } = await openBareStore();
  const isMoved = (table, name) =>
    PERSON_COLUMNS[table]?.includes(name) ||
    TEXTS_WITH_KEYS.some((one) => one[0] === table && one[1] === name);
  const naming = (await store.db.introspection.getTables()).flatMap(({ name: table, columns }) =>
    columns.flatMap(({ name }) =>
      /^(person|owner|deputy|\w+By|handedTo)$/.test(name) && !isMoved(table, name) ? `${table}.${name}` : [],
    ),
  );
  // These are made, held up, overtaken, replaced or opened by something that is no person.
  const byThings = [
    "asks.madeBy",
    "asks.heldUpBy",
    "calls.overtakenBy",
    "letters.replacedBy",
    "shares.openedBy",
  ];
  expect(naming.toSorted()).toEqual(["activity.person", ...byThings].toSorted());
});

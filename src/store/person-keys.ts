// Everywhere that the store names a person by their key, and moving all of it to another key.
// The audit log and the activity log are history, and keep the key that a person had at the time.

import { sql } from "kysely";
import type { Tx } from "./store.ts";
import type { Approval, Quorum, Tables } from "./tables/index.ts";

type Columns = { [Name in keyof Tables]?: (keyof Tables[Name] & string)[] };

/** Each of these holds one key. A test fails if a column that looks like one is missing. */
export const PERSON_COLUMNS: Columns = {
  people: ["id", "deputy"],
  formerKeys: ["person"],
  threads: ["replyWindowFor"],
  runs: ["owner", "startedBy", "takenBy"],
  shares: ["owner"],
  calls: ["decidedBy"],
  actions: ["person", "decidedBy", "handedTo"],
  recipients: ["person", "nudgedBy"],
  letters: ["person", "writtenTo"],
  duties: ["person"],
  takenShifts: ["person"],
  notices: ["person"],
  messages: ["person"],
  alarms: ["owner", "takenBy"],
  loginLinks: ["person"],
  drafts: ["person"],
  guidance: ["owner"],
  trust: ["owner", "loweredBy"],
  chatSchedules: ["owner"],
  knownTriggers: ["owner"],
  fileDeliveries: ["person"],
  receivedFiles: ["person"],
  accounts: ["person"],
  pauses: ["person"],
  dailySpending: ["person"],
};

type Rewrite = (text: string, rename: (key: string) => string) => string;

const inJsonList: Rewrite = (json, rename) => JSON.stringify(JSON.parse(json).map(rename));

const inJsonValues: Rewrite = (json, rename) =>
  JSON.stringify(JSON.parse(json), (_, value) => (typeof value === "string" ? rename(value) : value));

const inApprovals: Rewrite = (json, rename) =>
  JSON.stringify(JSON.parse(json).map((one: Approval) => ({ ...one, person: rename(one.person) })));

const inQuorums: Rewrite = (json, rename) =>
  JSON.stringify(JSON.parse(json).map((one: Quorum) => ({ ...one, among: one.among.map(rename) })));

/** Each of these holds keys inside a longer text. */
export const TEXTS_WITH_KEYS: [table: keyof Tables, column: string, Rewrite][] = [
  ["calls", "approvedUnder", inJsonList],
  ["calls", "approvedOnDuty", inJsonValues],
  ["calls", "approvedBy", inApprovals],
  ["actions", "approvedBy", inApprovals],
  ["actions", "needs", inQuorums],
  ["knownTriggers", "approvers", inJsonList],
  ["actions", "handedUnder", (list, rename) => list.split(",").map(rename).join()],
  ["actions", "capKey", (text, rename) => text.replace(/(?<=^day \S+ ).+/, rename)],
  [
    "failureStreaks",
    "key",
    (json, rename) => {
      const [skill, trigger, owner] = JSON.parse(json);
      return JSON.stringify([skill, trigger, rename(owner)]);
    },
  ],
];

/** Nobody may have the key `to`. */
export async function moveToKey({ db }: Tx, from: string, to: string): Promise<void> {
  const replace = (table: string, column: string, old: string, value: string) =>
    sql`update ${sql.table(table)} set ${sql.ref(column)} = ${value} where ${sql.ref(column)} = ${old}`.execute(
      db,
    );
  for (const [table, columns] of Object.entries(PERSON_COLUMNS))
    for (const column of columns) await replace(table, column, from, to);

  for (const [table, column, rewrite] of TEXTS_WITH_KEYS) {
    const { rows } = await sql<{ text: string }>`
      select distinct ${sql.ref(column)} as text from ${sql.table(table)} where ${sql.ref(column)} like ${`%${from}%`}
    `.execute(db);
    for (const { text } of rows) {
      const rewritten = rewrite(text, (key) => (key === from ? to : key));
      if (rewritten !== text) await replace(table, column, text, rewritten);
    }
  }
}

// Who did what, for whom, and who allowed it. Each entry's hash covers the one before, so a change to the past shows.

import type { Insertable } from "kysely";
import { sha256 } from "../lib/hash.ts";
import type { JsonObject } from "../lib/json.ts";
import { clip } from "../lib/text.ts";
import { nextNumber } from "../store/numbering.ts";
import { prepared } from "../store/prepared.ts";
import type { Db, Tx } from "../store/store.ts";
import { type AuditRow, type CallRow, fromJson, type RunRow, type Via } from "../store/tables/index.ts";
import { auditPages } from "./audit-pages.ts";
import type { AUDIT_TYPES } from "./audit-types.ts";

/** In the order in which they are hashed, which can never change. */
// biome-ignore format: plain lists of words
export const AUDIT_FIELDS = ["seq", "at", "type", "agent", "onBehalfOf", "skill", "runId", "actionId", "tool", "resource",
  "by", "via", "rule", "detail", "args", "editedArgs"] as const;

/** Hashed only in an entry that has one of them, so that the entries from before there were these still verify. */
export const LATER_AUDIT_FIELDS = ["call", "asked", "approvals", "result"] as const;

const LONGEST_DETAIL = 2000;
const LONGEST_RESULT = 500;

type Details = Partial<Omit<AuditRow, "seq" | "at" | "type" | "hash" | "resource">>;

const BLANK = Object.fromEntries([...AUDIT_FIELDS, ...LATER_AUDIT_FIELDS].map((field) => [field, null]));
const lastEntry = prepared((db) => db.selectFrom("audit").select("hash").orderBy("seq", "desc").limit(1));
const insertEntry = prepared((db, row: Insertable<AuditRow>) => db.insertInto("audit").values(row));

export async function audit(tx: Tx, type: (typeof AUDIT_TYPES)[number], details: Details): Promise<void> {
  const seq = await nextNumber(tx, "audit");
  const [before] = await lastEntry(tx.db, {});
  const [args, editedArgs] = [details.args, details.editedArgs].map(
    (json) => json && tx.secrets.maskJson(json),
  );
  const asRun = editedArgs ?? args;
  // Masking comes first, since a secret that has been cut in two is no longer recognised.
  const startOf = (text: string | null | undefined, length: number): string | null =>
    text ? storable(clip(tx.secrets.mask(text), length)) : null;
  const entry = {
    ...details,
    seq,
    at: tx.now,
    type,
    args,
    editedArgs,
    rule: details.rule && tx.secrets.mask(details.rule),
    resource: asRun ? storable(resourceIn(fromJson(asRun))) : null,
    detail: startOf(details.detail, LONGEST_DETAIL),
    result: startOf(details.result, LONGEST_RESULT),
  };
  await insertEntry(tx.db, { ...BLANK, ...entry, hash: hashOf(before?.hash ?? "", entry) });
}

export function aboutRun(run: Pick<RunRow, "id" | "identity" | "owner" | "skill">): Details {
  return { runId: run.id, agent: run.identity, onBehalfOf: run.owner, skill: run.skill };
}

export function aboutCall(call: Pick<CallRow, "tool" | "proposedArgs" | "rule"> & Partial<CallRow>): Details {
  return {
    tool: call.tool,
    args: call.proposedArgs,
    editedArgs: call.editedArgs,
    by: call.decidedBy,
    rule: call.rule,
    call: call.step === undefined ? null : placeOfCall(call),
    approvals: call.decidedBy ? call.approvedBy : null,
  };
}

export function placeOfCall({ step, position }: { step?: number | null; position?: number | null }): string {
  return `${step}.${position}`;
}

const NAMES_A_THING =
  /(?:^|[_-])(?:id|path|file|url|uri|name|number|key|to|repo|owner|branch|order|host|database|table|namespace|channel|resource|source|destination)s?$/;

/**
 * Names what a call acted on, using the arguments that look like identifiers, or else the first short
 * argument.
 */
function resourceIn(args: JsonObject): string {
  const short = Object.entries(args).filter(
    ([, value]) => [value].flat().every((item) => typeof item !== "object") && String(value).length <= 200,
  );
  const naming = short.filter(([name]) => NAMES_A_THING.test(name.replace(/\p{Lu}+/gu, "_$&").toLowerCase()));
  return (naming.length > 0 ? naming : short.slice(0, 1))
    .slice(0, 5)
    .map(([name, value]) => `${name}=${value}`)
    .join(" ");
}

/** Replaces characters that a database would alter, since the entry would then no longer match its hash. */
function storable(text: string): string {
  return text.replace(/[\p{Cs}\0]/gu, "\ufffd");
}

function hashOf(previous: string, entry: Partial<AuditRow>): string {
  const values: unknown[] = AUDIT_FIELDS.map((field) => entry[field] ?? null);
  for (const field of LATER_AUDIT_FIELDS)
    if (typeof entry[field] === "string") values.push({ [field]: entry[field] });
  return sha256(previous + JSON.stringify(values));
}

export type Verdict = { intact: true; entries: number; head: string } | { intact: false; brokenAt: number };

export async function verifyAudit(db: Db): Promise<Verdict> {
  // Read the counter first, so that entries added during the check do not make the log look truncated.
  const counter = await db
    .selectFrom("counters")
    .select("value")
    .where("name", "=", "audit")
    .executeTakeFirst();
  let entries = 0;
  let head = "";
  for await (const page of auditPages(db)) {
    for (const entry of page) {
      if (entry.seq !== entries + 1 || entry.hash !== hashOf(head, entry))
        return { intact: false, brokenAt: entries + 1 };
      [entries, head] = [entry.seq, entry.hash];
    }
  }
  return entries < (counter?.value ?? 0)
    ? { intact: false, brokenAt: entries + 1 }
    : { intact: true, entries, head };
}

/** Who acts, and by which way in. */
export interface Actor {
  person: string;
  via: Via;
}

// Choosing what to read of the audit log, for the command line, the API and the local page alike.

import { DateTime } from "luxon";
import { parseDuration } from "../lib/duration.ts";
import { matchesGlob } from "../lib/glob.ts";
import type { Actor } from "../runs/audit.ts";
import { auditPages, type Period } from "../runs/audit-pages.ts";
import { reportPages } from "../runs/audit-report.ts";
import type { ReportRow } from "../runs/call-reports.ts";
import type { Db } from "../store/store.ts";
import type { AuditRow } from "../store/tables/index.ts";
import { OVERSIGHT_WORDS } from "../words/oversight.ts";
import { Refusal } from "../words/refusal.ts";
import { personOf } from "./actor.ts";
import type { OperationDeps } from "./deps.ts";
import { readsEveryRun } from "./permissions.ts";

/** Each of the texts is a pattern. */
export type AuditChoice = Period &
  Partial<Record<"involving" | "agent" | "skill" | "tool" | "run" | "type", string | undefined>>;

export interface AuditLog {
  entries(choice: AuditChoice): AsyncIterable<AuditRow[]>;
  report(choice: AuditChoice): AsyncIterable<ReportRow[]>;
}

/** Throws Refusal unless the actor is an admin or an auditor. A secret that was added since an entry was written is masked too. */
export function openAuditLog(deps: OperationDeps, actor: Actor): AuditLog {
  const reader = personOf(deps, actor);
  if (!readsEveryRun(reader)) throw new Refusal("forbidden", OVERSIGHT_WORDS[reader.locale].onlyAuditors);
  const { secrets } = deps;
  return auditLogIn(deps.store.db, (entry) => ({
    ...entry,
    ...secrets.maskStrings({
      resource: entry.resource,
      detail: entry.detail,
      result: entry.result,
      rule: entry.rule,
    }),
    args: entry.args && secrets.maskJson(entry.args),
    ...("editedArgs" in entry && entry.editedArgs && { editedArgs: secrets.maskJson(entry.editedArgs) }),
  }));
}

/** For whoever can open the database itself. */
export function auditLogIn(
  db: Db,
  mask = <Row extends AuditRow | ReportRow>(row: Row): Row => row,
): AuditLog {
  async function* chosen<Row extends AuditRow | ReportRow>(pages: AsyncIterable<Row[]>, choice: AuditChoice) {
    for await (const page of pages) yield page.filter((row) => isChosen(row, choice)).map(mask);
  }
  return {
    entries: (choice) => chosen(auditPages(db, choice), choice),
    report: (choice) => chosen(reportPages(db, choice), choice),
  };
}

function isChosen(
  row: AuditRow | ReportRow,
  { involving, agent, skill, tool, run, type }: AuditChoice,
): boolean {
  const isLike = (pattern: string | undefined, ...values: (string | null)[]): boolean =>
    pattern === undefined || values.some((value) => value !== null && matchesGlob(pattern, value));
  const approvers = "outcome" in row ? row.approvals.map(({ person }) => person) : [];
  return (
    isLike(involving, row.onBehalfOf, row.by, ...approvers) &&
    isLike(agent, row.agent) &&
    isLike(skill, row.skill) &&
    isLike(tool, row.tool) &&
    isLike(run, row.runId) &&
    isLike(type, row.type)
  );
}

/** Reads a date, a time or an age. `name` is what the person gave it as. Throws Refusal if it is none of them. */
export function readTime(
  name: string,
  text: string | undefined,
  zone: string,
  now: number,
): number | undefined {
  if (text === undefined) return undefined;
  const ago = parseDuration(text);
  const time = ago === undefined ? DateTime.fromISO(text.replace(" ", "T"), { zone }).toMillis() : now - ago;
  if (Number.isNaN(time))
    throw new Refusal(
      "invalid",
      `${name} takes a date such as 2026-06-05, a time such as 2026-06-05T09:00+08:00, or an age such as 7d.`,
    );
  return time;
}

import { once } from "node:events";
import { visible } from "../cards/layout/values.ts";
import { readEnvironment } from "../config/env-file.ts";
import type { Home } from "../config/home.ts";
import { loadConfig } from "../config/load.ts";
import { auditFile, linesOf } from "../http/audit-files.ts";
import { count, oneLine } from "../lib/text.ts";
import { type AuditChoice, type AuditLog, auditLogIn, readTime } from "../operations/audit-log.ts";
import { verifyAudit } from "../runs/audit.ts";
import type { ReportRow } from "../runs/call-reports.ts";
import { type AuditRow, fromJson } from "../store/tables/index.ts";
import { OVERSIGHT_WORDS } from "../words/oversight.ts";
import { Refusal } from "../words/refusal.ts";
import { readStored } from "./database.ts";
import { type OutputOptions, printData } from "./output.ts";

interface Options
  extends OutputOptions,
    Partial<Record<"since" | "until" | "person" | "agent" | "skill" | "tool" | "run" | "type", string>> {
  format: "text" | "jsonl" | "csv";
  effects?: boolean;
  verify?: boolean;
}

export async function audit(home: Home, options: Options): Promise<void> {
  if (options.verify) return verify(home, options);
  const { effects = false, person: involving, agent, skill, tool, run, type } = options;
  if (effects && type)
    throw new Refusal("invalid", "--type chooses among records. Leave it out, or leave out --effects.");
  const format = options.json ? "jsonl" : options.format;
  const timezone = zoneOf(home);
  const since = readTime("--since", options.since, timezone, Date.now());
  const until = readTime("--until", options.until, timezone, Date.now());
  const choice = { since, until, involving, agent, skill, tool, run, type };
  // As when the output goes to `head`.
  process.stdout.on("error", () => process.exit());
  await readStored(home, async (db) => {
    const log = auditLogIn(db);
    const pieces =
      format === "text"
        ? sentences(log, choice, effects)
        : auditFile(log, choice, { effects, format, timezone, words: OVERSIGHT_WORDS.en });
    for await (const piece of pieces) if (!process.stdout.write(piece)) await once(process.stdout, "drain");
  });
}

async function verify(home: Home, options: Options): Promise<void> {
  const verdict = await readStored(home, verifyAudit);
  printData(verdict, options, () =>
    verdict.intact
      ? `The log is intact, with ${count(verdict.entries, "record")}.${verdict.head && ` Keep its last hash elsewhere: ${verdict.head}`}`
      : `The log is broken at record ${verdict.brokenAt}, which has been changed or removed.`,
  );
  if (!verdict.intact) process.exitCode = 1;
}

/** "Friday" is the first admin's, whatever the machine's. The log has to be readable with a broken configuration too. */
function zoneOf(home: Home): string {
  try {
    return loadConfig(home, readEnvironment(home, process.env)).admin.timezone;
  } catch {
    return Intl.DateTimeFormat().resolvedOptions().timeZone;
  }
}

function sentences(log: AuditLog, choice: AuditChoice, effects: boolean): AsyncIterable<string> {
  return effects ? linesOf(log.report(choice), rowToText) : linesOf(log.entries(choice), entryToText);
}

function entryToText(entry: AuditRow): string {
  const { asked, args, editedArgs } = entry;
  return sentence(entry, [
    asked && `asked ${fromJson(asked).join(", ")}`,
    editedArgs && `edited from ${args} to ${editedArgs}`,
  ]);
}

function rowToText(row: ReportRow): string {
  const approvers = row.approvals.map(({ person, via }) => OVERSIGHT_WORDS.en.byWayOf(person, via));
  return sentence(
    { ...row, type: row.outcome ?? row.type, detail: row.type === "effect" ? null : row.detail },
    [
      row.asked.length > 0 && `asked ${row.asked.join(", ")}`,
      approvers.length > 0 && `approved by ${approvers.join(", ")}`,
    ],
  );
}

function sentence(row: AuditRow | ReportRow, more: (string | false | null)[]): string {
  const { at, type, agent, onBehalfOf, skill, tool, resource, by, via, rule, detail, result } = row;
  const parts = [
    [new Date(at).toISOString()],
    [type],
    [agent ?? skill, onBehalfOf && `for ${onBehalfOf}`],
    [tool, tool && resource && `on ${resource}`],
    [by && `by ${by}`, via && `via ${via}`],
    [detail],
    ...more.map((part) => [part]),
    [rule && `rule ${rule}`],
    [result && `result ${result}`],
  ];
  const texts = parts.map((words) => words.filter(Boolean).join(" ")).filter(Boolean);
  return `${visible(oneLine(texts.join(" · ")))}\n`;
}

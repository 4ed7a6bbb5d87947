// The Audit tab: what was done and changed on some days, and the export of it.

import { html } from "hono/html";
import { DateTime } from "luxon";
import type { Html } from "../../../adapters/local/index.ts";
import { visible } from "../../cards/layout/values.ts";
import { clip } from "../../lib/text.ts";
import { openAuditLog } from "../../operations/audit-log.ts";
import { describeFieldChange } from "../../policy/setting-changes.ts";
import type { Change } from "../../runs/audit-changes.ts";
import type { ReportRow } from "../../runs/call-reports.ts";
import { fromJson } from "../../store/tables/index.ts";
import { Refusal } from "../../words/refusal.ts";
import { auditFile } from "../audit-files.ts";
import { sendAuditFile } from "../oversight-api.ts";
import type { Page } from "./layout.ts";
import type { Viewer } from "./viewer.ts";

const USUAL_DAYS = 7;
const MOST_SHOWN = 50;
const LONGEST_VALUE = 600;

/** The days that the address names, in the reader's zone. Both are included. */
function daysOf({ c, person, deps, text }: Viewer) {
  const zone = person.timezone;
  const dayIn = (name: string, usual: DateTime): DateTime => {
    const given = c.req.query(name);
    const day = given ? DateTime.fromFormat(given, "yyyy-MM-dd", { zone }) : usual.startOf("day");
    if (!day.isValid) throw new Refusal("invalid", text.oversight.badDay);
    return day;
  };
  const last = dayIn("to", DateTime.fromMillis(deps.clock.now(), { zone }));
  const first = dayIn("from", last.minus({ days: USUAL_DAYS - 1 }));
  const period = { since: first.toMillis(), until: last.endOf("day").toMillis() + 1 };
  return { from: first.toISODate(), to: last.toISODate(), period, isBackwards: first > last };
}

export function exportAudit(viewer: Viewer): Response {
  const { c, deps, actor, person } = viewer;
  const words = viewer.text.oversight;
  const log = openAuditLog(deps, actor);
  const { from, to, period, isBackwards } = daysOf(viewer);
  if (isBackwards) return c.redirect(`/audit?from=${from}&to=${to}`);
  const effects = c.req.query("rows") !== "entries";
  const pieces = auditFile(log, period, { effects, format: "csv", timezone: person.timezone, words });
  return sendAuditFile(c, pieces, `${effects ? "effects" : "audit"}-${from}-to-${to}`, "csv");
}

export async function auditPage(viewer: Viewer): Promise<Page> {
  const log = openAuditLog(viewer.deps, viewer.actor);
  const say = viewer.text.oversight;
  const { from, to, period, isBackwards } = daysOf(viewer);
  const rows: ReportRow[] = [];
  for await (const page of log.report({ ...period, newestFirst: true }))
    if (rows.push(...page) > MOST_SHOWN) break;
  const list = rows.slice(0, MOST_SHOWN).map((row) => rowToHtml(viewer, row));
  return {
    title: viewer.text.tabs.audit,
    body: html`<form id="days" class="card" action="/audit">
        <div class="filters">
          <label>${say.from}<input type="date" name="from" value="${from}" required></label>
          <label>${say.to}<input type="date" name="to" value="${to}" required></label>
          <button>${say.show}</button>
        </div>
        ${isBackwards ? html`<p class="error" role="alert">${say.backwards}</p>` : html`<p class="note">${say.inZone(viewer.person.timezone)}</p>`}
        <div class="buttons">
          <button class="primary" formaction="/audit/export" name="rows" value="effects">${say.exportEffects}</button>
          <button formaction="/audit/export" name="rows" value="entries">${say.exportEntries}</button>
        </div>
        <p class="note">${say.whatIsExported}</p>
      </form>
      ${list.length > 0 ? html`<div class="card rows">${list}</div>` : !isBackwards && html`<p class="empty">${say.none}</p>`}
      ${rows.length > MOST_SHOWN && html`<p class="note more">${say.onlyLatest(MOST_SHOWN)}</p>`}`,
  };
}

function rowToHtml(viewer: Viewer, row: ReportRow): Html {
  const { words, text } = viewer;
  const { labels, byWayOf, outcomes, type, changed, withheld } = text.oversight;
  const change = row.type === "change" && row.args ? (fromJson(row.args) as Change) : undefined;
  const heading = change ? changed(change.kind, change.name, change.change) : (row.tool ?? type(row.type));
  const lines = change
    ? Object.entries(change.fields).map((field) => describeFieldChange(...field, withheld))
    : [row.type !== "effect" && row.detail];
  const values = {
    ...(row.outcome && { [labels.args]: row.args }),
    [labels.asked]: row.asked.join(words.listSeparator),
    [labels.approvals]: row.approvals
      .map(({ person, via }) => byWayOf(person, via))
      .join(words.listSeparator),
    [labels.by]: !row.approvals.some(({ person }) => person === row.by) && row.by && byWayOf(row.by, row.via),
    [labels.rule]: row.rule,
    [labels.result]: row.result,
  };
  const shown = (value: string): string => visible(clip(value, LONGEST_VALUE));
  const facts = [
    viewer.time(row.at),
    row.onBehalfOf && text.runs.forOwner(row.onBehalfOf),
    !change && row.skill,
  ];
  return html`<div class="run entry" id="entry-${row.seq}">
    <strong>${heading}</strong>${row.outcome && html`<span class="status ${row.outcome}">${outcomes[row.outcome]}</span>`}
    <small>${facts.filter(Boolean).join(" · ")}${row.runId && html` · <a href="/runs/${row.runId}">${row.runId}</a>`}</small>
    ${lines.map((line) => line && html`<span class="gist">${shown(line)}</span>`)}
    <dl>${Object.entries(values).map(([label, value]) => value && html`<dt>${label}</dt><dd>${shown(value)}</dd>`)}</dl>
  </div>`;
}

import { html } from "hono/html";
import type { Html } from "../../../adapters/local/index.ts";
import { hasteWarnings } from "../../cards/screens/stats.ts";
import type { Figures, Stats } from "../../inbox/stats.ts";
import { figure, money, percent } from "../../lib/text.ts";
import { getStats } from "../../operations/stats.ts";
import type { PageWords } from "../../words/en/page.ts";
import { parse, statsQuery } from "../requests.ts";
import { spendingTable, statsRows } from "../stats-table.ts";
import { barChart, type Chart } from "./chart.ts";
import type { Page } from "./layout.ts";
import type { Viewer } from "./viewer.ts";

const PERIODS = [7, 14, 30, 90];

export async function statsPage(viewer: Viewer): Promise<Page> {
  const { deps, actor, words, text, c } = viewer;
  const say = text.stats;
  const { skill, days } = parse(statsQuery, c.req.query());
  const stats = await getStats(deps, actor, { skill, days });
  const link = (label: string, choice: { skill?: string | undefined; days: number }): Html =>
    html`<a href="?${new URLSearchParams({ ...(choice.skill && { skill: choice.skill }), days: String(choice.days) })}">${label}</a>`;
  const periods = PERIODS.map((period) =>
    period === stats.days
      ? html`<strong>${say.days(period)}</strong>`
      : link(say.days(period), { skill, days: period }),
  );
  const rows = statsRows(stats, words, say).map(({ kind, name, cells }) => {
    const data = cells.map((cell) => html`<td>${cell}</td>`);
    // A version's name is too long for the first column, so it goes above its figures.
    if (kind === "version")
      return html`<tr class="version"><th colspan="${say.headings.length}">${name}</th></tr><tr class="version"><td></td>${data}</tr>`;
    return html`<tr><th>${kind === "skill" ? link(name, { skill: name, days: stats.days }) : name}</th>${data}</tr>`;
  });
  const figures = html`<div class="charts">${chartsOf(stats, say).map((chart) => barChart(chart, text))}</div>
    <section class="card figures"><table><tr>${say.headings.map((heading) => html`<th>${heading}</th>`)}</tr>${rows}</table></section>`;
  const [headings, ...spenders] = spendingTable(stats, words, say);
  const spending =
    headings &&
    html`<section class="card figures"><h2>${words.phrases.spendingByPerson()}</h2><table>
      <tr>${headings.map((heading) => html`<th>${heading}</th>`)}</tr>
      ${spenders.map(([person, ...cells]) => html`<tr><th>${person}</th>${cells.map((cell) => html`<td>${cell}</td>`)}</tr>`)}
    </table></section>`;
  return {
    title: text.tabs.stats,
    body: html`<div class="periods"><h1>${skill ?? say.allSkills}</h1>${skill && link(say.allSkills, { days: stats.days })}${periods}</div>
      ${hasteWarnings(stats.people, words).map((warning) => html`<p class="card error">${warning}</p>`)}
      ${rows.length > 0 ? figures : html`<p class="empty">${words.stats.empty}</p>`}
      ${spending}`,
  };
}

function chartsOf({ total, byDay, people }: Stats, say: PageWords["stats"]): Chart[] {
  const chart = (
    title: string,
    format: Chart["format"],
    of: (figures: Figures) => number | null,
    most?: number,
  ): Chart => {
    const overall = of(total);
    return {
      title,
      format,
      most,
      headline: overall === null ? "–" : format(overall),
      days: byDay.map((day) => ({ day: day.day, value: of(day) })),
    };
  };
  const share = (part: number, whole: number): number | null => (whole > 0 ? part / whole : null);
  return [
    chart(say.steppedIn, percent, ({ steppedIn, runs }) => share(steppedIn, runs), 1),
    chart(say.silent, percent, ({ silent, runs }) => share(silent, runs), 1),
    chart(say.unchanged, percent, ({ unchanged, proposals }) => share(unchanged, proposals), 1),
    chart(say.median, say.duration, ({ medianDecisionMs }) => medianDecisionMs),
    total.cost > 0
      ? chart(say.cost, money, ({ cost }) => cost)
      : chart(say.tokens, figure, ({ tokens }) => tokens),
    ...people.map(({ person, pings, pingsPerDay, budget }) => ({
      title: say.pings(person),
      headline: pingsPerDay.toFixed(1),
      days: pings.map(({ day, count }) => ({ day, value: count })),
      format: figure,
      limit: budget,
    })),
  ];
}

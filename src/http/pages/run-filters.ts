// The form above the All tab's list.

import { html } from "hono/html";
import type { Html } from "../../../adapters/local/index.ts";
import { clientsOf } from "../../config/config.ts";
import { failingTools, RUN_STATUSES, type RunChoice } from "../../inbox/run-list.ts";
import { readsEveryRun } from "../../operations/permissions.ts";
import { runsQuery } from "../oversight-api.ts";
import { parse } from "../requests.ts";
import type { Viewer } from "./viewer.ts";

const FILTERS = ["owner", "skill", "status", "failingTool", "q"] as const;

type Filter = (typeof FILTERS)[number];

/** The filters that the address sets. A form also sends those that were left empty. */
export function filtersIn({ c }: Viewer): Record<string, string> {
  const given = FILTERS.map((name) => [name, c.req.query(name)?.slice(0, 200)]);
  return Object.fromEntries(given.filter(([, value]) => value));
}

export function choiceIn(viewer: Viewer): RunChoice {
  return parse(runsQuery, { ...filtersIn(viewer), cursor: viewer.c.req.query("cursor") });
}

/** Everyone can search. Those who see everyone's runs can also narrow them down. */
export async function filterForm(viewer: Viewer): Promise<Html> {
  const { search, searchRuns } = viewer.text.runs;
  const chosen = filtersIn(viewer);
  return html`<form id="filters" class="search" role="search">
    ${readsEveryRun(viewer.person) && (await selects(viewer, chosen))}
    <div class="inline"><input type="search" name="q" value="${chosen.q}" aria-label="${searchRuns}" placeholder="${searchRuns}"><button>${search}</button></div>
    ${Object.keys(chosen).length > 0 && html`<p class="note"><a href="/all">${viewer.text.oversight.filters.clear}</a></p>`}
  </form>`;
}

async function selects({ deps, words, text }: Viewer, chosen: Record<string, string>): Promise<Html> {
  const say = text.oversight.filters;
  const select = (
    name: Exclude<Filter, "q">,
    values: readonly string[],
    labels?: Record<string, string>,
  ): Html => {
    // An address may name someone who has left, or a skill that is gone.
    const options = [...new Set([...values, chosen[name] ?? []].flat())].map(
      (value) =>
        html`<option value="${value}" ${value === chosen[name] && "selected"}>${labels?.[value] ?? value}</option>`,
    );
    return html`<label>${say[name]}<select name="${name}"><option value="">${name === "owner" ? say.everyone : say.any}</option>${options}</select></label>`;
  };
  const { people, disabled } = deps.config();
  const idsOf = (items: { id: string }[]): string[] => items.map(({ id }) => id).sort();
  return html`<div class="filters">
    ${select("owner", idsOf([...people, ...disabled]))}
    ${select("skill", [...idsOf(deps.catalogue.list()), ...clientsOf(deps.config()).map(({ name }) => name)])}
    ${select("status", RUN_STATUSES, words.runStatus)}
    ${select("failingTool", await failingTools(deps.store.db))}
  </div>`;
}

// The pages behind the tabs.

import { randomUUID } from "node:crypto";
import { html } from "hono/html";
import { blockToHtml, type Html } from "../../../adapters/local/index.ts";
import { LARGEST_ROOM } from "../../cards/layout/room.ts";
import { visible } from "../../cards/layout/values.ts";
import { brief, gist, skillTitle, startedBy } from "../../cards/layout/wording.ts";
import { aboutTitle } from "../../cards/screens/about.ts";
import { accountsCard } from "../../cards/screens/logins.ts";
import { unreadCard } from "../../cards/screens/pending.ts";
import { clockText } from "../../cards/screens/settings.ts";
import { PICKER_FIELDS } from "../../cards/screens/skills.ts";
import { statusCard } from "../../cards/screens/status.ts";
import { trustCard } from "../../cards/screens/trust.ts";
import { currentSchedules } from "../../commands/schedules.ts";
import { currentSettings } from "../../commands/settings.ts";
import { composeMessage } from "../../delivery/compose.ts";
import { type BoxQuery, type RunLine, unreadBox } from "../../inbox/boxes.ts";
import type { ListedRun } from "../../inbox/run-list.ts";
import { isObject } from "../../lib/json.ts";
import { listAccounts } from "../../operations/logins.ts";
import { skillsOf } from "../../operations/permissions.ts";
import { listRuns } from "../../operations/run-list.ts";
import { getStatus } from "../../operations/status.ts";
import { listTrust } from "../../operations/trust.ts";
import { fromJson } from "../../store/tables/index.ts";
import { parse, position } from "../requests.ts";
import type { Page } from "./layout.ts";
import { choiceIn, filterForm, filtersIn } from "./run-filters.ts";
import type { Viewer } from "./viewer.ts";

const LARGEST_INPUT_READ = 20_000;

function boxQuery({ c, person }: Viewer, limit: number): BoxQuery {
  return {
    person: person.id,
    limit,
    cursor: parse(position, c.req.query("cursor")),
    q: c.req.query("q")?.slice(0, 200),
  };
}

export async function unreadPage(viewer: Viewer): Promise<Page> {
  const query = boxQuery(viewer, 50);
  const page = await unreadBox(viewer.deps, query);
  const { words, text } = viewer;
  if (page.items.length === 0)
    return { title: text.tabs.unread, body: html`<p class="empty">${text.runs.noneUnread}</p>` };
  const given = await inputsOf(
    viewer,
    page.items.map((letter) => ({ ...letter, id: letter.runId })),
  );
  const rows = page.items.map(
    (letter) =>
      html`<button class="run" name="intent" value="open:${letter.id}">${runSummary(viewer, { ...letter, id: letter.runId }, given)}</button>`,
  );
  const { blocks } = unreadCard(page, query.cursor === undefined, words);
  const action = viewer.postTo("/act");
  return {
    title: text.tabs.unread,
    body: html`<form class="card rows" method="post" action="${action}">${rows}</form>
      <form method="post" action="${action}">${blocks.filter(({ kind }) => kind === "buttons").map(blockToHtml)}</form>`,
  };
}

export async function allPage(viewer: Viewer): Promise<Page> {
  const { deps, actor, words, text } = viewer;
  const filters = filtersIn(viewer);
  const { items, next, isIndexing } = await listRuns(deps, actor, choiceIn(viewer));
  const given = await inputsOf(viewer, items);
  const rows = items.map(
    (run) =>
      html`<a class="run" href="/runs/${run.id}">${runSummary(viewer, run, given)}${failureLine(viewer, run)}</a>`,
  );
  const empty = html`<p class="empty">${Object.keys(filters).length > 0 ? text.runs.noMatch : text.runs.none}</p>`;
  const older = new URLSearchParams({ cursor: String(next), ...filters });
  return {
    title: text.tabs.all,
    body: html`${await filterForm(viewer)}
      ${isIndexing && html`<p class="note">${words.history.indexing}</p>`}
      ${rows.length > 0 ? html`<div class="card rows">${rows}</div>` : empty}
      ${next !== null && html`<p class="more"><a href="?${older}">${words.buttons.older}</a></p>`}`,
  };
}

/** A model may go on after a call has failed, and then only this line shows it. */
function failureLine({ words, text }: Viewer, run: ListedRun): Html | undefined {
  const { failure } = run;
  if (!failure || gist(run, words).includes(failure.tool)) return undefined;
  return html`<small class="error">${text.oversight.callFailed(failure.tool, visible(failure.error))}</small>`;
}

/** For each run that has no title, the plain values at the top of its input, if that is small. */
async function inputsOf({ deps }: Viewer, runs: RunLine[]): Promise<Map<string, string>> {
  const untitled = runs.filter((run) => !aboutTitle(run)).map(({ id }) => id);
  if (untitled.length === 0) return new Map();
  const rows = await deps.store.db
    .selectFrom("runs")
    .select(["id", "input"])
    .where("id", "in", untitled)
    .where((eb) => eb(eb.fn("length", ["input"]), "<", LARGEST_INPUT_READ))
    .execute();
  return new Map(
    rows.map(({ id, input }) => {
      const given = fromJson(deps.secrets.maskJson(input));
      const values = Object.entries(isObject(given) ? given : {}).flatMap(([name, value]) =>
        typeof value === "object" || value === "" ? [] : `${name}: ${value}`,
      );
      return [id, visible(brief(values.join(" · "), 80))];
    }),
  );
}

/** It leads with what the run is about, since most runs share their skill. */
function runSummary(viewer: Viewer, run: RunLine, given: Map<string, string>): Html {
  const { deps, person, words, text } = viewer;
  const [about, skill] = [deps.secrets.mask(aboutTitle(run)) || given.get(run.id), skillTitle(run, words)];
  const facts = [
    viewer.time(run.createdAt),
    about && skill,
    run.id === run.threadId ? startedBy(run, words) : text.runs.followUp,
    run.owner !== person.id && text.runs.forOwner(run.owner),
  ];
  return html`<strong>${about || skill}</strong>${statusPill(viewer, run)}
    <span class="gist">${deps.secrets.mask(gist(run, words))}</span>
    <small>${facts.filter(Boolean).join(" · ")}</small>`;
}

export function statusPill({ words }: Viewer, { status }: Pick<RunLine, "status">): Html {
  return html`<span class="status ${status}">${words.runStatus[status]}</span>`;
}

export async function digestPage(viewer: Viewer): Promise<Page> {
  const { deps, person } = viewer;
  const digests = await deps.store.db
    .selectFrom("messages")
    .selectAll()
    .where("person", "=", person.id)
    .where("kind", "in", ["digest", "asked-digest"])
    .where("state", "=", "sent")
    .orderBy("seq", "desc")
    .limit(7)
    .execute();
  const builders = await Promise.all(
    digests.map((digest) => composeMessage(deps.store.db, digest, viewer.reading, deps.secrets)),
  );
  return {
    title: viewer.text.tabs.digest,
    body: html`<form class="inline" method="post" action="${viewer.postTo("/act")}">
        <span>${viewer.text.digest.comesAt(clockText(person.attention.digestAt), person.timezone)}</span>
        <button name="intent" value="digest">${viewer.text.digest.sendNow}</button>
      </form>
      ${builders.length > 0 ? builders.map((build) => viewer.card(build(LARGEST_ROOM))) : html`<p class="empty">${viewer.text.digest.none}</p>`}`,
  };
}

export function skillsPage(viewer: Viewer): Page {
  const cards = skillsOf(viewer.deps, viewer.actor).map(
    ({ id, skill, readiness }) => html`<section id="skill-${id}" class="card">
      <h2>${id}</h2>
      ${skill?.description && html`<p>${skill.description}</p>`}
      ${"reason" in readiness ? html`<p class="error">${viewer.words.commands.unavailable(viewer.deps.secrets.mask(readiness.reason))}</p>` : runForm(viewer, id, { input: "", canTry: true })}
    </section>`,
  );
  return {
    title: viewer.text.tabs.skills,
    body: html`${cards}<p class="note">${viewer.text.skills.yourOwn(viewer.deps.home.skills)}</p>`,
  };
}

export function schedulesPage(viewer: Viewer): Page {
  const page = parse(position, viewer.c.req.query("page"));
  return { title: viewer.text.tabs.schedules, body: viewer.card(currentSchedules(viewer, page)) };
}

export async function statusPage(viewer: Viewer): Promise<Page> {
  const { deps, actor, person, words, text } = viewer;
  const card = statusCard(await getStatus(deps, actor), person, LARGEST_ROOM, words);
  return { title: text.tabs.status, body: viewer.card(card) };
}

export async function settingsPage(viewer: Viewer): Promise<Page> {
  const { deps, actor, words } = viewer;
  const trust = trustCard(await listTrust(deps, actor), deps.clock.now(), words);
  const accounts = await listAccounts(deps, actor);
  const ownAccounts = accounts.length > 0 && viewer.card(accountsCard(accounts, LARGEST_ROOM, words));
  return {
    title: viewer.text.tabs.settings,
    body: html`${viewer.card(await currentSettings(viewer))}${ownAccounts}${viewer.card(trust)}`,
  };
}

/** The skill picker's form, with the skill already chosen. Without an `input` it has no box for one, and takes no files. */
export function runForm(
  viewer: Viewer,
  skill: string,
  { input, label = viewer.words.buttons.run, canTry }: { input?: string; label?: string; canTry?: true },
): Html {
  return html`<form class="inline" method="post" enctype="multipart/form-data" action="${viewer.postTo("/act")}">
    <input type="hidden" name="key" value="${randomUUID()}">
    <input type="hidden" name="${PICKER_FIELDS.skill}" value="${skill}">
    ${input !== undefined && html`<input name="${PICKER_FIELDS.input}" value="${input}" aria-label="${viewer.text.skills.inputFor(skill)}" placeholder="${viewer.text.skills.input}">`}
    ${input === "" && html`<input type="file" name="file" multiple aria-label="${viewer.text.skills.filesFor(skill)}">`}
    <button class="primary" name="intent" value="pick">${label}</button>
    ${canTry && html`<button name="intent" value="try">${viewer.words.trial.button}</button>`}
  </form>`;
}

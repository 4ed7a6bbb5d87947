// Starting a replay, and its report.

import { html } from "hono/html";
import type { Html } from "../../../adapters/local/index.ts";
import type { Replay, ReplayedRun } from "../../agent/replay/replays.ts";
import { visible } from "../../cards/layout/values.ts";
import { auditRefusal, skillsOf } from "../../operations/permissions.ts";
import {
  cancelReplay,
  getReplay,
  listReplays,
  mayCancelReplay,
  REPLAY_RUNS,
  startReplay,
} from "../../operations/replays.ts";
import type { Difference } from "../../policy/replay-verdict.ts";
import { fromJson } from "../../store/tables/index.ts";
import { say } from "../../words/phrase.ts";
import { Refusal } from "../../words/refusal.ts";
import { ALL_VERDICTS, argumentLines, headlineOf, remarksOn, sayDifference } from "../replay-report.ts";
import { replayBody } from "../replays-api.ts";
import { parse } from "../requests.ts";
import { type Page, renderPage } from "./layout.ts";
import type { Viewer } from "./viewer.ts";

/** `typed` fills the form in: from a link, or from an attempt that was refused. */
export function replaysPage(viewer: Viewer, typed = viewer.c.req.query(), refusal?: string): Page {
  const { deps, actor, person } = viewer;
  const text = viewer.text.replay;
  const skills = person.admin ? deps.catalogue.list() : skillsOf(deps, actor);
  const field = (name: string, label: string, more: Html): Html =>
    html`<label>${label}<input name="${name}" value="${typed[name]}" autocapitalize="off" ${more}></label>`;
  const latest = listReplays(deps, actor).map(
    (replay) =>
      html`<li><a href="/replay/${replay.id}">${text.title(replay.skill.id)}</a> ${headlineOf(replay, text)}${byline(viewer, replay)}</li>`,
  );
  return {
    title: viewer.text.tabs.replay,
    body: html`<form class="card replay" id="start" method="post" action="/replay?from=/replay">
        <p>${text.about}</p>
        ${refusal && html`<p class="error" role="alert">${shown(viewer, refusal)}</p>`}
        ${field("target", text.target, html`list="skills" required`)}
        <datalist id="skills">${skills.map(({ id }) => html`<option value="${id}">`)}</datalist>
        ${field("model", text.model, html`placeholder="${text.usualModel}"`)}
        ${field("since", text.since, html`placeholder="${text.sinceHint}"`)}
        ${field("limit", text.limit, html`type="number" min="1" max="${REPLAY_RUNS.most}" placeholder="${REPLAY_RUNS.usual}"`)}
        <p><button class="primary">${text.start}</button></p>
      </form>
      ${latest.length > 0 && html`<section class="card replay" id="latest"><h2>${text.latest}</h2><ul>${latest}</ul></section>`}`,
  };
}

export async function startFromForm(viewer: Viewer, fields: URLSearchParams): Promise<Response> {
  const { deps, actor, c } = viewer;
  const typed = Object.fromEntries(fields);
  const [target, model, since, limit] = ["target", "model", "since", "limit"].map(
    (name) => typed[name]?.trim() || undefined,
  );
  try {
    const request = parse(replayBody, { target, model, since, limit: limit && Number(limit) });
    return c.redirect(`/replay/${(await startReplay(deps, actor, request)).id}`, 303);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    await auditRefusal(deps, actor, error);
    return c.html(
      await renderPage(viewer, () => replaysPage(viewer, typed, say(error.phrase, viewer.words))),
      422,
    );
  }
}

export async function cancelFromPage({ deps, actor, c }: Viewer): Promise<Response> {
  const { id } = await cancelReplay(deps, actor, c.req.param("id") ?? "");
  return c.redirect(`/replay/${id}`, 303);
}

export function replayPage(viewer: Viewer): Page {
  const text = viewer.text.replay;
  const replay = getReplay(viewer.deps, viewer.actor, viewer.c.req.param("id") ?? "");
  const stop = html`<form method="post" action="/replay/${replay.id}/cancel"><button>${text.cancel}</button></form>`;
  const progress = html`<progress value="${replay.runs.length}" max="${replay.chosen.length}"></progress>
    ${mayCancelReplay(viewer.person, replay) && stop}`;
  const runs = ALL_VERDICTS.flatMap((verdict) => replay.runs.filter((run) => run.verdict === verdict));
  return {
    title: text.title(replay.skill.id),
    body: html`<section class="card replay" id="summary">
        <h1>${text.title(replay.skill.id)}</h1>
        ${byline(viewer, replay)}
        <p role="status"><strong>${headlineOf(replay, text)}</strong></p>
        ${replay.status === "running" && progress}
        ${remarksOn(replay, text, viewer.words).map((remark) => html`<p>${shown(viewer, remark)}</p>`)}
      </section>
      ${runs.map((run) => runCard(viewer, run))}`,
  };
}

function byline(viewer: Viewer, { model, person, startedAt }: Replay): Html {
  const parts = [model, viewer.text.replay.startedBy(person), viewer.time(startedAt)];
  return html`<p class="note">${parts.filter(Boolean).join(" · ")}</p>`;
}

function runCard(viewer: Viewer, { run, ...result }: ReplayedRun): Html {
  const text = viewer.text.replay;
  const letter = (label: string, written: string | null | undefined): Html =>
    html`<h3>${label}</h3><blockquote>${written ? shown(viewer, written) : text.absent}</blockquote>`;
  const findings =
    result.verdict === "not-judged"
      ? html`<p>${shown(viewer, say(result.reason, viewer.words))}</p>`
      : html`${result.differences.map((difference) => differenceToHtml(viewer, difference))}
        ${(run.text || result.text) && html`<details><summary>${text.letters}</summary>${letter(text.letterBefore, run.text)}${letter(text.letterAfter, result.text)}</details>`}`;
  return html`<section class="card replay ${result.verdict}" id="${run.id}">
    <h2><span class="verdict">${text.verdicts[result.verdict]}</span> <a href="/runs/${run.id}">${run.about ? shown(viewer, fromJson(run.about).title) : run.id}</a></h2>
    <p class="note">${run.owner} · ${viewer.time(run.createdAt)}</p>
    ${findings}
  </section>`;
}

function differenceToHtml(viewer: Viewer, difference: Difference): Html {
  const text = viewer.text.replay;
  const { before, after } = difference;
  const lines = argumentLines(
    JSON.parse(viewer.deps.secrets.maskJson(JSON.stringify({ before, after }))),
    text,
  ).map(
    ({ name, value, after }) =>
      html`<li>${visible(name)}: ${after ? html`<del>${visible(value)}</del> → <ins>${visible(after)}</ins>` : visible(value)}</li>`,
  );
  return html`<p>${shown(viewer, sayDifference(difference, text, viewer.words))}</p>${lines.length > 0 && html`<ul class="arguments">${lines}</ul>`}`;
}

function shown({ deps }: Viewer, text: string): string {
  return visible(deps.secrets.mask(text));
}

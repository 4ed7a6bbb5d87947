// The frame around every page.

import type { Context } from "hono";
import { html } from "hono/html";
import type { Html } from "../../../adapters/local/index.ts";
import { pauseNotice } from "../../cards/screens/pause.ts";
import { rootProblems } from "../../cards/screens/status.ts";
import { countBoxes } from "../../inbox/views.ts";
import { figure } from "../../lib/text.ts";
import { readsEveryRun } from "../../operations/permissions.ts";
import { adminPause } from "../../runs/pauses.ts";
import { lastActivityNumber } from "../../store/activity.ts";
import type { PageWords } from "../../words/en/page.ts";
import type { HttpDeps } from "../deps.ts";
import { localeOf, PAGE_WORDS, type Viewer } from "./viewer.ts";

export interface Page {
  title: string;
  /** live.js replaces each of its top elements by itself, and knows them by their ids, or else by their order. */
  body: Html;
}

/** Numbers the page before it is drawn, so that whatever happens meanwhile brings a fresh one. */
export async function renderPage(
  viewer: Viewer,
  draw: (viewer: Viewer) => Page | Promise<Page>,
): Promise<Html> {
  const { db } = viewer.deps.store;
  const { frame } = viewer.text;
  const seen = await lastActivityNumber(db);
  const { title, body } = await draw(viewer);
  const counts = await countBoxes(db, viewer.person.id);
  const problems = await countProblems(viewer);
  const pause = await adminPause(db);
  const badge = (amount: number) => amount > 0 && html` <b>${figure(amount)}</b>`;
  const badges: Record<string, Html | false> = {
    action: badge(counts.action),
    unread: badge(counts.unread),
    status: problems > 0 && html` <b class="bad" title="${frame.problems(problems)}">${figure(problems)}</b>`,
  };
  const [current] = viewer.here.split("?");
  const tabs = Object.entries(viewer.text.tabs).map(([name, label]) => {
    if (name === "audit" && !readsEveryRun(viewer.person)) return undefined;
    if (name === "people" && !viewer.person.admin) return undefined;
    if (name === "oncall" && viewer.deps.config().rotas.size === 0) return undefined;
    const path = name === "action" ? "/" : `/${name}`;
    return html`<a href="${path}" aria-current="${path === current ? "page" : "false"}">${label}${badges[name]}</a>`;
  });
  // A form, or the answer to a press, stays as it is while the frame is kept up to date.
  const kind = viewer.c.req.method === "POST" ? "posted" : viewer.isAside ? "aside" : "live";
  return document(
    counts.action > 0 ? `(${counts.action}) ${title}` : title,
    viewer.text,
    html`<header>
        <a class="brand" href="/">Intray</a>
        <form class="who" method="post" action="/sign-out">${viewer.person.id} <button>${frame.signOut}</button></form>
        <nav>${tabs}</nav>
        ${pause && html`<p class="paused" role="status">${viewer.deps.secrets.mask(pauseNotice(pause, viewer.person.timezone, viewer.words))}</p>`}
      </header>
      <p class="trouble" id="stopped" role="alert" hidden>${frame.notAnswering}</p>
      <p class="trouble" id="signed-out" role="alert" hidden>${frame.notSignedIn}</p>
      <main data-seen="${seen}" data-address="${viewer.here}" data-kind="${kind}">${body}</main>
      ${answer(viewer)}`,
  );
}

/** As many as the Status page leads with. */
async function countProblems({ deps, person }: Viewer): Promise<number> {
  const parts = await deps.health.look();
  return rootProblems(parts.filter(({ owner }) => person.admin || !owner || owner === person.id)).length;
}

/** It floats above the page, so that it is in view and moves no row. */
function answer(viewer: Viewer): Html | undefined {
  const said = viewer.takeSaid();
  if (!said) return undefined;
  return html`<dialog class="said" open>
    <p role="status">${said.text}</p>
    ${said.undo && html`<form method="post" action="${viewer.postTo("/act")}"><button name="intent" value="${said.undo}">${viewer.words.buttons.undo}</button></form>`}
    <form method="dialog"><button class="close" aria-label="${viewer.text.frame.close}">×</button></form>
  </dialog>`;
}

/** For a reader who may not be signed in. */
export function pageWithoutTabs({ title, body }: Page, text: PageWords): Html {
  return document(
    title,
    text,
    html`<header><a class="brand" href="/">Intray</a></header><main>${body}</main>`,
  );
}

export function errorPage(message: string, text: PageWords): Html {
  return pageWithoutTabs({ title: text.frame.sorry, body: html`<p class="empty">${message}</p>` }, text);
}

export function missingPage(deps: HttpDeps, c: Context): Html {
  const text = PAGE_WORDS[localeOf(deps, c)];
  return errorPage(text.frame.noSuchPage, text);
}

function document(title: string, { languageTag }: PageWords, body: Html): Html {
  return html`<!doctype html>
<html lang="${languageTag}">
  <head>
    <meta charset="utf-8">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>${title} · Intray</title>
    <link rel="icon" href="/assets/icon.svg">
    ${["page", "frame", "runs", "stats", "replay"].map((name) => html`<link rel="stylesheet" href="/assets/${name}.css">`)}
    <script type="module" src="/assets/live.js"></script>
  </head>
  <body>${body}</body>
</html>`;
}

// One run, whole: the conversation that it is part of, what waits, and its timeline.

import { randomUUID } from "node:crypto";
import { html } from "hono/html";
import { blockToHtml, draftLabel, type Html } from "../../../adapters/local/index.ts";
import { MESSAGE_FIELD } from "../../cards/forms/forms.ts";
import { button } from "../../cards/layout/intent.ts";
import { maskArgs } from "../../cards/layout/mask.ts";
import { skillTitle } from "../../cards/layout/wording.ts";
import { aboutBlocks, aboutTitle } from "../../cards/screens/about.ts";
import { fullActionCard } from "../../cards/screens/action.ts";
import { fullLetterCard, letterButtons } from "../../cards/screens/letter.ts";
import { heldUpInRun } from "../../inbox/held-up.ts";
import { withOutlook } from "../../inbox/outlook.ts";
import { type ActionView, actionViews, getRunView, type RunView } from "../../inbox/views.ts";
import { sizeText } from "../../lib/files.ts";
import { asText } from "../../lib/json.ts";
import { mayDecide } from "../../operations/actions.ts";
import { mayFollowUp } from "../../operations/follow-ups.ts";
import { mayManage, maySeeRun } from "../../operations/permissions.ts";
import { runsOfThread } from "../../runs/runs.ts";
import { fromJson, type RunRow } from "../../store/tables/index.ts";
import { Refusal } from "../../words/refusal.ts";
import { attachmentPath } from "../downloads.ts";
import { idsInAddress, idsOf } from "./actions.ts";
import { statusPill } from "./boxes.ts";
import { heldUpCard } from "./held-up.ts";
import type { Page } from "./layout.ts";
import { timeline } from "./timeline.ts";
import type { Viewer } from "./viewer.ts";

const LONGEST_EXCERPT = 2000;

export async function runPage(viewer: Viewer): Promise<Page> {
  const { deps, actor, words, text } = viewer;
  const { db } = deps.store;
  const asked = await getRunView(db, viewer.c.req.param("id") ?? "");
  const { run } = asked;
  if (!(await maySeeRun(deps, actor, asked))) throw new Refusal("forbidden", text.frame.othersRun(run.owner));

  const thread: RunView[] = [];
  for (const { id } of await runsOfThread(db, run.threadId)) {
    const view = id === run.id ? asked : await getRunView(db, id);
    if (await maySeeRun(deps, actor, view)) thread.push(view);
  }
  // An Action that closes while the page is open stays on it, and says what came of it.
  const actions = await actionViews(db)
    .where(
      "actions.runId",
      "in",
      thread.map((view) => view.run.id),
    )
    .where((eb) => eb("actions.status", "=", "waiting").or("actions.id", "in", idsInAddress(viewer, "cards")))
    .orderBy("actions.seq")
    .execute();
  viewer.comeBackTo({ cards: idsOf(actions) });

  const skill = skillTitle(run, words);
  const canReply = await mayFollowUp(deps, actor, run.threadId);
  return {
    title: deps.secrets.mask(aboutTitle(run)) || skill,
    body: html`<h1 id="heading">${skill} ${statusPill(viewer, thread.at(-1)?.run ?? run)}</h1>
      ${await Promise.all(thread.map((view) => exchange(viewer, view, actions, view === asked)))}
      ${heldUpCard(viewer, await heldUpInRun(db, thread.find((view) => view.run.endedAt === null)?.run.id ?? run.id))}
      ${canReply && replyBox(viewer, run.threadId, thread)}
      ${await timeline(viewer, run)}`,
  };
}

/** What one run was asked, and what it has answered so far. */
async function exchange(
  viewer: Viewer,
  view: RunView,
  actions: ActionView[],
  isAsked: boolean,
): Promise<Html> {
  const { deps, person, words, text } = viewer;
  const { run, letter } = view;
  const isTheirs = letter?.person === person.id;
  const isManager = await mayManage(deps.store.db, person, run);
  const buttons = [
    ...((run.status === "parked" && isManager) || isTheirs ? letterButtons(view, words) : []),
    ...(run.endedAt === null && isManager ? [button(text.runs.cancel, "cancel", run.id)] : []),
    ...(isTheirs && letter.readAt === null ? [button(words.buttons.markRead, "read", letter.id)] : []),
  ];
  const cards = actions
    .filter(({ runId }) => runId === run.id)
    .map(async (action) => html`<div id="${action.id}">${await actionCard(viewer, action)}</div>`);
  const card = letter && fullLetterCard({ ...view, attachments: [] }, words, deps.secrets);
  const answer = card
    ? viewer.card({ ...card, blocks: [...card.blocks, { kind: "buttons", buttons }] })
    : html`<form class="inline" method="post" action="${viewer.postTo("/act")}">${statusPill(viewer, run)}${blockToHtml({ kind: "buttons", buttons })}</form>`;
  return html`<section id="${run.id}" class="message">
      ${request(viewer, run)}
      <p class="note">${run.owner} · ${viewer.time(run.createdAt)}${!isAsked && html` · <a href="/runs/${run.id}#timeline">${text.runs.seeTimeline}</a>`}</p>
    </section>
    ${await Promise.all(cards)}
    <div id="${run.id}-answer">${answer}</div>${downloads(view, viewer)}`;
}

/** Someone who may only look gets the whole of it, with no button. */
async function actionCard(viewer: Viewer, action: ActionView): Promise<Html> {
  const { deps, actor, words, reading } = viewer;
  if (await mayDecide(deps, actor, action)) return viewer.actionCard(action);
  return viewer.card(
    fullActionCard(maskArgs(await withOutlook(deps.store.db, action, reading), deps.secrets), words, {
      mayDecide: false,
    }),
  );
}

/** What a person wrote, or else what the run is about. */
function request({ deps, words }: Viewer, run: RunRow): Html {
  const input = fromJson(deps.secrets.maskJson(run.input));
  if (run.source === "command" && input !== "") return html`<p class="text">${asText(input, 2)}</p>`;
  return html`${aboutBlocks(run, LONGEST_EXCERPT, words).map((block) => blockToHtml(deps.secrets.maskStrings(block)))}`;
}

function replyBox(viewer: Viewer, threadId: string, thread: RunView[]): Html {
  const { yourReply } = viewer.text.runs;
  return html`<form id="reply" class="inline reply" method="post" action="${viewer.postTo("/act")}">
    <input type="hidden" name="key" value="${randomUUID()}">
    ${thread.map(({ letter }) => letter?.readAt === null && html`<input type="hidden" name="read" value="${letter.id}">`)}
    ${draftLabel(MESSAGE_FIELD, yourReply)}
    <textarea name="${MESSAGE_FIELD}" rows="2" required aria-label="${yourReply}" placeholder="${yourReply}"></textarea>
    <button class="primary" name="intent" value="continue:${threadId}">${viewer.words.buttons.reply}</button>
  </form>`;
}

function downloads({ run, attachments }: RunView, { words }: Viewer): Html | undefined {
  if (attachments.length === 0) return undefined;
  const rows = attachments.map(
    ({ number, name, size }) =>
      html`<p><a href="${attachmentPath(run.id, number)}" download>${name}</a> <span class="note">${sizeText(size)}</span></p>`,
  );
  return html`<section id="${run.id}-files" class="card"><h2>${words.files.attachments}</h2>${rows}</section>`;
}

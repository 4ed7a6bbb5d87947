// The Action tab. Its address names the Actions that it has shown. When it is drawn again they are all still there, in
// their places: one that has closed says what came of it, and new ones go below.

import { html } from "hono/html";
import type { Html } from "../../../adapters/local/index.ts";
import { maskArgs } from "../../cards/layout/mask.ts";
import { LARGEST_ROOM, MAX_ROWS } from "../../cards/layout/room.ts";
import { applicantCard } from "../../cards/screens/access.ts";
import { actionsCard } from "../../cards/screens/batch.ts";
import { waitingApplicants } from "../../inbox/applicants.ts";
import { readHeldUp } from "../../inbox/held-up.ts";
import { type ActionView, actionsWaitingFor, actionViews, asReadBy, countBoxes } from "../../inbox/views.ts";
import { parse, position } from "../requests.ts";
import { checklist } from "./checklist.ts";
import { heldUpCard } from "./held-up.ts";
import type { Page } from "./layout.ts";
import type { Viewer } from "./viewer.ts";

const MOST_WAITING_CARDS = 3;
const MOST_SHOWN = 50;

export async function actionPage(viewer: Viewer): Promise<Page> {
  const { deps, person, words, text, c } = viewer;
  const { db } = deps.store;
  const [cards, rows] = [await shownBefore(viewer, "cards"), await shownBefore(viewer, "rows")];
  const shown = [...cards, ...rows].map(({ id }) => id);
  const after = (seq: number) =>
    actionsWaitingFor(db, person.id)
      .where("actions.seq", ">", seq)
      .where("actions.id", "not in", shown)
      .orderBy("actions.seq")
      .limit(MAX_ROWS)
      .execute();
  let cursor = parse(position, c.req.query("cursor")) ?? 0;
  let fresh = await after(cursor);
  // Past the end of the list comes its start.
  if (fresh.length + shown.length === 0 && cursor > 0) [cursor, fresh] = [0, await after(0)];

  const fitAsCards =
    countWaiting(cards) + fresh.length <= MOST_WAITING_CARDS && cards.length + fresh.length <= MOST_SHOWN;
  if (rows.length === 0 && fitAsCards) cards.push(...fresh);
  else rows.push(...fresh.slice(0, Math.max(0, MAX_ROWS - rows.length)));
  const next = Math.max(cursor, ...[...cards, ...rows].map(({ seq }) => seq));
  if (cards.length + rows.length > 0)
    viewer.comeBackTo({ cursor, cards: idsOf(cards), rows: idsOf(rows), next });

  const waiting = (await countBoxes(db, person.id)).action - countWaiting(cards);
  const first = rows.map((action) => ({ ...maskArgs(action, deps.secrets), held: 0 as const }));
  const rest =
    rows.length > 0
      ? html`<div id="rows">${viewer.card(actionsCard({ first, waiting }, LARGEST_ROOM, words))}</div>`
      : waiting > 0 &&
        html`<p id="more" class="more"><a href="/?cursor=${next}">${text.actions.more(waiting)}</a></p>`;
  const applicants = person.admin ? await waitingApplicants(db) : [];
  const isEmpty = !rest && countWaiting(cards) + applicants.length === 0;
  return {
    title: text.tabs.action,
    body: html`${await checklist(viewer)}
      ${await Promise.all(cards.map((action) => cardWithItsRun(viewer, action)))}${rest}
      ${applicants.map((applicant) => html`<div id="${applicant.id}">${viewer.card(applicantCard(applicant, words))}</div>`)}
      ${isEmpty && html`<p id="none" class="empty">${text.actions.none}</p>`}
      ${heldUpCard(viewer, await readHeldUp(db, { owner: person.id }))}`,
  };
}

async function cardWithItsRun(viewer: Viewer, action: ActionView): Promise<Html> {
  return html`<div id="${action.id}">${await viewer.actionCard(action)}
    <p class="note aside"><a href="/runs/${action.runId}">${viewer.text.actions.seeRun}</a></p></div>`;
}

/** The Actions that the address names, of those that the person has been asked. */
async function shownBefore(viewer: Viewer, name: string): Promise<ActionView[]> {
  const ids = idsInAddress(viewer, name);
  const found = await actionViews(viewer.deps.store.db)
    .innerJoin("recipients", "recipients.actionId", "actions.id")
    .where("recipients.person", "=", viewer.person.id)
    .where("actions.id", "in", ids)
    .execute();
  return found
    .map((action) => asReadBy(action, viewer.person.id))
    .sort((a, b) => ids.indexOf(a.id) - ids.indexOf(b.id));
}

export function idsInAddress({ c }: Viewer, name: string): string[] {
  return c.req.query(name)?.match(/\w+/g)?.slice(0, MOST_SHOWN) ?? [];
}

export function idsOf(actions: ActionView[]): string {
  return actions.map(({ id }) => id).join("-");
}

function countWaiting(actions: ActionView[]): number {
  return actions.filter(({ status }) => status === "waiting").length;
}

// The People tab: who has access, taking it away, and what someone who is disabled has left behind.

import { html } from "hono/html";
import type { Html } from "../../../adapters/local/index.ts";
import { chatIdOf } from "../../config/config.ts";
import type { LeftBehind } from "../../inbox/left-behind.ts";
import {
  isLastAdmin,
  listPeople,
  type Member,
  type MemberInFull,
  setDisabled,
  showPerson,
} from "../../operations/people.ts";
import { auditRefusal } from "../../operations/permissions.ts";
import type { Page } from "./layout.ts";
import type { Viewer } from "./viewer.ts";

const pathOf = (id: string): string => `/people/${encodeURIComponent(id)}`;

export function peoplePage(viewer: Viewer): Page {
  const { deps, actor, text } = viewer;
  const rows = listPeople(deps, actor).map((member) => {
    const { id } = member.person;
    const label = member.disabled ? text.people.whatIsLeft : text.people.askToDisable;
    const link = !isLastAdmin(deps.config(), id) && html`<a class="button" href="${pathOf(id)}">${label}</a>`;
    return html`<div class="run entry"><div>${nameOf(viewer, member)}<br>${factsOf(viewer, member)}</div>${link}</div>`;
  });
  return {
    title: text.tabs.people,
    body: html`<div class="card rows">${rows}</div><p class="note more">${text.people.howToAdd}</p>`,
  };
}

/** Asks whether to disable someone who has access, and shows what is left of someone who has none. */
export async function personPage(viewer: Viewer): Promise<Page> {
  const member = await showPerson(viewer.deps, viewer.actor, viewer.c.req.param("id") ?? "");
  const body = member.leftBehind ? leaver(viewer, member, member.leftBehind) : confirmation(viewer, member);
  return { title: member.person.id, body };
}

export async function changeAccess(viewer: Viewer, disabled: boolean): Promise<Response> {
  const { deps, actor, c, text } = viewer;
  const id = c.req.param("id") ?? "";
  await setDisabled(deps, actor, id, disabled).catch(async (error) => {
    await auditRefusal(deps, actor, error);
    throw error;
  });
  viewer.say(disabled ? text.people.wasDisabled(id) : text.people.wasEnabled(id));
  return c.redirect(disabled ? pathOf(id) : "/people", 303);
}

function confirmation(viewer: Viewer, member: MemberInFull): Html {
  const say = viewer.text.people;
  const { id } = member.person;
  return html`<form class="card high" method="post" action="${pathOf(id)}/disable">
    <h2>${say.confirm(id)}</h2>
    ${factsOf(viewer, member)}
    ${id === viewer.person.id && html`<p class="error">${say.yourself}</p>`}
    <ul>${say.whatFollows.map((line) => html`<li>${line}</li>`)}</ul>
    ${member.triggers.length > 0 && html`<p class="error">${say.willPause(member.triggers.join(viewer.words.listSeparator))}</p>`}
    <p class="note">${say.whatIsKept}</p>
    <div class="buttons"><button class="danger">${say.disable(id)}</button><a class="button" href="/people">${viewer.text.frame.back}</a></div>
  </form>`;
}

function leaver(viewer: Viewer, member: Member, left: LeftBehind): Html {
  const say = viewer.text.people;
  const runLink = (id: string, label: string): Html => html`<a href="/runs/${id}">${label}</a>`;
  const sections: [string, (Html | string)[]][] = [
    [say.namedIn, left.namedIn.map(({ place, role }) => html`<code>${place}</code> ${say.roles[role]}`)],
    [
      say.actions,
      left.actions.map(({ id, runId, skill, with: people }) => {
        const holder =
          people.length > 0 ? say.nowWith(people.join(viewer.words.listSeparator)) : say.withNobody;
        return html`${runLink(runId, `${skill} · ${id}`)} ${holder}`;
      }),
    ],
    [say.letters, left.letters.map((letters) => say.lettersWith(letters.count, letters.with))],
    [say.stoppedRuns, left.stoppedRuns.map(({ id, skill }) => runLink(id, `${skill} · ${id}`))],
    [say.schedules, left.schedules],
  ];
  const shown = sections
    .filter(([, lines]) => lines.length > 0)
    .map(([title, lines]) => html`<h3>${title}</h3><ul>${lines.map((line) => html`<li>${line}</li>`)}</ul>`);
  return html`<form class="card" method="post" action="${pathOf(member.person.id)}/enable">
    <h2>${nameOf(viewer, member)}</h2>
    ${shown.length > 0 ? shown : html`<p>${say.nothingLeft}</p>`}
    <div class="buttons"><button>${say.enable}</button><a class="button" href="/people">${viewer.text.frame.back}</a></div>
  </form>`;
}

function nameOf({ text }: Viewer, { person, disabled }: Member): Html {
  const { marks } = text.people;
  const shown = disabled ? [marks.disabled] : [person.admin && marks.admin, person.auditor && marks.auditor];
  return html`<strong>${person.id}</strong>${shown.map((mark) => mark && html` <span class="status ${disabled && "failed"}">${mark}</span>`)}`;
}

function factsOf({ text }: Viewer, { person, groups, rotas }: Member): Html {
  const teams = [...groups, ...rotas].map((name) => `@${name}`).join(" ");
  const facts = [teams, chatIdOf(person) ?? text.people.noChat, person.timezone];
  return html`<small>${facts.filter(Boolean).join(" · ")}</small>`;
}

// What is posted goes through the local adapter, as a click in chat does. This decides which page shows the reply.
import { html } from "hono/html";
import {
  type Attempt,
  formToHtml,
  type Posted,
  postToInteraction,
  typedIn,
} from "../../../adapters/local/index.ts";
import { button, inStep, parseIntent } from "../../cards/layout/intent.ts";
import type { Reply } from "../../cards/seam/adapter.ts";
import { markLettersRead } from "../../operations/letters.ts";
import { resolveRunId } from "../../runs/runs.ts";
import { isSameSecret, sealOf } from "../sign-in.ts";
import { noteDigestAskedFor } from "./checklist.ts";
import { type Page, renderPage } from "./layout.ts";
import { VIEW_PATH, type Viewer } from "./viewer.ts";

/** Presses that give a card and change nothing. */
const ONLY_SHOW = new Set([
  "show",
  "trust",
  "review",
  "review-waiting",
  "review-message",
  "skip",
  "tick-all",
  "tick-message",
]);
/** Forms that a person writes in, and whose reply is plain text only when they are refused. */
const HOLD_A_DRAFT = new Set(["edit", "reject", "respond", "continue"]);

export async function act(viewer: Viewer, fields: URLSearchParams, files: File[]): Promise<Response> {
  const { deps, c, here } = viewer;
  const posted = postToInteraction(fields, files);
  const { verb = "", subject = "", page, step } = parseIntent(posted.intent) ?? {};
  const goTo = (path: string): Response => c.redirect(path, 303);
  // What a chat shows as a message or a view, the page has a place for.
  if (verb === "inbox") return goTo(`/?cursor=${Number(new URL(here, c.req.url).searchParams.get("next"))}`);
  if (verb === "schedules") return goTo(`/schedules?page=${page}`);
  if (verb === "unread") return goTo(/^\d+$/.test(subject) ? `/unread?cursor=${subject}` : "/unread");

  // A Review goes on after a refusal too, which would lose the draft. So its form is sent as it is from a card.
  const hasDraft = posted.kind === "submit" && HOLD_A_DRAFT.has(verb);
  const reply = await receive(
    viewer,
    hasDraft && step ? { ...posted, intent: `${verb}:${subject}:${page}` } : posted,
  );
  if (verb === "digest") await noteDigestAskedFor(viewer);
  if (posted.kind === "press" && (reply.kind === "form" || (reply.kind === "card" && ONLY_SHOW.has(verb))))
    return goTo(viewAddress(viewer, posted));
  if (posted.kind === "submit" && reply.kind === "errors")
    return formAgain(viewer, posted.intent, fields, { values: posted.values, errors: reply.errors });
  if (hasDraft && reply.kind === "text")
    return c.html(await renderPage(viewer, () => draftPage(viewer, reply.text, fields)), 409);
  if (hasDraft && step && reply.kind === "done") {
    const onward = { kind: "press" as const, intent: inStep(button("", "skip"), step).intent, ticked: [] };
    const next = await receive(viewer, onward);
    viewer.say(next.kind === "done" ? `${reply.text}\n${next.text}` : reply.text);
    return goTo(next.kind === "card" ? viewAddress(viewer, onward) : here);
  }

  if (reply.kind === "card") {
    if (verb === "open") {
      const runId = await resolveRunId(deps.store.db, subject);
      return goTo(`/runs/${runId}#${runId}`);
    }
    if (verb === "reset") return goTo("/settings");
    if (verb === "lower" || /-(schedule|shift|guidance)$/.test(verb)) {
      const [lead] = reply.card.blocks;
      viewer.say(reply.card.summary, lead?.kind === "line" ? lead.button.intent : undefined);
      return goTo(here);
    }
  }
  if (reply.kind === "done") {
    if (verb === "digest") return goTo("/digest");
    // The letters that stood above the box in which they wrote.
    if (verb === "continue")
      for (const id of fields.getAll("read")) await markLettersRead(deps, viewer.actor, { id });
  }
  if (reply.kind !== "done" && reply.kind !== "text")
    return c.html(await renderPage(viewer, () => pageOf(viewer, reply)));
  viewer.say(reply.text);
  return goTo(
    reply.kind === "done" && (verb === "pick" || verb === "try") && here === "/skills" ? "/all" : here,
  );
}

function receive({ deps, person }: Viewer, posted: Posted): Promise<Reply> {
  return deps.adapters.local.receive(person.id, posted);
}

/**
 * A form has an address of its own, so that Back and Reload work. It is sealed, so only a press that has been seen to do
 * nothing but show something can be repeated by following a link.
 */
function viewAddress({ deps, person, here }: Viewer, { intent, ticked }: Posted & { kind: "press" }): string {
  const seal = sealOf(deps.token, person, JSON.stringify([intent, ticked]));
  const ticks = ticked.map((value): [string, string] => ["tick", value]);
  return `${VIEW_PATH}?${new URLSearchParams([["intent", intent], ...ticks, ["from", here], ["seal", seal]])}`;
}

export async function view(viewer: Viewer): Promise<Response> {
  const { deps, person, c } = viewer;
  const [intent, ticked] = [c.req.query("intent") ?? "", c.req.queries("tick") ?? []];
  const seal = sealOf(deps.token, person, JSON.stringify([intent, ticked]));
  if (!isSameSecret(c.req.query("seal") ?? "", seal)) return c.redirect("/");
  const reply = await receive(viewer, { kind: "press", intent, ticked });
  return c.html(await renderPage(viewer, () => pageOf(viewer, reply)));
}

async function formAgain(
  viewer: Viewer,
  intent: string,
  fields: URLSearchParams,
  attempt: Attempt,
): Promise<Response> {
  const again = await receive(viewer, { kind: "press", intent, ticked: [] });
  // It keeps its first button, which may say what the form showed when it was opened.
  const page =
    again.kind === "form"
      ? pageOf(
          viewer,
          { ...again, form: { ...again.form, submit: { ...again.form.submit, intent } } },
          attempt,
        )
      : draftPage(viewer, Object.values(attempt.errors).join(" "), fields);
  return viewer.c.html(await renderPage(viewer, () => page), 422);
}

function pageOf(viewer: Viewer, reply: Reply, attempt?: Attempt): Page {
  if (reply.kind === "card") return { title: reply.card.title, body: viewer.card(reply.card) };
  if (reply.kind === "form") {
    const links = { action: viewer.postTo("/act"), cancel: viewer.here };
    return { title: reply.form.title, body: formToHtml(reply.form, links, viewer.text.form, attempt) };
  }
  const message = reply.kind === "errors" ? Object.values(reply.errors).join(" ") : reply.text;
  return { title: message, body: html`<section class="card"><p>${message}</p>${wayBack(viewer)}</section>` };
}

function draftPage(viewer: Viewer, refusal: string, fields: URLSearchParams): Page {
  const { notSent, draft } = viewer.text.form;
  const typed = typedIn(fields).map(
    ({ label, text }) =>
      html`<label class="field">${label}<textarea readonly rows="${Math.min(18, text.split("\n").length + 1)}">\n${text}</textarea></label>`,
  );
  return {
    title: notSent,
    body: html`<section class="card bad">
      <h2>${notSent}</h2><p role="alert">${refusal}</p>
      ${typed.length > 0 && html`<p class="note">${draft}</p>`}${typed}${wayBack(viewer)}
    </section>`,
  };
}

function wayBack({ here, text }: Viewer) {
  return html`<div class="buttons"><a class="button" href="${here}">${text.frame.back}</a></div>`;
}

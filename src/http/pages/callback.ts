// Where an issuer sends the browser after a person's own OAuth login.
import type { Context } from "hono";
import { html } from "hono/html";
import { cancelLink, finishLogin, linkAnsweredBy, requireConsent } from "../../operations/login-links.ts";
import { auditRefusal } from "../../operations/permissions.ts";
import { WORDS } from "../../words/phrase.ts";
import type { HttpDeps } from "../deps.ts";
import { pageWithoutTabs } from "./layout.ts";
import { localeOf, PAGE_WORDS, signedIn, Viewer } from "./viewer.ts";

export async function loginCallback(deps: HttpDeps, c: Context): Promise<Response> {
  const redirect = new URL(c.req.url).searchParams;
  const link = await linkAnsweredBy(deps, redirect);
  if (signedIn(deps, c)) {
    const viewer = new Viewer(deps, c);
    // The code is for this viewer's account, so it must be of no use to whoever passed them the link.
    if (link.person !== viewer.person.id) await cancelLink(deps, link);
    await finishLogin(deps, viewer.actor, link.server, redirect).catch(async (error) => {
      await auditRefusal(deps, viewer.actor, error);
      throw error;
    });
    viewer.say(viewer.words.logins.signedIn(link.server));
    return c.redirect("/settings");
  }

  // Nothing shows whose browser this is, so the person has to bring the address to their own form.
  await requireConsent(deps, link, redirect);
  const locale = localeOf(deps, c);
  const { title, how, notYou } = WORDS[locale].logins.lastStep;
  const body = html`<section class="card">
    <h2>${title}</h2><p>${how(link.person, link.server)}</p><p class="error">${notYou(link.person)}</p>
  </section>`;
  return c.html(pageWithoutTabs({ title, body }, PAGE_WORDS[locale]));
}

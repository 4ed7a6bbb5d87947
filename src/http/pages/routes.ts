// The routes of the local page.

import { readFileSync } from "node:fs";
import { type Context, Hono } from "hono";
import { setChecklistStage } from "../../inbox/checklist.ts";
import { packagePath } from "../../lib/package.ts";
import { CALLBACK_PATH } from "../../tools/mcp/redirects.ts";
import { WORDS } from "../../words/phrase.ts";
import { streamActivity } from "../activity-stream.ts";
import type { HttpDeps } from "../deps.ts";
import { ATTACHMENT_ROUTE, download } from "../downloads.ts";
import { describeError } from "../errors.ts";
import { parse, position, readForm } from "../requests.ts";
import { actionPage } from "./actions.ts";
import { auditPage, exportAudit } from "./audit.ts";
import {
  allPage,
  digestPage,
  schedulesPage,
  settingsPage,
  skillsPage,
  statusPage,
  unreadPage,
} from "./boxes.ts";
import { loginCallback } from "./callback.ts";
import { guidancePage } from "./guidance.ts";
import { errorPage, renderPage } from "./layout.ts";
import { oncallPage } from "./oncall.ts";
import { changeAccess, peoplePage, personPage } from "./people.ts";
import { act, view } from "./presses.ts";
import { cancelFromPage, replayPage, replaysPage, startFromForm } from "./replay.ts";
import { runPage } from "./run.ts";
import { statsPage } from "./stats.ts";
import { localeOf, PAGE_WORDS, requireSameOrigin, signIn, VIEW_PATH, Viewer } from "./viewer.ts";

const ASSETS = {
  "page.css": "text/css",
  "frame.css": "text/css",
  "runs.css": "text/css",
  "stats.css": "text/css",
  "replay.css": "text/css",
  "live.js": "text/javascript",
  "redraw.js": "text/javascript",
  "icon.svg": "image/svg+xml",
};
const PAGES = {
  "/": actionPage,
  "/unread": unreadPage,
  "/all": allPage,
  "/digest": digestPage,
  "/skills": skillsPage,
  "/guidance": guidancePage,
  "/schedules": schedulesPage,
  "/oncall": oncallPage,
  "/stats": statsPage,
  "/replay": replaysPage,
  "/replay/:id": replayPage,
  "/people": peoplePage,
  "/people/:id": personPage,
  "/audit": auditPage,
  "/status": statusPage,
  "/settings": settingsPage,
  "/runs/:id": runPage,
};
const CHANGED = { data: "changed" };

export function pageRoutes(deps: HttpDeps): Hono {
  const pages = new Hono();
  pages.onError((error, c) => {
    const locale = localeOf(deps, c);
    const { status, message } = describeError(error, deps, WORDS[locale]);
    return c.html(errorPage(message, PAGE_WORDS[locale]), status);
  });
  for (const [name, type] of Object.entries(ASSETS)) {
    const text = readFileSync(packagePath("src", "http", "assets", name), "utf8");
    pages.get(`/assets/${name}`, (c) => c.body(text, 200, { "Content-Type": `${type}; charset=utf-8` }));
  }

  pages.get("/sign-in", (c) => {
    signIn(deps, c);
    return c.redirect("/");
  });
  for (const [path, draw] of Object.entries(PAGES)) {
    pages.get(path, async (c) => c.html(await renderPage(new Viewer(deps, c), draw)));
  }
  pages.get("/audit/export", (c) => exportAudit(new Viewer(deps, c)));
  pages.get(CALLBACK_PATH, (c) => loginCallback(deps, c));
  pages.get(VIEW_PATH, (c) => view(new Viewer(deps, c)));
  pages.get(ATTACHMENT_ROUTE, (c) => download(c, deps, new Viewer(deps, c).actor));
  pages.get("/live", (c) => {
    const viewer = new Viewer(deps, c);
    // Says only that something changed; the page then asks for itself again.
    return streamActivity(
      c,
      viewer.deps,
      parse(position, c.req.header("Last-Event-ID") ?? c.req.query("after")),
      () => CHANGED,
      CHANGED,
    );
  });

  const poster = (c: Context): Viewer => {
    requireSameOrigin(deps, c);
    return new Viewer(deps, c);
  };
  pages.post("/act", async (c) => act(poster(c), ...(await readForm(c))));
  // Where a reload of a form's address lands.
  pages.get("/act", (c) => c.redirect("/"));
  pages.post("/people/:id/disable", (c) => changeAccess(poster(c), true));
  pages.post("/people/:id/enable", (c) => changeAccess(poster(c), false));
  pages.post("/replay", async (c) => startFromForm(poster(c), (await readForm(c))[0]));
  pages.post("/replay/:id/cancel", (c) => cancelFromPage(poster(c)));
  pages.post("/checklist/hide", async (c) => {
    const { person } = poster(c);
    await deps.store.write((tx) => setChecklistStage(tx, person.id, "hidden"));
    return c.redirect("/", 303);
  });
  pages.post("/sign-out", (c) => {
    poster(c).signOut();
    return c.redirect("/", 303);
  });
  return pages;
}

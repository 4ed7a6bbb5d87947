import type { Context } from "hono";
import { deleteCookie, getCookie, setCookie } from "hono/cookie";
import { DateTime } from "luxon";
import { cardToHtml, type Html } from "../../../adapters/local/index.ts";
import { maskArgs, maskCard } from "../../cards/layout/mask.ts";
import { LARGEST_ROOM } from "../../cards/layout/room.ts";
import { actionCard } from "../../cards/screens/action.ts";
import type { Card } from "../../cards/seam/card.ts";
import type { Person } from "../../config/config.ts";
import { type Reading, withOutlook } from "../../inbox/outlook.ts";
import type { ActionView } from "../../inbox/views.ts";
import { SECOND } from "../../lib/clock.ts";
import { clip } from "../../lib/text.ts";
import type { Actor } from "../../runs/audit.ts";
import { page as english, type PageWords } from "../../words/en/page.ts";
import { type Locale, type Words, wordsFor } from "../../words/phrase.ts";
import { Refusal } from "../../words/refusal.ts";
import { page as chinese } from "../../words/zh/page.ts";
import type { HttpDeps } from "../deps.ts";
import { cookieName, issuePass, LIFETIMES_MS, readPass } from "../sign-in.ts";

type Cookie = "pass" | "said" | "undo";

export const PAGE_WORDS: Record<Locale, PageWords> = { en: english, zh: chinese };
/** Where a form, or a card that a press opens, is shown. */
export const VIEW_PATH = "/view";

/** A signed-in person, looking at one page. */
export class Viewer {
  readonly person: Person;
  #address: string | undefined;

  /** Throws Refusal unless the request has a good cookie. */
  constructor(
    readonly deps: HttpDeps,
    readonly c: Context,
  ) {
    const person = signedIn(deps, c);
    if (!person) throw new Refusal("unauthorized", PAGE_WORDS[localeOf(deps, c)].frame.notSignedIn);
    this.person = person;
  }

  get actor(): Actor {
    return { person: this.person.id, via: "page" };
  }

  get reading(): Reading {
    return { config: this.deps.config(), reader: this.person, now: this.deps.clock.now() };
  }

  /** The whole card of one Action. */
  async actionCard(action: ActionView): Promise<Html> {
    const read = maskArgs(await withOutlook(this.deps.store.db, action, this.reading), this.deps.secrets);
    return this.card(actionCard(read, LARGEST_ROOM, this.words));
  }

  /** For cards. */
  get words(): Words {
    return wordsFor(this.person);
  }

  /** For the page around them. */
  get text(): PageWords {
    return PAGE_WORDS[this.person.locale];
  }

  /** Whether this was opened by a press on another page, to which it leads back. */
  get isAside(): boolean {
    return this.c.req.method === "POST" || this.c.req.path === VIEW_PATH;
  }

  /** The page to return to: this one, or the one that it was opened from. */
  get here(): string {
    const { pathname, search, searchParams } = new URL(this.c.req.url);
    const path = this.#address ?? (this.isAside ? (searchParams.get("from") ?? "/") : pathname + search);
    return /^\/(?![/\\])[!-~]*$/.test(path) ? path : "/";
  }

  /** Sets the query with which this page is drawn again: after a press on it, and when it is brought up to date. */
  comeBackTo(query: Record<string, string | number>): void {
    const given = Object.entries(query).flatMap(([name, value]) => (value ? `${name}=${value}` : []));
    this.#address = this.c.req.path + (given.length > 0 ? `?${given.join("&")}` : "");
  }

  postTo(path: string): string {
    return `${path}?from=${encodeURIComponent(this.here)}`;
  }

  card(card: Card): Html {
    return cardToHtml(maskCard(card, this.deps.secrets), this.postTo("/act"));
  }

  time(at: number, format: keyof PageWords["formats"] = "minute"): string {
    const { timezone: zone, locale } = this.person;
    return DateTime.fromMillis(at, { zone, locale }).toFormat(this.text.formats[format]);
  }

  /** Leaves a line for the next page, with the intent of a button that undoes what it tells of. */
  say(text: string, undo = ""): void {
    giveCookie(this.deps, this.c, "said", clip(text, 400));
    giveCookie(this.deps, this.c, "undo", undo);
  }

  takeSaid(): { text: string; undo: string | undefined } | undefined {
    // A page that brings itself up to date must not take the answer from the page that is on its way.
    if (this.c.req.header("Intray-Refresh")) return undefined;
    const [text, undo] = [this.#takeCookie("said"), this.#takeCookie("undo")];
    // Another port on this machine can set a cookie, and must not choose what a button does.
    return text
      ? { text, undo: /^(undo|restore-schedule):\w+$/.test(undo ?? "") ? undo : undefined }
      : undefined;
  }

  signOut(): void {
    this.#takeCookie("pass");
  }

  #takeCookie(name: Cookie): string | undefined {
    const key = cookieName(this.deps.token, name);
    return getCookie(this.c, key) === undefined ? undefined : deleteCookie(this.c, key);
  }
}

export function signedIn({ token, config, clock }: HttpDeps, c: Context): Person | undefined {
  const pass = getCookie(c, cookieName(token, "pass")) ?? "";
  return readPass(token, "cookie", pass, config().people, clock.now());
}

/** The person's language, or their browser's if they are not signed in. */
export function localeOf(deps: HttpDeps, c: Context): Locale {
  return signedIn(deps, c)?.locale ?? (c.req.header("Accept-Language")?.startsWith("zh") ? "zh" : "en");
}

export function signIn(deps: HttpDeps, c: Context): void {
  const now = deps.clock.now();
  const person = readPass(deps.token, "link", c.req.query("pass") ?? "", deps.config().people, now);
  if (person === undefined) throw new Refusal("unauthorized", PAGE_WORDS[localeOf(deps, c)].frame.badLink);
  giveCookie(deps, c, "pass", issuePass(deps.token, "cookie", person, now));
}

function giveCookie(deps: HttpDeps, c: Context, name: Cookie, value: string): void {
  const secure = c.req.header("X-Forwarded-Proto") === "https";
  const maxAge = LIFETIMES_MS.cookie / SECOND;
  setCookie(c, cookieName(deps.token, name), value, { httpOnly: true, sameSite: "Lax", secure, maxAge });
}

/** Another site, or another port on this machine, can make a browser post here, but cannot choose its Origin. */
export function requireSameOrigin(deps: HttpDeps, c: Context): void {
  const origin = c.req.header("Origin") ?? "";
  if (URL.canParse(origin) && new URL(origin).host === c.req.header("Host")) return;
  throw new Refusal("forbidden", PAGE_WORDS[localeOf(deps, c)].frame.otherOrigin);
}

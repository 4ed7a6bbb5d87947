// What a run is about, as its cards and its letter show it.

import type { RunFacts } from "../../inbox/views.ts";
import { clip } from "../../lib/text.ts";
import { aboutOf } from "../../runs/provenance.ts";
import type { Words } from "../../words/phrase.ts";
import { visible } from "../layout/values.ts";
import { brief, skillTitle, startedBy } from "../layout/wording.ts";
import type { Block, Span } from "../seam/card.ts";

/** Empty if nothing is known of it. */
export function aboutTitle(run: Pick<RunFacts, "about">): string {
  return visible(aboutOf(run)?.title ?? "");
}

/** What the run is about, or else its skill. A client is always named, since a session's name does not say whose it is. */
export function subjectOf(run: RunFacts, words: Words, length = Infinity): string {
  const about = brief(aboutTitle(run), length);
  return about && run.source === "client" ? `${run.skill} · ${about}` : about || skillTitle(run, words);
}

/** With up to `length` characters of the mail or the description. `since` is when its first event came. */
export function aboutBlocks(run: RunFacts, length: number, words: Words, since = ""): Block[] {
  const { link, text, others = [], resolved = 0 } = aboutOf(run) ?? {};
  const title = aboutTitle(run);
  if (run.source === "client") {
    const from = [startedBy(run, words), title].filter(Boolean).join(" · ");
    return [{ kind: "text", spans: [{ text: words.card.startedBy, bold: true }, { text: from }] }];
  }
  const label =
    title && run.source === "command"
      ? words.card.askedFor(run.owner)
      : words.card[title ? "about" : "startedBy"];
  const count = title && run.sightings > 1 ? words.card.events(run.sightings, since, resolved) : "";
  const spans: Span[] = [
    { text: label, bold: true },
    { text: `${title || startedBy(run, words)}${count}` },
    ...(others.length > 0 ? [{ text: `\n${words.card.alsoAbout(others.map(visible))}` }] : []),
    ...(link ? [{ text: "\n" }, { text: link, link: true }] : []),
  ];
  const excerpt = text && length > 0 && visible(clip(text.replace(/\s*\n\s*/g, "\n").trim(), length));
  return [
    { kind: "text", spans },
    ...(excerpt ? [{ kind: "quote", spans: [{ text: excerpt }] } satisfies Block] : []),
  ];
}

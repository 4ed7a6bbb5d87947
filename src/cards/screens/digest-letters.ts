// A digest's letters, skill by skill, with as much of their bodies as there is room for.

import type { DigestLetter } from "../../inbox/digest-contents.ts";
import { groupBy } from "../../lib/collections.ts";
import { head } from "../../lib/text.ts";
import { splitNeedsYou } from "../../policy/needs-you.ts";
import { aboutOf } from "../../runs/provenance.ts";
import { fromJson, sayStored } from "../../store/tables/index.ts";
import type { Words } from "../../words/phrase.ts";
import { clipSpans, excerptOf, fairShares, joined, lengthOf, linesOf, sizeOf } from "../layout/excerpt.ts";
import { button } from "../layout/intent.ts";
import { markdownToBlocks, plain } from "../layout/markdown.ts";
import { brief, gist, skillTitle, startedBy } from "../layout/wording.ts";
import type { Block, Span } from "../seam/card.ts";
import { aboutTitle, subjectOf } from "./about.ts";

/** More of a letter than any room holds, even after its markup is gone. */
const MOST_READ = 12_000;
/** However crowded the digest is, a letter gets this much. */
const LEAST_BODY = 80;
const LONGEST_TITLE = 120;
const LONGEST_LINK = 300;
/** A button for each would take the room of the letters themselves, so a skill with more has a list. */
const MOST_WITH_BUTTONS = 5;

interface Entry {
  letter: DigestLetter;
  /** What its run is about. */
  title: string;
  link: string | undefined;
  body: Block[];
}

/** Whether some of these letters get no button of their own. */
export function areListed(letters: DigestLetter[]): boolean {
  return groupBy(letters, ({ skill }) => skill).some((same) => same.length > MOST_WITH_BUTTONS);
}

/** `length` is shared equally among the skills, and each skill's share among its letters. */
export function letterSections(letters: DigestLetter[], length: number, words: Words): Block[] {
  const skills = groupBy(
    letters.map((letter) => entryOf(letter, words)),
    ({ letter }) => letter.skill,
  );
  const headsOf = (entries: Entry[]) =>
    sum(entries.map(({ title, link = "" }) => title.length + link.length));
  const bodiesOf = (entries: Entry[]) => entries.map(({ body }) => sizeOf(body));
  const shares = fairShares(
    skills.map((same) => headsOf(same) + sum(bodiesOf(same))),
    length,
  );
  return skills.flatMap((same, skill): Block[] => {
    const lengths = fairShares(bodiesOf(same), (shares[skill] ?? 0) - headsOf(same));
    const lengthAt = (index: number) => Math.max(LEAST_BODY, lengths[index] ?? 0);
    const blocks: Block[] =
      same.length > MOST_WITH_BUTTONS
        ? [
            {
              kind: "list",
              items: same.map((entry, at) => ({ depth: 0, spans: listed(entry, lengthAt(at), words) })),
            },
          ]
        : same.flatMap((entry, at) => withButton(entry, lengthAt(at), words));
    return [{ kind: "divider" }, { kind: "heading", text: skillTitle(same[0].letter, words) }, ...blocks];
  });
}

/** Each letter with its button and up to `length` of its body, for a view that has pages. */
export function lettersAtLength(letters: DigestLetter[], length: number, words: Words): Block[] {
  return groupBy(letters, ({ skill }) => skill).flatMap((same): Block[] => [
    { kind: "heading", text: skillTitle(same[0], words) },
    ...same.flatMap((letter) => withButton(entryOf(letter, words), length, words)),
  ]);
}

/** One sentence, for the notification. */
export function letterInShort(letter: DigestLetter, words: Words): string {
  const opening = letter.text ? splitNeedsYou(letter.text).rest || letter.text : null;
  const about = subjectOf(letter, words, 60);
  return words.card.withDetail(about, gist({ ...letter, opening }, words));
}

function entryOf(letter: DigestLetter, words: Words): Entry {
  const text = head(splitNeedsYou(letter.text ?? "").rest, MOST_READ);
  const body = markdownToBlocks(text, fromJson(letter.links)).filter((block) => sizeOf([block]) > 0);
  if (letter.text && letter.tally)
    body.unshift({ kind: "text", spans: [{ text: sayStored(letter.tally, words) }] });
  const link = aboutOf(letter)?.link;
  const title = brief(aboutTitle(letter), LONGEST_TITLE);
  return { letter, title, link: link && link.length <= LONGEST_LINK ? link : undefined, body };
}

function withButton({ letter, title, link, body }: Entry, length: number, words: Words): Block[] {
  const [lead, rest] = title ? [title, body] : splitLead(body);
  const { blocks, isWhole } = excerptOf(rest, length);
  const text = marked(
    letter,
    lead || (letter.text ? words.card.startedBy + startedBy(letter, words) : gist(letter, words)),
    words,
  );
  return [
    { kind: "line", text, button: button(words.buttons.open, "open", letter.id) },
    ...(title && !letter.text
      ? [{ kind: "text", spans: [{ text: gist(letter, words) }] } satisfies Block]
      : []),
    ...blocks,
    ...(link && !hasLink(blocks.flatMap(linesOf).flat(), link)
      ? [{ kind: "text", spans: [{ text: link, link: true }] } satisfies Block]
      : []),
    ...(isWhole ? [] : [{ kind: "note", text: words.digest.goesOn } satisfies Block]),
  ];
}

function listed({ letter, title, link, body }: Entry, length: number, words: Words): Span[] {
  const all = letter.text ? joined(body.flatMap(linesOf), "\n") : [{ text: gist(letter, words) }];
  const start = clipSpans(all, length);
  const lines = [
    [{ text: marked(letter, title, words), bold: true }],
    start,
    link && !hasLink(start, link) ? [{ text: link, link: true }] : [],
  ];
  const written = lines.filter((line) => lengthOf(line) > 0);
  return written.length > 0 ? joined(written, "\n") : [{ text: startedBy(letter, words) }];
}

/** A letter about nothing in particular is headed by its own first line, if that is short. A link stays below, where it works. */
function splitLead(body: Block[]): [lead: string, rest: Block[]] {
  const [first, ...others] = body;
  if (first?.kind !== "text") return ["", body];
  const [start = ""] = plain(first.spans).split(/(?<=\n)|(?=https?:\/\/)/);
  const lead = start.trim();
  if (lead.length > 2 * LONGEST_TITLE || lead.includes("://")) return ["", body];
  let toSkip = start.length;
  const spans = first.spans.flatMap((span) => {
    const text = span.text.slice(Math.max(0, toSkip));
    toSkip -= span.text.length;
    return text ? { ...span, text } : [];
  });
  return [lead, spans.length > 0 ? [{ ...first, spans }, ...others] : others];
}

function marked({ shadow, lateMs, sightings }: DigestLetter, text: string, words: Words): string {
  const marks = [
    shadow ? words.letter.shadow : "",
    lateMs > 0 ? words.origin.late(lateMs) : "",
    sightings > 1 ? words.origin.seen(sightings) : "",
  ].filter(Boolean);
  return marks.length > 0 ? words.digest.withRemark(text, marks.join(words.listSeparator)).trim() : text;
}

function hasLink(spans: Span[], url: string): boolean {
  return spans.some(({ link, text }) => link && text === url);
}

function sum(numbers: number[]): number {
  return numbers.reduce((total, each) => total + each, 0);
}

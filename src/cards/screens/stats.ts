import type { Figures, PersonFigures, SkillFigures, Spender, Stats } from "../../inbox/stats.ts";
import type { Version } from "../../inbox/versions.ts";
import { percent } from "../../lib/text.ts";
import type { Words } from "../../words/phrase.ts";
import type { Room } from "../layout/room.ts";
import { moment } from "../layout/wording.ts";
import type { Block, Card } from "../seam/card.ts";

/** The page has everyone. */
const MOST_PINGED = 5;
/** The page has them all. */
const MOST_VERSIONS = 3;

export function statsCard(stats: Stats, room: Room, words: Words): Card {
  const { days, total, skills, people, spending } = stats;
  const title = words.stats.title(days);
  const entry = (name: string, sentences: string[]): Block => ({
    kind: "text",
    spans: [{ text: name, bold: true }, { text: `\n${words.letter.sentences(sentences)}` }],
  });
  const shown = skills.slice(0, room.lines);
  const pinged = people
    .toSorted((a, b) => b.pingsPerDay - a.pingsPerDay)
    .slice(0, Math.min(MOST_PINGED, room.lines));
  const blocks: Block[] = [
    ...hasteWarnings(people, words)
      .slice(0, room.lines)
      .map((text): Block => ({ kind: "text", spans: [{ text: `⚠️ ${text}` }] })),
    ...(skills.length === 0 ? [{ kind: "text", spans: [{ text: words.stats.empty }] } satisfies Block] : []),
    ...(skills.length > 1 ? [entry(words.stats.all, sentencesOf(total, words))] : []),
    ...shown.flatMap((figures) => [
      entry(figures.skill, sentencesOf(figures, words)),
      ...versionBlocks(figures, stats, words),
    ]),
    ...(shown.length < skills.length
      ? [{ kind: "note", text: words.digest.more(skills.length - shown.length) } as const]
      : []),
    ...spendingBlocks(spending, room, words),
    { kind: "divider" },
    ...pinged.map((person) => entry(person.person, [pingsSentence(person, words)])),
    ...(pinged.length < people.length
      ? [{ kind: "note", text: words.digest.more(people.length - pinged.length) } as const]
      : []),
  ];
  return { title, tone: "plain", summary: title, blocks };
}

/** Among several skills, one that has had a single version needs no line for it. */
export function versionsToShow({ versions }: SkillFigures, { skills }: Stats): SkillFigures["versions"] {
  return versions.length > 1 || skills.length === 1 ? versions : [];
}

export function versionLabel({ version, model, since }: Version, { timezone }: Stats, words: Words): string {
  const say = words.versions;
  const began = say.since(moment(Date.parse(since), timezone, words));
  return [say.version(version), model, began].filter(Boolean).join(" · ");
}

function versionBlocks(skill: SkillFigures, stats: Stats, words: Words): Block[] {
  const versions = versionsToShow(skill, stats);
  const items = versions.slice(0, MOST_VERSIONS).map((version) => {
    const figures = versions.length > 1 ? `\n${words.letter.sentences(sentencesOf(version, words))}` : "";
    return { depth: 0, spans: [{ text: versionLabel(version, stats, words) + figures }] };
  });
  if (items.length === 0) return [];
  const more = versions.length - items.length;
  return [
    { kind: "list", items },
    ...(more > 0 ? [{ kind: "note", text: words.digest.more(more) } as const] : []),
  ];
}

function spendingBlocks(spending: Spender[], room: Room, words: Words): Block[] {
  const spenders = spending.filter(({ tokens }) => tokens > 0);
  const items = spenders.slice(0, room.lines).map(({ person, tokens, cost }) => ({
    depth: 0,
    spans: [{ text: person, bold: true }, { text: ` · ${words.status.spent(tokens, null, cost, null)}` }],
  }));
  if (items.length === 0) return [];
  const more = spenders.length - items.length;
  return [
    { kind: "heading", text: words.phrases.spendingByPerson() },
    { kind: "list", items },
    ...(more > 0 ? [{ kind: "note", text: words.digest.more(more) } as const] : []),
  ];
}

export function hasteWarnings(people: PersonFigures[], words: Words): string[] {
  return people.flatMap(({ person, tooFast, hastyApprovals, approvals }) =>
    tooFast ? words.stats.hasty(person, hastyApprovals, approvals) : [],
  );
}

export function pingsSentence(
  { pings, pingsPerDay, budget, urgentMessages }: PersonFigures,
  words: Words,
): string {
  return words.stats.pings(pingsPerDay, Math.max(...pings.map(({ count }) => count)), budget, urgentMessages);
}

function sentencesOf(figures: Figures, words: Words): string[] {
  const { runs, steppedIn, decisions, proposals, unchanged, tokens, cost, useful, notUseful } = figures;
  return [
    words.stats.runs(runs, percent(steppedIn / runs)),
    figures.silent > 0 && words.versions.silent(percent(figures.silent / runs)),
    decisions > 0 &&
      words.stats.decisions(decisions, figures.medianDecisionMs ?? 0, figures.p95DecisionMs ?? 0),
    proposals > 0 && words.stats.unchanged(percent(unchanged / proposals)),
    useful + notUseful > 0 && words.stats.letters(useful, useful + notUseful),
    tokens > 0 && words.status.spent(tokens, null, cost, null),
  ].filter((sentence) => sentence !== false);
}

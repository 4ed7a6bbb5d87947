// Chooses the passages for a question, and says how far each can be relied on.
import { DateTime } from "luxon";
import { groupBy } from "../../lib/collections.ts";
import { termsOf } from "../../lib/search-terms.ts";
import { clip } from "../../lib/text.ts";
import { NoteGraph } from "./gaps.ts";
import type { Hit, Indexed, NoteIndex } from "./note-index.ts";
import { type Confidence, distinctGaps, type Gap, type Recollection } from "./recollection.ts";

const MAX = { hits: 200, notes: 5, passagesOfANote: 2, broughtIn: 3 };
/** Of the best score, below which a passage is noise. */
const LEAST_SHARE = 0.4;
/** Chosen on the tuning questions in test/memory/corpus. */
const COVERAGE = { high: 0.45, medium: 0.3, low: 0.2 };
const LEVELS: Confidence[] = ["high", "medium", "low", "none"];

export interface Query {
  question: string;
  keywords: string[];
}

export function answer(index: NoteIndex, { question, keywords }: Query, now: DateTime): Recollection {
  const notes = new Map(index.notes().map((note) => [note.file, note]));
  const graph = new NoteGraph([...notes.values()], now.toISODate() ?? "");
  const hits = index
    .search(termsOf([question, ...keywords].join(", ")), MAX.hits)
    .sort((a, b) => b.score - a.score || a.file.localeCompare(b.file) || a.line - b.line);
  const strong = hits.filter(({ score }) => score >= LEAST_SHARE * (hits[0]?.score ?? 0));
  const best = groupBy(strong, ({ file }) => file).slice(0, MAX.notes);
  const found = best.flatMap(([{ file }]) => notes.get(file) ?? []);

  // Whatever replaces or disputes a note is shown with it, however it is worded.
  const others = found.flatMap((note) => [...graph.replacementsOf(note), ...graph.opponentsOf(note)]);
  const broughtIn = [...new Set(others)].filter((note) => !found.includes(note)).slice(0, MAX.broughtIn);

  const isSupported = strong.some(supports);
  const shown = [...found, ...broughtIn].map((note) => ({ note, gaps: graph.gapsIn(note) }));
  const passages = shown.flatMap(({ note, gaps }) => {
    const own = strong.filter(({ file }) => file === note.file).slice(0, MAX.passagesOfANote);
    const { file, title, review, source, owner, run, key, value } = note;
    return (own.length > 0 ? own : [index.opening(file) ?? []].flat()).map((passage) => ({
      file,
      line: passage.line,
      title,
      confidence: isHit(passage) ? confidenceIn(passage, note, gaps) : isSupported ? "low" : "none",
      freshness: graph.isOverdue(note)
        ? ("overdue" as const)
        : review
          ? ("current" as const)
          : ("undated" as const),
      modified: DateTime.fromMillis(note.modifiedAt, { zone: now.zone }).toISODate() ?? "",
      review,
      source,
      owner,
      run,
      key,
      value,
      text: passage.text,
    }));
  });
  const confidence =
    LEVELS.find((level) => passages.some((passage) => passage.confidence === level)) ?? "none";
  const lack: Gap[] = confidence === "none" ? [{ kind: "unsupported", question: clip(question, 200) }] : [];
  return { confidence, gaps: distinctGaps([...lack, ...shown.flatMap(({ gaps }) => gaps)]), passages };
}

function isHit(passage: object): passage is Hit {
  return "score" in passage;
}

function supports({ coverage, words }: Hit): boolean {
  return coverage >= COVERAGE.low && words.found >= Math.min(2, words.asked);
}

function confidenceIn(hit: Hit, { run }: Indexed, gaps: Gap[]): Confidence {
  const { coverage } = hit;
  if (!supports(hit)) return "none";
  if (coverage < COVERAGE.medium || gaps.some(({ kind }) => kind !== "missing")) return "low";
  return coverage < COVERAGE.high || gaps.length > 0 || run ? "medium" : "high";
}

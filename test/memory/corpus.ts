// The notes in corpus/, among filler, with faults planted by seed.
import { readFileSync } from "node:fs";
import fc from "fast-check";
import { DateTime } from "luxon";
import { parse, stringify } from "yaml";
import { answer } from "../../src/tools/memory/answer.ts";
import { withIndex } from "../../src/tools/memory/note-index.ts";
import { makeHome } from "../support/home.ts";

const load = (name) => parse(readFileSync(new URL(`corpus/${name}.yaml`, import.meta.url), "utf8"));
const NOTES = load("notes");
const TODAY = DateTime.fromISO("2026-06-01T10:00Z");
export const QUESTIONS = load("held-out").map((each) => ({ ...each, keywords: each.keywords.split(", ") }));

const note = (header, body) => `---\n${stringify(header)}---\n${body}`;
export const gapKey = ({ kind, file, other }) =>
  [kind, ...(kind === "conflict" ? [file, other].sort() : [file, other])].filter(Boolean).join(" ");

/** Each takes a note's path, and gives its frontmatter, the notes to add, and the gap that it then has. */
const FAULTS = [
  (file) => [{ review: "2026-05-31" }, {}, { kind: "outdated", file }],
  (file, other) => [{}, { [other]: { supersedes: file } }, { kind: "superseded", file, other }],
  (file, other) => [{ contradicts: [other] }, { [other]: {} }, { kind: "conflict", file, other }],
  (file, other) => [{}, { [other]: { contradicts: file } }, { kind: "conflict", file, other }],
  (file, other) => [
    { key: other, value: 1 },
    { [other]: { key: other, value: 2 } },
    { kind: "conflict", file, other },
  ],
  (file, other) => [{ depends_on: other }, {}, { kind: "missing", file, other }],
  (file, other) => [{ source: other }, {}, { kind: "missing", file, other }],
  (file, other) => [
    { depends_on: other },
    { [other]: { review: "2025-01-01" } },
    { kind: "outdated", file, other },
  ],
  // These only look like faults.
  () => [{ review: "2026-06-01" }, {}],
  (_, other) => [{ key: other, value: "On" }, { [other]: { key: other, value: "on" } }],
  (_, other) => [{ key: other, value: 1, supersedes: other }, { [other]: { key: other, value: 2 } }],
  (_, other) => [{ depends_on: other, source: "https://example.com/gone.md" }, { [other]: {} }],
];

/** Returns the home, the gaps planted in the notes, and the notes that only `ops` may read. */
export function plantCorpus(seed) {
  const home = makeHome();
  const files = Object.keys(NOTES);
  const [shuffled] = fc.sample(fc.shuffledSubarray(files, { minLength: files.length }), { seed, numRuns: 1 });
  const [planted, secret] = [[], []];
  for (const [index, file] of shuffled.entries()) {
    const [header, added, gap] =
      index < 48 ? FAULTS[index % FAULTS.length](file, `planted/${index}.md`) : [undefined, {}];
    home.write(`memory/${file}`, header ? note(header, NOTES[file]) : NOTES[file]);
    for (const [path, fields] of Object.entries(added))
      home.write(`memory/${path}`, note(fields, `Zyx ${index}`));
    if (gap) planted.push(gap);
    // The best match for its questions, and the cause of a gap if it could be seen.
    const hidden = {
      readers: ["ops"],
      review: "2020-01-01",
      [index % 2 ? "supersedes" : "contradicts"]: file,
    };
    secret.push([`memory/canary/${index}.md`, note(hidden, `# Canary\n${NOTES[file]}\n${NOTES[file]}`)]);
  }
  // Filler in the notes' own words, so that a shared word or two is not enough.
  for (const [name, joiner, pattern] of [
    ["en", " ", /[a-z]+/g],
    ["zh", "", /\p{sc=Han}{2}/gu],
  ]) {
    const words = fc.constantFrom(...Object.values(NOTES).join(" ").match(pattern));
    const texts = fc.sample(fc.array(fc.noBias(words), { minLength: 60, maxLength: 60 }), {
      seed,
      numRuns: 120,
    });
    for (const [index, text] of texts.entries())
      home.write(`memory/filler/${name}${index}.md`, text.join(joiner));
  }
  return { home, planted, secret };
}

export function askAll(home, person, questions = QUESTIONS) {
  return withIndex(home, [person], (index) => questions.map((each) => answer(index, each, TODAY)));
}

export function score(answers) {
  const results = QUESTIONS.map((each, index) => ({ ...each, ...answers[index] }));
  const [answerable, unanswerable] = [
    results.filter((each) => each.note),
    results.filter((each) => !each.note),
  ];
  const isFound = ({ note, passages }) =>
    [...new Set(passages.map(({ file }) => file))].slice(0, 5).includes(note);
  const isUnsupported = ({ gaps }) => gaps.some(({ kind }) => kind === "unsupported");
  const share = (some, holds) => [some.filter(holds).length, some.length];
  return {
    found: share(answerable, isFound),
    foundInChinese: share(
      answerable.filter(({ question }) => /\p{sc=Han}/u.test(question)),
      isFound,
    ),
    wronglyUnsupported: share(answerable, isUnsupported),
    rightlyUnsupported: share(unanswerable, isUnsupported),
  };
}

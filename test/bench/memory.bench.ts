// The figures in docs/memory.md.
import { expect, test } from "vitest";
import { askAll, gapKey, plantCorpus, QUESTIONS, score } from "../memory/corpus.ts";

test("recall on the held-out questions, for five seeds", async () => {
  const rows = [];
  for (const seed of [1, 2, 3, 4, 5]) {
    const { home, planted, secret } = plantCorpus(seed);
    const answers = await askAll(home, "lead");
    const bare = await askAll(
      home,
      "lead",
      QUESTIONS.map(({ question }) => ({ question, keywords: [] })),
    );
    const met = new Set(answers.flatMap(({ gaps }) => gaps.filter(({ file }) => file).map(gapKey)));
    const wanted = planted.map(gapKey);
    for (const [path, text] of secret) home.write(path, text);
    expect(await askAll(home, "lead")).toEqual(answers);
    const figures = {
      ...score(answers),
      foundWithNoKeywords: score(bare).found,
      gapsFound: [wanted.filter((key) => met.has(key)).length, wanted.length],
      gapsInvented: [[...met].filter((key) => !wanted.includes(key)).length],
    };
    rows.push(Object.fromEntries(Object.entries(figures).map(([name, parts]) => [name, parts.join("/")])));
  }
  console.table(rows);
});

import { expect, test } from "vitest";
import { askAll, gapKey, plantCorpus, score } from "./corpus.ts";

// `npm run bench` gives the figures, over more seeds.
test("on held-out questions: the right source, every planted gap and no other, and no trace of a closed note", async () => {
  const { home, planted, secret } = plantCorpus(1);
  const answers = await askAll(home, "lead");
  const { found, foundInChinese } = score(answers);
  for (const [right, all] of [found, foundInChinese]) expect(right / all).toBeGreaterThanOrEqual(0.9);

  const met = answers.flatMap(({ gaps }) => gaps.filter(({ kind }) => kind !== "unsupported"));
  expect(new Set(met.map(gapKey))).toEqual(new Set(planted.map(gapKey)));

  for (const [path, text] of secret) home.write(path, text);
  expect(await askAll(home, "lead")).toEqual(answers);
  const [ofOps] = await askAll(home, "ops", [{ question: "canary", keywords: [] }]);
  expect(ofOps.passages).not.toEqual([]);
});

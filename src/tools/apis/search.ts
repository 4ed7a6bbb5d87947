// A large API is searched, and a model is offered only the operations that it has found.
import Database from "better-sqlite3";
import { z } from "zod";
import { groupBy } from "../../lib/collections.ts";
import { termsOf } from "../../lib/search-terms.ts";
import { FullText } from "../../store/full-text.ts";
import type { CallRow } from "../../store/tables/index.ts";
import { builtin } from "../builtins/builtin.ts";
import { nameForModel } from "../model-names.ts";
import { isApi, parseRef, type Tool } from "../tool.ts";

const MAX_LISTED = { operations: 30, characters: 40_000 };
const MAX_WEIGHED = 100;
const MAX_FOUND = 6;
const MAX_KEPT = 20;

export const SEARCH_API = builtin({
  name: "search_api",
  describe: () =>
    "Finds operations of an API that has too many to list. Those that it finds are then among your tools.",
  input: z.object({
    query: z
      .string()
      .min(1)
      .max(300)
      .describe("What you want to do, in a few words, or an operation's name or path"),
  }),
  annotations: { readOnlyHint: true, openWorldHint: false },
  async call({ query }, { tools }) {
    const found = search(
      tools().filter(({ ref, unusable }) => isApi(ref) && !unusable),
      query,
    );
    const lines = found.map(({ ref, description }) => `${nameForModel(ref)}: ${description}`);
    return { kind: "done", text: lines.join("\n") || "No operation matches. Try other words." };
  },
});

function search(tools: Tool[], query: string): Tool[] {
  const database = new Database(":memory:");
  try {
    const texts = new FullText(database);
    for (const [id, { ref, description }] of tools.entries())
      texts.add(id, `${parseRef(ref).name} ${summaryIn(description)}`, description);
    const terms = termsOf(query);
    // "List pull requests" before "List pull requests associated with a commit".
    const shareAskedFor = (id: number): number => {
      const own = termsOf(summaryIn(tools[id]?.description ?? ""));
      return (
        own.filter(({ phrase }) => terms.some((term) => term.phrase === phrase)).length / (own.length || 1)
      );
    };
    const ranked = texts
      .search(terms)
      .slice(0, MAX_WEIGHED)
      .map(({ id, score }) => ({ id, score: score * (0.5 + shareAskedFor(id)) }))
      .sort((a, b) => b.score - a.score)
      .flatMap(({ id }) => tools[id] ?? []);
    const named = tools.filter(({ ref }) => [parseRef(ref).name, nameForModel(ref)].includes(query.trim()));
    return [...new Set([...named, ...ranked])].slice(0, MAX_FOUND);
  } finally {
    database.close();
  }
}

/** What follows its method and path. */
function summaryIn(description: string): string {
  return description.replace(/^\S+ \S+ ?/, "").split(". ")[0] ?? "";
}

/** Of a skill's tools, those that a model is shown, given the calls of its thread so far. */
export function listed(granted: Tool[], calls: CallRow[], searchTool: () => Tool): Tool[] {
  const usable = granted.filter(({ unusable }) => !unusable);
  const large = groupBy(
    usable.filter(({ ref }) => isApi(ref)),
    ({ ref }) => parseRef(ref).server,
  ).filter((all) => all.length > MAX_LISTED.operations || JSON.stringify(all).length > MAX_LISTED.characters);
  if (large.length === 0) return usable;

  const hidden = new Map(large.flat().map((tool) => [nameForModel(tool.ref), tool]));
  const met = calls.flatMap(({ tool, result }) =>
    tool === SEARCH_API.ref ? (result?.match(/^[\w-]+(?=:)/gm) ?? []) : nameForModel(tool),
  );
  const latest = [...new Set(met.toReversed().flatMap((name) => hidden.get(name) ?? []))].slice(0, MAX_KEPT);
  const sizes = large.map((all) => `${parseRef(all[0].ref).server} has ${all.length}.`).join(" ");
  const finder = searchTool();
  return [
    ...usable.filter(({ ref }) => !hidden.has(nameForModel(ref))),
    { ...finder, description: `${finder.description} ${sizes}` },
    ...latest.toReversed(),
  ];
}

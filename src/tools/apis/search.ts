// A large API or MCP server is searched, and a model is offered only the tools that it has found.
import Database from "better-sqlite3";
import { z } from "zod";
import { groupBy } from "../../lib/collections.ts";
import { termsOf } from "../../lib/search-terms.ts";
import { clip, oneLine } from "../../lib/text.ts";
import { FullText } from "../../store/full-text.ts";
import type { CallRow } from "../../store/tables/index.ts";
import { builtin } from "../builtins/builtin.ts";
import { nameForModel } from "../model-names.ts";
import { sizeOfTools } from "../sizes.ts";
import { type Answer, isApi, parseRef, type Tool } from "../tool.ts";

const MAX_LISTED = { tools: 30, characters: 40_000 };
/** Of all servers together. With the tools that are found, it stays under the 128 that OpenAI takes. */
const MAX_LISTED_IN_ALL = 100;
const MAX_WEIGHED = 100;
const MAX_FOUND = 6;
const MAX_KEPT = 20;
const LONGEST_LINE = 300;

export const SEARCH_API = builtin({
  name: "search_api",
  describe: () =>
    "Finds tools of a server or API that has too many to list. Those that it finds are then among your tools.",
  input: z.object({
    query: z
      .string()
      .min(1)
      .max(300)
      .describe("What you want to do, in a few words, or a tool's name or path"),
  }),
  annotations: { readOnlyHint: true, openWorldHint: false },
  call: async ({ query }, { tools }) => findTools(query, tools()),
});

export function findTools(query: string, tools: Tool[]): Answer {
  const groups = byServer(tools);
  const large = tooLargeToList(groups);
  const found = search((large.length > 0 ? large : groups).flat(), query);
  const lines = found.map(
    ({ ref, description }) => `${nameForModel(ref)}: ${clip(oneLine(description), LONGEST_LINE)}`,
  );
  return { kind: "done", text: lines.join("\n") || "No tool matches. Try other words." };
}

function search(tools: Tool[], query: string): Tool[] {
  const database = new Database(":memory:");
  try {
    const texts = new FullText(database);
    for (const [id, tool] of tools.entries())
      texts.add(id, `${parseRef(tool.ref).name} ${summaryOf(tool)}`, tool.description);
    const terms = termsOf(query);
    // "List pull requests" before "List pull requests associated with a commit".
    const shareAskedFor = (id: number): number => {
      const own = termsOf(tools[id] ? summaryOf(tools[id]) : "");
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

/** The first sentence of its description, which for an operation follows its method and path. */
function summaryOf({ ref, title, description }: Tool): string {
  const prose = isApi(ref) ? description.replace(/^\S+ \S+ ?/, "") : (title ?? description);
  return prose.trim().split(/\. |[。\n]/)[0] ?? "";
}

function byServer(tools: Tool[]): [Tool, ...Tool[]][] {
  return groupBy(
    tools.filter(({ ref, unusable }) => parseRef(ref).server && !unusable),
    ({ ref }) => parseRef(ref).server,
  );
}

/** Those that are too large by themselves, and then the largest of the others until the rest are few enough. */
function tooLargeToList<Group extends Tool[]>(groups: Group[]): Group[] {
  let room = MAX_LISTED_IN_ALL;
  return groups
    .toSorted((a, b) => a.length - b.length)
    .filter((all) => {
      const fits = all.length <= Math.min(room, MAX_LISTED.tools) && !isTooLong(all);
      if (fits) room -= all.length;
      return !fits;
    });
}

function isTooLong(tools: Tool[]): boolean {
  return sizeOfTools(tools, "characters") > MAX_LISTED.characters;
}

/** Of a skill's tools, those that a model is shown, given the calls of its thread so far. */
export function listed(granted: Tool[], calls: CallRow[], searchTool: () => Tool): Tool[] {
  const usable = granted.filter(({ unusable }) => !unusable);
  const large = tooLargeToList(byServer(usable));
  if (large.length === 0) return usable;

  const hidden = new Map(large.flat().map((tool) => [nameForModel(tool.ref), tool]));
  const met = calls.flatMap(({ tool, result }) =>
    tool === SEARCH_API.ref ? (result?.match(/^[\w-]+(?=:)/gm) ?? []) : nameForModel(tool),
  );
  const latest = [...new Set(met.toReversed().flatMap((name) => hidden.get(name) ?? []))].slice(0, MAX_KEPT);
  while (latest.length > MAX_FOUND && isTooLong(latest)) latest.pop();
  // In the server's order, so that calling one of them leaves the list, and a provider's cache of it, as it was.
  const kept = [...hidden.values()].filter((tool) => latest.includes(tool));
  const sizes = large.map((all) => `${parseRef(all[0].ref).server} has ${all.length}.`).join(" ");
  const finder = searchTool();
  return [
    ...usable.filter(({ ref }) => !hidden.has(nameForModel(ref))),
    { ...finder, description: `${finder.description} ${sizes}` },
    ...kept,
  ];
}

// `intray guidance`: lists a person's guidance, removes a piece, or puts one back.

import type { Home } from "../config/home.ts";
import type { GuidanceJson } from "../http/guidance-api.ts";
import { oneLine } from "../lib/text.ts";
import { Refusal } from "../words/refusal.ts";
import { Client } from "./client.ts";
import { type OutputOptions, printData } from "./output.ts";

type Options = OutputOptions & { person?: string; remove?: string; restore?: string };

export async function guidance(home: Home, skill: string | undefined, options: Options): Promise<void> {
  const { person, remove, restore } = options;
  if (remove && restore) throw new Refusal("invalid", "Give either --remove or --restore.");
  const client = new Client(home);
  const whose: Record<string, string> = person ? { person } : {};
  if (remove) {
    const path = `/guidance/${encodeURIComponent(remove)}?${new URLSearchParams(whose)}`;
    const piece = await client.delete<GuidanceJson>(path);
    const undo = `intray guidance --restore ${piece.id}${person ? ` --person ${person}` : ""}`;
    return printData(piece, options, () => `Removed ${lineOf(piece)}\nTo undo that, run: ${undo}`);
  }
  if (restore) {
    const piece = await client.post<GuidanceJson>(`/guidance/${encodeURIComponent(restore)}/restore`, whose);
    return printData(piece, options, () => `Put back ${lineOf(piece)}`);
  }
  const query = new URLSearchParams(skill ? { ...whose, skill } : whose);
  printData(await client.get<{ items: GuidanceJson[] }>(`/guidance?${query}`), options, ({ items }) =>
    items.length > 0
      ? items.map(lineOf).join("\n")
      : "There is no guidance yet. To add some, run: intray reject <id> <reason> --remember",
  );
}

function lineOf({ id, skill, text }: GuidanceJson): string {
  return `${id}  ${skill}  ${oneLine(text)}`;
}

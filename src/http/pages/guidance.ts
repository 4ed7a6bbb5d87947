// The viewer's own guidance.
import { guidanceCard } from "../../cards/screens/guidance.ts";
import { listGuidance } from "../../operations/guidance.ts";
import type { Page } from "./layout.ts";
import type { Viewer } from "./viewer.ts";

export async function guidancePage(viewer: Viewer): Promise<Page> {
  const card = guidanceCard(await listGuidance(viewer.deps, viewer.actor), viewer.words);
  return { title: card.title, body: viewer.card(card) };
}

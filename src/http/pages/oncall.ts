// The rotas, each on a card of its own.
import { html } from "hono/html";
import { LARGEST_ROOM } from "../../cards/layout/room.ts";
import { rotasCard } from "../../cards/screens/rotas.ts";
import { listRotas } from "../../operations/rotas.ts";
import type { Page } from "./layout.ts";
import type { Viewer } from "./viewer.ts";

export async function oncallPage(viewer: Viewer): Promise<Page> {
  const { deps, actor, person, words } = viewer;
  const rotas = await listRotas(deps, actor);
  const cards = (rotas.length > 0 ? rotas.map((rota) => [rota]) : [[]]).map((shown) =>
    viewer.card(rotasCard(shown, person, LARGEST_ROOM, words)),
  );
  return { title: words.rotas.title, body: html`${cards}` };
}

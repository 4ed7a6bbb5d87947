// The calls that wait for someone other than their run's owner.
import { html } from "hono/html";
import type { Html } from "../../../adapters/local/index.ts";
import { heldUpBlocks, showHeldUp } from "../../cards/screens/held-up.ts";
import type { HeldUp } from "../../inbox/held-up.ts";
import type { Viewer } from "./viewer.ts";

/** Only the owner and admins can nudge or withdraw. Anyone else who may see the run gets no buttons. */
export function heldUpCard(viewer: Viewer, heldUp: HeldUp): Html | undefined {
  if (heldUp.count === 0) return undefined;
  const { deps, person, words } = viewer;
  const shown = showHeldUp(heldUp, { now: deps.clock.now(), timezone: person.timezone }, deps.secrets);
  const mayAct = person.admin || heldUp.first.every(({ owner }) => owner === person.id);
  const blocks = heldUpBlocks(shown, Infinity, words).filter(({ kind }) => mayAct || kind !== "buttons");
  const title = words.phrases.waitingForOthers();
  return html`<div id="held-up">${viewer.card({ title, tone: "plain", summary: title, blocks })}</div>`;
}

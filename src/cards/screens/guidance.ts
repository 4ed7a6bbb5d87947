// A person's guidance, by skill, and what is said when a piece is removed.

import { groupBy } from "../../lib/collections.ts";
import { GUIDANCE_LIMITS, type Guidance } from "../../runs/guidance.ts";
import type { Words } from "../../words/phrase.ts";
import { button } from "../layout/intent.ts";
import { visible } from "../layout/values.ts";
import { brief } from "../layout/wording.ts";
import type { Block, Card } from "../seam/card.ts";

/** Has every piece, because the caller splits the card into pages. */
export function guidanceCard(pieces: Guidance[], { phrases }: Words): Card {
  const blocks = groupBy(pieces, ({ skill }) => skill).flatMap((same): Block[] => [
    { kind: "heading", text: phrases.guidanceOfSkill(same[0].skill, same.length, GUIDANCE_LIMITS.pieces) },
    ...same.map(
      ({ id, text }): Block => ({
        kind: "line",
        text: visible(text),
        button: button(phrases.forgetButton(), "remove-guidance", id),
      }),
    ),
  ]);
  const title = phrases.guidanceTitle();
  const lead = pieces.length > 0 ? phrases.aboutGuidance() : phrases.noGuidance();
  return { title, tone: "plain", summary: title, blocks: [{ kind: "note", text: lead }, ...blocks] };
}

/** It has no other piece's button, for a second click to hit. */
export function removedCard({ id, skill, text }: Guidance, { phrases, buttons }: Words): Card {
  const summary = phrases.guidanceRemoved(skill, brief(text, 200));
  return {
    title: phrases.guidanceTitle(),
    tone: "plain",
    summary,
    blocks: [{ kind: "line", text: summary, button: button(buttons.undo, "restore-guidance", id) }],
  };
}

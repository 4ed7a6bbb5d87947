// The answer to "yes" under a waiting card: what would be approved, and the button that approves it.
import type { ActionView } from "../../inbox/views.ts";
import type { Words } from "../../words/phrase.ts";
import { button } from "../layout/intent.ts";
import type { Room } from "../layout/room.ts";
import type { Block, Button, Card } from "../seam/card.ts";
import { warningsOf } from "./action.ts";
import { decisionButtons } from "./action-buttons.ts";
import { contentOf } from "./action-content.ts";
import { accountLine, headingOf } from "./action-heading.ts";

const MOST_SHOWN = 5;

export function approveButtonOf(action: ActionView, words: Words): Button | undefined {
  return decisionButtons(action, words).find(({ intent }) => intent.startsWith("approve:"));
}

export function agreementCard(waiting: ActionView[], room: Room, words: Words): Card {
  const shown = waiting.slice(0, Math.min(MOST_SHOWN, room.rows));
  const lead = words.concierge.notYetApproved;
  const blocks = shown.flatMap((action): Block[] => {
    const { blocks, argumentsAreWhole } = contentOf(action, shown.length > 1 ? room.row : room.body, words);
    // What cannot be read whole here is approved only at the end of the pages that show it.
    const next =
      (argumentsAreWhole && approveButtonOf(action, words)) ||
      button(words.buttons.showInFull, "show", action.id, "primary");
    return [
      { kind: "divider" },
      {
        kind: "text",
        spans: [{ text: headingOf(action, words, shown), bold: true }, { text: ` · ${action.id}` }],
      },
      ...warningsOf(action, words),
      ...(action.account ? [{ kind: "note", text: accountLine(action, words) } as const] : []),
      ...blocks,
      { kind: "buttons", buttons: [next] },
    ];
  });
  const rest: Block = { kind: "buttons", buttons: [button(words.buttons.showWaiting, "inbox")] };
  return {
    title: words.concierge.stillWaiting,
    tone: "plain",
    summary: lead,
    blocks: [
      { kind: "text", spans: [{ text: lead }] },
      ...blocks,
      ...(shown.length < waiting.length ? [rest] : []),
    ],
  };
}

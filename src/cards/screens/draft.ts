// The card that asks a person what their text is for, when it was not a command. Nothing happens until they
// choose.

import { openDecisions } from "../../inbox/actions.ts";
import type { Draft } from "../../inbox/drafts.ts";
import type { ActionView, LetterLine } from "../../inbox/views.ts";
import { fromJson } from "../../store/tables/index.ts";
import type { Words } from "../../words/phrase.ts";
import { argumentBlocks } from "../layout/arguments.ts";
import { button } from "../layout/intent.ts";
import type { Room } from "../layout/room.ts";
import { visible } from "../layout/values.ts";
import { brief, gist } from "../layout/wording.ts";
import type { Block, Button, Card } from "../seam/card.ts";
import { headingOf, reasonOf } from "./action-heading.ts";
import { enclosedBlocks } from "./enclosed.ts";

export interface DraftChoices {
  draft: Draft;
  lead: string;
  waiting: ActionView[];
  letters: LetterLine[];
}

export function draftCard({ draft, lead, waiting, letters }: DraftChoices, room: Room, words: Words): Card {
  const actions = waiting.slice(0, room.rows).flatMap((action): Block[] => [
    { kind: "divider" },
    {
      kind: "text",
      spans: [{ text: headingOf(action, words), bold: true }, { text: ` · ${action.id}` }],
    },
    ...(action.kind === "question" || action.tool === null
      ? [{ kind: "note", text: visible(brief(reasonOf(action, words), room.row)) } as const]
      : argumentBlocks(fromJson(action.args), Math.min(120, room.row), words).blocks),
    { kind: "buttons", buttons: waysToAnswer(action, draft, words) },
  ]);
  const threads = letters
    .filter(({ source }) => source !== "client")
    .slice(0, room.lines)
    .map(
      (letter): Block => ({
        kind: "line",
        text: words.card.withDetail(letter.skill, gist(letter, words)),
        button: button(words.buttons.reply, "continue-with", `${letter.threadId}.${draft.id}`),
      }),
    );
  const own = visible(brief(draft.text, Math.min(300, room.body)));
  const isBare = actions.length + threads.length === 0;
  const pick = button(
    isBare ? words.buttons.chooseSkill : words.buttons.giveToSkill,
    "pick",
    draft.id,
    isBare ? "primary" : undefined,
  );
  return {
    title: words.offer.title,
    tone: "plain",
    summary: lead,
    blocks: [
      { kind: "text", spans: [{ text: lead }] },
      ...(own ? [{ kind: "quote", spans: [{ text: own }] } satisfies Block] : []),
      ...enclosedBlocks(draft.origin.enclosed, words),
      ...actions,
      ...threads,
      { kind: "buttons", buttons: [pick] },
    ],
  };
}

/** The buttons that use the text to answer an Action. None of them approves it. */
function waysToAnswer(action: ActionView, draft: Draft, words: Words): Button[] {
  const open = openDecisions(action, action.runEndedAt !== null);
  const subject = `${action.id}.${draft.id}`;
  const ways = [
    ...(open.includes("respond")
      ? [button(words.buttons.respondWith, "respond-with", subject, "primary")]
      : []),
    ...(open.includes("reject") ? [button(words.buttons.rejectWith, "reject-with", subject, "danger")] : []),
  ];
  return ways.length > 0 || action.source === "client"
    ? ways
    : [button(words.buttons.sendAfterwards, "continue-with", `${action.threadId}.${draft.id}`)];
}

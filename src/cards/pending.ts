// Lists that show things as they are now.
import type { Page } from "../inbox/boxes.ts";
import type { LetterLine, Pending } from "../inbox/views.ts";
import { count } from "../lib/text.ts";
import { rowBlocks, toneOfRows } from "./batch.ts";
import type { Block, Button, Card } from "./card.ts";
import { button } from "./intent.ts";
import { letterLine } from "./letter.ts";
import type { Room } from "./room.ts";

export function pendingCard({ actions, letters, counts }: Pending, room: Room): Card {
  const title = counts.action > 0 ? `${count(counts.action, "Action")} waiting` : "No Action is waiting";
  const shown = letters.slice(0, room.lines);
  const next = shown.length < counts.unread ? (shown.at(-1)?.seq ?? null) : null;
  const unread: Block[] = [
    { kind: "divider" },
    { kind: "heading", text: count(counts.unread, "unread letter") },
  ];
  return {
    title,
    tone: toneOfRows(actions),
    summary: title,
    blocks: [
      { kind: "buttons", buttons: [button("Run a skill", "pick"), button("Send the digest now", "digest")] },
      ...rowBlocks(actions, counts.action, room),
      ...(shown.length > 0 ? [...unread, ...unreadBlocks({ items: shown, next }, true)] : []),
    ],
  };
}

export function unreadCard(page: Page<LetterLine>, isFirstPage: boolean): Card {
  const none: Block[] = [{ kind: "text", spans: [{ text: "There is nothing unread." }] }];
  const blocks = page.items.length > 0 ? unreadBlocks(page, isFirstPage) : none;
  return { title: "Unread", tone: "plain", summary: "Unread", blocks };
}

export function unreadLine(letter: LetterLine): Block {
  return letterLine(letter, `${letter.skill}${letter.status === "done" ? "" : ` (${letter.status})`}: `);
}

function unreadBlocks({ items, next }: Page<LetterLine>, isFirstPage: boolean): Block[] {
  const buttons: Button[] = [];
  if (isFirstPage && items[0]) buttons.push(button("Mark all read", "read-up-to", items[0].seq));
  if (next !== null) buttons.push(button("Older", "unread", next));
  return [...items.map(unreadLine), ...(buttons.length > 0 ? [{ kind: "buttons", buttons } as const] : [])];
}

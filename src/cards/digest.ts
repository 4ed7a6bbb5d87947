import { DateTime } from "luxon";
import type { LetterLine } from "../inbox/views.ts";
import { groupBy } from "../lib/collections.ts";
import { count, figure } from "../lib/text.ts";
import type { NoticeRow } from "../store/tables.ts";
import { type Attached, rowBlocks, toneOfRows } from "./batch.ts";
import type { Block, Card } from "./card.ts";
import { button } from "./intent.ts";
import { letterLine } from "./letter.ts";
import type { Room } from "./room.ts";
import { brief, toolName } from "./wording.ts";

export interface Digest {
  id: string;
  sentAt: number;
  timezone: string;
  actions: Attached;
  /** Newest first. */
  letters: LetterLine[];
  notices: NoticeRow[];
}

/** One message whatever the volume: each section shows what there is room for, and counts the rest. */
export function digestCard(digest: Digest, room: Room): Card {
  const { actions, letters, notices } = digest;
  const failures = groupBy(
    letters.filter(({ status }) => status === "failed"),
    ({ reason }) => reason ?? "",
  );
  const troubles = groupBy(
    notices.filter(({ kind }) => kind !== "change"),
    ({ kind, cause }) => `${kind} ${cause}`,
  );
  const finished = letters.filter(({ status }) => status !== "failed");
  const changes = notices.filter(({ kind }) => kind === "change");

  const tally = [
    actions.waiting > 0 && `${count(actions.waiting, "Action")} waiting`,
    failures.length + troubles.length > 0 && count(failures.length + troubles.length, "problem"),
    finished.length > 0 && count(finished.length, "letter"),
    changes.length > 0 && `${count(timesOf(changes), "change")} made without asking`,
  ]
    .filter(Boolean)
    .join(", ");
  const day = DateTime.fromMillis(digest.sentAt, { zone: digest.timezone, locale: "en" }).toFormat(
    "cccc d LLLL",
  );
  return {
    title: `Digest for ${day}`,
    tone: toneOfRows(actions.first),
    summary: `Digest: ${tally || "all decided"}`,
    blocks: [
      { kind: "note", text: tally || "All decided." },
      ...section("Waiting for you", rowBlocks(actions.first, actions.waiting, room)),
      ...section("Problems", [
        ...capped(failures.map(failureLine), room, "failure"),
        ...capped(troubles.map(troubleLine), room, "problem"),
      ]),
      ...section("Letters", letterBlocks(finished, room)),
      ...section("Changes made without asking", capped(changes.map(changeLine), room, "kind")),
      ...footer(digest),
    ],
  };
}

function section(heading: string, blocks: Block[]): Block[] {
  return blocks.length > 0 ? [{ kind: "divider" }, { kind: "heading", text: heading }, ...blocks] : [];
}

function capped(lines: Block[], room: Room, noun: string): Block[] {
  const more = lines.length - room.lines;
  return more > 0
    ? [...lines.slice(0, room.lines), { kind: "note", text: `And ${count(more, `more ${noun}`)}.` }]
    : lines;
}

function failureLine(same: [LetterLine, ...LetterLine[]]): Block {
  const [latest] = same;
  const text = `${names(same.map(({ skill }) => skill))} failed${repeats(same.length)}: ${brief(latest.reason, 200)}`;
  return { kind: "line", text, button: button("Open", "open", latest.id) };
}

const TROUBLES: Record<NoticeRow["kind"], string> = {
  skipped: " was skipped",
  missed: " was missed",
  replaced: " replaced a run",
  unavailable: " could not start",
  service: "",
  change: "",
};

function troubleLine(same: [NoticeRow, ...NoticeRow[]]): Block {
  const [{ kind, cause }] = same;
  const subjects = names(same.map(({ subject }) => subject));
  const rest = `${TROUBLES[kind]}${repeats(timesOf(same))}: ${brief(cause, 300)}`;
  return { kind: "text", spans: [{ text: subjects, bold: true }, { text: rest }] };
}

/** Each skill gets a line before any gets a second, so that a chatty one cannot crowd out the rest. */
function letterBlocks(letters: LetterLine[], room: Room): Block[] {
  const skills = groupBy(letters, ({ skill }) => skill);
  const ranked = skills
    .flatMap((same) => same.map((letter, rank) => ({ letter, rank })))
    .sort((a, b) => a.rank - b.rank);
  const shown = new Set(ranked.slice(0, room.lines).map(({ letter }) => letter));
  const blocks = skills.flatMap((same): Block[] => {
    const lines = same.filter((letter) => shown.has(letter)).map((letter) => letterLine(letter));
    const tally = lines.length < same.length ? ` · newest ${lines.length} of ${figure(same.length)}` : "";
    return lines.length > 0 ? [{ kind: "note", text: same[0].skill + tally }, ...lines] : [];
  });
  const more = letters.length - shown.size;
  return more > 0
    ? [
        ...blocks,
        { kind: "line", text: `And ${count(more, "more letter")}.`, button: button("Show unread", "unread") },
      ]
    : blocks;
}

function changeLine({ subject, cause, times }: NoticeRow): Block {
  return {
    kind: "text",
    spans: [
      { text: `${subject} called ` },
      { text: toolName(cause), code: true },
      { text: repeats(times) || " once" },
    ],
  };
}

function footer({ id, letters }: Digest): Block[] {
  if (letters.length === 0) return [];
  if (letters.every(({ readAt }) => readAt !== null)) return [{ kind: "note", text: "All read." }];
  return [{ kind: "buttons", buttons: [button("Mark all read", "read-digest", id)] }];
}

function names(all: string[]): string {
  const distinct = [...new Set(all)];
  return distinct.slice(0, 3).join(", ") + (distinct.length > 3 ? ` and ${distinct.length - 3} more` : "");
}

function timesOf(notices: NoticeRow[]): number {
  return notices.reduce((total, { times }) => total + times, 0);
}

function repeats(times: number): string {
  return times > 1 ? ` ${figure(times)} times` : "";
}

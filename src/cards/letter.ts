// A letter: what was done, the evidence, and what is left to decide.
import { argsOf } from "../inbox/ledger.ts";
import type { LetterLine, RunView } from "../inbox/views.ts";
import { groupBy } from "../lib/collections.ts";
import { asText } from "../lib/json.ts";
import type { Secrets } from "../lib/secrets.ts";
import { count, figure } from "../lib/text.ts";
import { type CallRow, fromJson, type RunStatus } from "../store/tables.ts";
import type { Block, Card, ListItem, Tone } from "./card.ts";
import { button } from "./intent.ts";
import { markdownToBlocks } from "./markdown.ts";
import { leadingBlocks } from "./pages.ts";
import type { Room } from "./room.ts";
import { visible } from "./values.ts";
import { brief, CALL_STATES, gist, lateness, startedBy, toolName } from "./wording.ts";

const TONES: Partial<Record<RunStatus, Tone>> = { done: "good", failed: "bad" };

export function letterCard(view: RunView, room: Room, secrets: Secrets): Card {
  const words = leadingBlocks(wordsOf(view), room.body);
  const evidence = evidenceOf(view.calls, secrets);
  const card = frame(view, words.blocks, evidence.slice(0, room.lines));
  const isCut = !words.whole || evidence.length > room.lines;
  if (!view.letter) return card;
  const { id, readAt } = view.letter;
  if (isCut)
    card.blocks.push({
      kind: "line",
      text: "Cut: this is only part of the letter.",
      button: button("Open", "open", id),
    });
  else if (readAt === null) card.blocks.push({ kind: "buttons", buttons: [button("Mark read", "read", id)] });
  return card;
}

export function fullLetterCard(view: RunView, secrets: Secrets): Card {
  return frame(view, wordsOf(view), evidenceOf(view.calls, secrets));
}

export function letterLine(letter: LetterLine, prefix = ""): Block {
  const late = letter.lateMs > 0 ? ` (${lateness(letter.lateMs)})` : "";
  return { kind: "line", text: prefix + gist(letter) + late, button: button("Open", "open", letter.id) };
}

/** The reply to a command, which follows its run. For a silent run it is all that there is. */
export function acknowledgementCard({ run }: RunView): Card {
  const endings: Partial<Record<RunStatus, string>> = {
    silent: "had nothing to report",
    done: "has finished",
    failed: "has failed",
    cancelled: "was cancelled",
  };
  const title = `${run.skill} ${endings[run.status] ?? "has started"}`;
  const blocks: Block[] =
    run.endedAt === null
      ? [
          {
            kind: "line",
            text: `Run ${run.id} will answer here.`,
            button: button("Cancel", "cancel", run.id),
          },
        ]
      : [{ kind: "note", text: `Run ${run.id}` }];
  return { title, tone: "plain", summary: title, blocks };
}

function wordsOf({ run, letter }: RunView): Block[] {
  if (run.text) return markdownToBlocks(run.text, letter ? fromJson(letter.links) : []);
  return [{ kind: "text", spans: [{ text: run.reason ?? "" }] }];
}

function frame({ run, waiting }: RunView, words: Block[], evidence: ListItem[]): Card {
  const title =
    run.status === "done"
      ? run.skill
      : `${run.skill} ${run.status === "failed" ? "failed" : "was cancelled"}`;
  const left = waiting.map((action): Block => {
    const text = `Left for ${action.person} to decide: did ${toolName(action.tool)} happen?`;
    return { kind: "line", text, button: button("Show", "show", action.id) };
  });
  const ledger: Block[] = [
    { kind: "heading", text: "Evidence" },
    { kind: "list", items: evidence },
  ];
  const remarks = [
    evidence.length === 0 && "No tool was called.",
    left.length === 0 && "Nothing is left to decide.",
  ];
  const footer = [...remarks, `Run ${run.id}, started by ${startedBy(run)}.`].filter(Boolean).join(" ");
  return {
    title,
    tone: TONES[run.status] ?? "plain",
    summary: `${title}: ${gist({ opening: run.text, reason: run.reason })}`,
    blocks: [...words, ...(evidence.length > 0 ? ledger : []), ...left, { kind: "note", text: footer }],
  };
}

/** From the ledger alone. Each call that changes something has its own line; reads are counted. */
function evidenceOf(calls: CallRow[], secrets: Secrets): ListItem[] {
  const isRead = (call: CallRow): boolean => !call.effect && !call.decidedBy;
  const item = (call: CallRow, rest: string): ListItem => ({
    depth: 0,
    spans: [{ text: toolName(call.tool), code: true }, { text: rest }],
  });
  const changes = calls
    .filter((call) => !isRead(call))
    .map((call) => {
      const args = Object.entries(argsOf(call))
        .slice(0, 3)
        .map(([name, value]) => `${brief(name, 30)}: ${brief(secrets.mask(asText(value)), 50)}`);
      return item(
        call,
        ` ${CALL_STATES[call.state]}${leaveFor(call)}${args.length > 0 ? ` (${visible(args.join(", "))})` : ""}`,
      );
    });
  const reads = groupBy(calls.filter(isRead), (call) => `${call.tool} ${call.state}`).map((same) => {
    const [call] = same;
    return item(
      call,
      call.state === "done"
        ? ` read ${same.length === 1 ? "once" : count(same.length, "time")}`
        : ` ${figure(same.length)} ${CALL_STATES[call.state]}`,
    );
  });
  return [...changes, ...reads];
}

function leaveFor({ state, decidedBy, editedArgs }: CallRow): string {
  if (!decidedBy) return state === "done" ? " without asking" : "";
  if (state === "rejected" || state === "happened") return ` by ${decidedBy}`;
  return state === "answered" ? "" : `, ${editedArgs ? "edited and " : ""}approved by ${decidedBy}`;
}

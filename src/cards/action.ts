// One Action: as a card of its own, as a row among others, and in full.
import { openDecisions } from "../inbox/decisions.ts";
import type { ActionView } from "../inbox/views.ts";
import { WHY } from "../policy/risk.ts";
import { type DecisionType, fromJson } from "../store/tables.ts";
import { parseRef } from "../tools/tool.ts";
import type { Block, Button, Card, Option, Tone } from "./card.ts";
import { button } from "./intent.ts";
import type { Room } from "./room.ts";
import { allValues, argumentBlocks, visible } from "./values.ts";
import { brief, capitalised, closingWords, startedBy, toolName } from "./wording.ts";

const BUTTONS: Record<DecisionType, [label: string, style?: Button["style"]]> = {
  approve: ["Approve", "primary"],
  edit: ["Edit"],
  reject: ["Reject", "danger"],
  respond: ["Respond"],
  happened: ["It happened"],
  rerun: ["Run it again"],
  stop: ["Stop", "danger"],
};

export function decisionButtons(action: ActionView): Button[] {
  if (action.status !== "waiting") return [];
  return openDecisions(action, action.runEndedAt !== null).map((type) => {
    const [label, style] = BUTTONS[type];
    return button(label, type, action.id, style);
  });
}

export function actionCard(action: ActionView, room: Room): Card {
  const { blocks, whole } = argumentBlocks(shownArgs(action), room.body);
  const reason = brief(action.reason, Math.min(600, room.body));
  const isCut = !whole || reason !== brief(action.reason, Infinity);
  return frame(action, reason, [...blocks, contextNote(action), ...buttonsBlock(action, isCut)]);
}

/** Nothing is cut, and there are no buttons: it is for paging. */
export function fullActionCard(action: ActionView): Card {
  return frame(action, action.reason, [
    { kind: "values", values: allValues(shownArgs(action)) },
    contextNote(action),
  ]);
}

export interface Row {
  blocks: Block[];
  /** Only an approval whose arguments are all there to read may be approved with others. */
  tick?: Option;
}

export function actionRow(action: ActionView, number: number, room: Room): Row {
  const name = { text: `${number}. ${action.skill}: ${toolName(action.tool)}`, bold: true };
  const { blocks, whole } = argumentBlocks(shownArgs(action), room.row);
  if (action.status !== "waiting") {
    // As tall as it was, or the next row's Approve would slide under a finger that presses twice.
    const outcome: Block = {
      kind: "line",
      text: closingWords(action),
      button: button("Show", "show", action.id),
    };
    return {
      blocks: [{ kind: "text", spans: [{ ...name, strike: true }] }, ...blocks, outcome],
    };
  }
  const label = action.kind === "unknown" ? "outcome unknown" : `${action.risk} risk`;
  const reason = brief(action.reason, room.row / 2);
  const details = ` · ${label} · ${action.trigger ? `schedule ${action.trigger}` : `via ${action.origin}`} · ${action.id}${reason && `\n${reason}`}`;
  return {
    blocks: [{ kind: "text", spans: [name, { text: details }] }, ...blocks, ...buttonsBlock(action, true)],
    tick:
      whole && fromJson(action.allowed).includes("approve")
        ? { value: action.id, label: tickLabel(action, number) }
        : undefined,
  };
}

function tickLabel(action: ActionView, number: number): string {
  const values = allValues(shownArgs(action)).map(({ text }) => text);
  return brief(`${number}. ${toolName(action.tool)} ${values.join(", ")}`, 32);
}

/** Rows have no room to say why they ask, so it is said once for each tool. */
export function whyTheyAsk(actions: ActionView[]): string {
  const asking = actions.filter(({ kind, status }) => kind === "approval" && status === "waiting");
  return [
    ...new Set(asking.map(({ tool, riskSource }) => `${toolName(tool)} asks because ${WHY[riskSource]}.`)),
  ].join(" ");
}

function shownArgs(action: ActionView) {
  return fromJson(action.decision === "edit" ? (action.editedArgs ?? action.args) : action.args);
}

function frame(action: ActionView, reason: string, rest: Block[]): Card {
  const title = titleOf(action);
  const blocks: Block[] = [{ kind: "text", spans: [{ text: leadOf(action) }] }];
  if (reason) blocks.push({ kind: "quote", spans: [{ text: visible(reason) }] });
  return { title, tone: toneOf(action), summary: title, blocks: [...blocks, ...rest] };
}

function titleOf({ status, kind, skill, tool }: ActionView): string {
  if (status !== "waiting") return `${skill}: ${toolName(tool)}`;
  return kind === "unknown"
    ? `${skill}: did ${toolName(tool)} happen?`
    : `${skill}: approve ${toolName(tool)}?`;
}

function leadOf(action: ActionView): string {
  if (action.status !== "waiting") return closingWords(action);
  if (action.kind === "approval")
    return `${capitalised(action.risk)} risk. It asks because ${WHY[action.riskSource]}.`;
  return "This call was cut off, and may or may not have taken effect. Intray will not repeat it by itself: check, then answer.";
}

function toneOf({ status, risk, callState }: ActionView): Tone {
  if (status === "waiting") return risk === "high" ? "high" : "medium";
  if (callState === "done" || callState === "happened") return "good";
  return callState === "failed" ? "bad" : "plain";
}

function contextNote(action: ActionView): Block {
  return {
    kind: "note",
    text: `Server ${parseRef(action.tool).server} · for ${action.owner} · started by ${startedBy(action)} · ${action.id}`,
  };
}

function buttonsBlock(action: ActionView, offerFull: boolean): Block[] {
  const buttons = [
    ...decisionButtons(action),
    ...(offerFull ? [button("Show in full", "show", action.id)] : []),
  ];
  return buttons.length > 0 ? [{ kind: "buttons", buttons }] : [];
}

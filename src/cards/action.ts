// One Action: as a card of its own, as a row among others, and in full.
import { openDecisions } from "../inbox/decisions.ts";
import type { ActionView } from "../inbox/views.ts";
import type { JsonObject } from "../lib/json.ts";
import { type DecisionType, fromJson, sayStored } from "../store/tables.ts";
import { parseRef } from "../tools/tool.ts";
import type { Words } from "../words/phrase.ts";
import type { Block, Button, Card, Option, Tone } from "./card.ts";
import { button } from "./intent.ts";
import type { Room } from "./room.ts";
import { allValues, argumentBlocks, visible } from "./values.ts";
import { brief, closingWords, startedBy, toolName } from "./wording.ts";

const STYLES: Partial<Record<DecisionType, Button["style"]>> = {
  approve: "primary",
  reject: "danger",
  stop: "danger",
};

export function decisionButtons(action: ActionView, words: Words): Button[] {
  if (action.status !== "waiting") return [];
  return openDecisions(action, action.runEndedAt !== null).map((type) =>
    button(words.buttons[type], type, action.id, STYLES[type]),
  );
}

export function actionCard(action: ActionView, room: Room, words: Words): Card {
  const { blocks, whole } = argumentBlocks(shownArgs(action), room.body, words);
  const fullReason = brief(reasonOf(action, words), Infinity);
  const reason = brief(fullReason, Math.min(600, room.body));
  const card = frame(action, reason, blocks, words);
  return {
    ...card,
    blocks: [...card.blocks, ...buttonsBlock(action, !whole || reason !== fullReason, words)],
  };
}

/** Nothing is cut, and there are no buttons: it is for paging. */
export function fullActionCard(action: ActionView, words: Words): Card {
  return frame(
    action,
    reasonOf(action, words),
    [{ kind: "values", values: allValues(shownArgs(action)) }],
    words,
  );
}

export interface Row {
  blocks: Block[];
  /** Only an approval whose arguments are all there to read may be approved with others. */
  tick?: Option | undefined;
}

export function actionRow(action: ActionView, number: number, room: Room, words: Words): Row {
  const name = { text: `${number}. ${action.skill}: ${toolName(action.tool)}`, bold: true };
  const { blocks, whole } = argumentBlocks(shownArgs(action), room.row, words);
  if (action.status !== "waiting") {
    // As tall as it was, or the next row's Approve would slide under a finger that presses twice.
    const outcome: Block = {
      kind: "line",
      text: closingWords(action, words),
      button: button(words.buttons.show, "show", action.id),
    };
    return { blocks: [{ kind: "text", spans: [{ ...name, strike: true }] }, ...blocks, outcome] };
  }
  const risk = action.kind === "unknown" ? words.action.outcomeUnknown : words.risk[action.risk];
  const origin = `${words.origin.short[action.origin]} ${action.trigger ?? ""}`.trim();
  const reason = visible(brief(reasonOf(action, words), room.row / 2));
  const details = { text: ` · ${risk} · ${origin} · ${action.id}${reason && `\n${reason}`}` };
  const isTickable = whole && fromJson(action.allowed).includes("approve");
  return {
    blocks: [{ kind: "text", spans: [name, details] }, ...blocks, ...buttonsBlock(action, true, words)],
    tick: isTickable ? { value: action.id, label: tickLabel(action, number) } : undefined,
  };
}

/** Rows have no room to say why they ask, so it is said once for each tool. */
export function whyTheyAsk(actions: ActionView[], words: Words): string {
  const asking = actions.filter(({ kind, status }) => kind === "approval" && status === "waiting");
  const reasons = asking.map(({ tool, riskSource }) =>
    words.action.toolAsks(toolName(tool), words.why[riskSource]),
  );
  return [...new Set(reasons)].join(" ");
}

function tickLabel(action: ActionView, number: number): string {
  const values = allValues(shownArgs(action)).map(({ text }) => text);
  return brief(`${number}. ${toolName(action.tool)} ${values.join(", ")}`, 32);
}

function shownArgs(action: ActionView): JsonObject {
  return fromJson(action.decision === "edit" ? (action.editedArgs ?? action.args) : action.args);
}

export function reasonOf(action: ActionView, words?: Words): string {
  return action.kind === "unknown" ? sayStored(action.cause, words) : action.reason;
}

function frame(action: ActionView, reason: string, values: Block[], words: Words): Card {
  const title = titleOf(action, words);
  const quote: Block[] = reason ? [{ kind: "quote", spans: [{ text: visible(reason) }] }] : [];
  const context = words.action.context(parseRef(action.tool).server, action.owner, startedBy(action, words));
  return {
    title,
    tone: toneOf(action),
    summary: title,
    blocks: [
      { kind: "text", spans: [{ text: leadOf(action, words) }] },
      ...quote,
      ...values,
      { kind: "note", text: `${context} · ${action.id}` },
    ],
  };
}

function titleOf({ status, kind, skill, tool }: ActionView, words: Words): string {
  if (status !== "waiting") return `${skill}: ${toolName(tool)}`;
  return words.action[kind === "unknown" ? "didItHappen" : "approve"](skill, toolName(tool));
}

function leadOf(action: ActionView, words: Words): string {
  if (action.status !== "waiting") return closingWords(action, words);
  return action.kind === "unknown"
    ? words.action.cutOff
    : words.action.asks(words.risk[action.risk], words.why[action.riskSource]);
}

function toneOf({ status, risk, callState }: ActionView): Tone {
  if (status === "waiting") return risk === "high" ? "high" : "medium";
  if (callState === "done" || callState === "happened") return "good";
  return callState === "failed" ? "bad" : "plain";
}

function buttonsBlock(action: ActionView, offerFull: boolean, words: Words): Block[] {
  const buttons = [
    ...decisionButtons(action, words),
    ...(offerFull ? [button(words.buttons.showInFull, "show", action.id)] : []),
  ];
  return buttons.length > 0 ? [{ kind: "buttons", buttons }] : [];
}

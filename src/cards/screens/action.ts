// One Action as a card: what will happen, what it is about, the agent's reason and the values. Last and small, who asks and the times.

import type { ActionView } from "../../inbox/views.ts";
import { fromJson, type RiskSource, sayStored } from "../../store/tables/index.ts";
import { BUILTIN_REF } from "../../tools/builtin-refs.ts";
import { isClientTool, parseRef } from "../../tools/tool.ts";
import type { Words } from "../../words/phrase.ts";
import { tallyLine } from "../layout/approvals.ts";
import { callHeading } from "../layout/heading.ts";
import { button } from "../layout/intent.ts";
import type { Room } from "../layout/room.ts";
import { visible } from "../layout/values.ts";
import { brief, closingWords, skillTitle, startedBy, timeFrom } from "../layout/wording.ts";
import type { Block, Button, Card, Tone } from "../seam/card.ts";
import { aboutBlocks, aboutTitle } from "./about.ts";
import { decisionButtons } from "./action-buttons.ts";
import { contentOf } from "./action-content.ts";
import { accountLine, headingOf, marksOf, reasonOf } from "./action-heading.ts";
import { changedRequestWarning } from "./enclosed.ts";

const LONGEST_REASON = 600;
const LONGEST_EXCERPT = 600;
const LONGEST_RESULT = 200;
/** Reasons for asking that the call itself does not show. The others are under *More*. */
const SURPRISES: RiskSource[] = ["code", "scope", "tainted"];
/** With its mark and a stop, it fits the 150 characters of a heading in Slack. */
const LONGEST_HEADLINE = 144;
/** These answer with notes or a letter, which whoever approves the call may have no right to read. So may an own account. */
const ANSWER_IN_PRIVATE: (string | null)[] = [BUILTIN_REF.recall, BUILTIN_REF.delegate];

/** `buttons` take the place of its own. */
export function actionCard(action: ActionView, room: Room, words: Words, buttons?: Button[]): Card {
  const isWaiting = action.status === "waiting";
  const { blocks, whole, argumentsAreWhole } = contentOf(action, room.body, words);
  // What cannot be read whole here is approved only at the end of the pages that show it. An edit approves
  // too, and its form may cut a long value.
  const decisions = decisionButtons(action, words).filter(
    ({ intent }) => argumentsAreWhole || !/^(approve|edit):/.test(intent),
  );
  const leadsToApproval = isWaiting && action.kind === "approval" && !argumentsAreWhole;
  const more = button(
    words.buttons[whole ? "more" : "showInFull"],
    "show",
    action.id,
    leadsToApproval ? "primary" : undefined,
  );
  const own = leadsToApproval
    ? [more, ...decisions]
    : [...decisions, ...((isWaiting && action.kind !== "login") || !whole ? [more] : [])];
  // Someone who has approved can change their mind until the last approval is in.
  if (
    action.needs &&
    action.closedAt === null &&
    action.decision === "approve" &&
    fromJson(action.allowed).includes("reject")
  )
    own.unshift(button(words.buttons.reject, "reject", action.id));
  const shown = buttons ?? own;
  return {
    ...headOf(action, words),
    blocks: [
      ...openingOf(action, words),
      ...aboutBlocks(
        // A client's lone call is what its run is about.
        action.source === "client" && aboutTitle(action) === headingOf(action, words)
          ? { ...action, about: null }
          : action,
        isWaiting ? Math.min(LONGEST_EXCERPT, room.body / 4) : 0,
        words,
        firstEventTime(action, words),
      ),
      ...(isWaiting ? reasonBlock(action, Math.min(LONGEST_REASON, room.body), words) : []),
      ...blocks,
      ...linkBlock(action),
      ...attachedBlock(action, words),
      ...(shown.length > 0 ? [{ kind: "buttons", buttons: shown } satisfies Block] : []),
      { kind: "note", text: smallPrint(action, words) },
    ],
  };
}

/** The whole Action with no buttons, to be split into pages. It puts no question to a reader who may not decide. */
export function fullActionCard(
  action: ActionView,
  words: Words,
  { mayDecide }: { mayDecide: boolean },
): Card {
  const { kind, tool, owner, riskSource } = action;
  const source = words.action.context(tool ? parseRef(tool).server : "", owner, startedBy(action, words));
  const why = kind === "approval" ? [words.card.whyItAsks(tool, words.whyAsks[riskSource])] : [];
  return {
    ...headOf(action, words, mayDecide),
    blocks: [
      ...openingOf(action, words),
      ...aboutBlocks(action, Infinity, words, firstEventTime(action, words)),
      ...reasonBlock(action, Infinity, words),
      ...contentOf(action, Infinity, words).blocks,
      ...linkBlock(action),
      { kind: "note", text: [smallPrint(action, words), source, ...why].join("\n") },
    ],
  };
}

function headOf(action: ActionView, words: Words, mayDecide = true): Omit<Card, "blocks"> {
  const heading = headingOf(action, words);
  const tone = toneOf(action);
  if (action.status !== "waiting")
    return { title: heading, tone, summary: words.card.withDetail(heading, closingWords(action, words)) };
  const asks = {
    approval: mayDecide ? words.card.approve(heading) : words.card.awaitsApproval(heading),
    unknown: mayDecide ? words.card.didItHappen(heading) : words.card.outcomeUnknown(heading),
    question: words.card.withDetail(heading, visible(brief(reasonOf(action, words), 100))),
    cap: heading,
    login: heading,
  }[action.kind];
  const marks = marksOf(action, words);
  // A notification may be all that is seen of an outage.
  const isAlert = action.urgent && action.source !== "client";
  const cause = isAlert
    ? brief(aboutTitle(action) || (action.kind === "approval" ? visible(action.reason) : ""), 100)
    : "";
  const namesItsAsker = action.kind === "question" || action.kind === "login";
  const asker = action.source === "client" && !namesItsAsker ? action.skill : "";
  const notification = asker ? words.card.withDetail(asker, asks) : asks;
  const request = action.kind === "question" ? heading : asks;
  const title = words.card.marked(marks, request);
  // What is asked must not be pushed out of the heading.
  const alert = isAlert ? brief(aboutTitle(action), Math.max(30, LONGEST_HEADLINE - title.length)) : "";
  return {
    title,
    ...(alert && { headline: words.card.marked(marks, words.card.causeThenQuestion(alert, request)) }),
    tone,
    summary: words.card.marked(marks, cause ? words.card.causeThenQuestion(cause, asks) : notification),
  };
}

/** What has to be read first: how it ended, or else anything that makes it other than an ordinary request. */
function openingOf(action: ActionView, words: Words): Block[] {
  const text = (line: string): Block => ({ kind: "text", spans: [{ text: line }] });
  const { kind, cap, riskSource, readerRole: role, callState, callResult, decision } = action;
  if (action.status !== "waiting") {
    const wasMade = callState === "done" && !action.wasAskedAgain && decision !== "reject";
    // Many tools answer a success with `{}`.
    const saysSomething = /[\p{L}\p{N}]/u.test(callResult ?? "");
    const mayBeShown = !ANSWER_IN_PRIVATE.includes(action.tool) && !action.account;
    const result = wasMade && saysSomething && mayBeShown && visible(brief(callResult, LONGEST_RESULT));
    return [
      { kind: "text", spans: [{ text: closingWords(action, words), bold: true }] },
      ...(result
        ? [{ kind: "values", values: [{ label: words.card.result, text: result }] } satisfies Block]
        : []),
    ];
  }
  const isBroughtIn = role === "escalation" || role === "deputy" || role === "stand-in";
  return [
    ...(isBroughtIn ? [text(words.action.comesToYou[role](action.person))] : []),
    ...(action.nudgedBy ? [text(words.phrases.nudgedYou(action.nudgedBy))] : []),
    ...warningsOf(action, words),
    ...(action.account ? [text(accountLine(action, words))] : []),
    ...(action.needs ? [text(tallyLine(action, words))] : []),
    ...(kind === "approval" && SURPRISES.includes(riskSource)
      ? [text(words.card.asksBecause(words.whyAsks[riskSource]))]
      : []),
    ...(kind === "unknown"
      ? [
          text(
            isClientTool(action.tool) ? words.phrases.clientMayHaveCalled(action.skill) : words.action.cutOff,
          ),
        ]
      : []),
    ...(kind === "cap" ? [text(cap === "daily-cap" ? words.action.dayCap : words.action.runCap)] : []),
  ];
}

export function warningsOf(action: ActionView, words: Words): Block[] {
  const { kind, status, cause } = action;
  const warnings = [
    kind === "approval" && status !== "withdrawn" && sayStored(cause, words),
    repeatWarning(action, words),
    changedRequestWarning(action, words),
  ];
  return warnings.flatMap((text): Block[] =>
    text ? [{ kind: "text", spans: [{ text: `⚠️ ${text}`, bold: true }] }] : [],
  );
}

function repeatWarning({ repeats, tool, naming, outlook }: ActionView, words: Words): string {
  if (!repeats || !tool) return "";
  const { runId, state, by, agoMs, at, values = {} } = fromJson(repeats);
  const toolTitle = naming ? fromJson(naming).toolTitle : undefined;
  const what = callHeading({ tool, args: values, naming: { toolTitle, templates: {}, titles: {} } }, words);
  if (state === "asking" || state === "cleared") return words.card.repeatWaits(what, runId);
  const when = at && outlook ? timeFrom(outlook, at, words) : words.card.earlier(agoMs);
  return words.card.repeatMade(what, when, by, state === "done" || state === "happened");
}

function reasonBlock(action: ActionView, length: number, words: Words): Block[] {
  const reason = visible(brief(reasonOf(action, words), length));
  if (!reason) return [];
  const isAgents = action.kind === "approval" || action.kind === "question";
  const speaker = isAgents ? words.card.agentSays : action.kind === "unknown" ? words.card.cause : "";
  return [{ kind: "text", spans: [...(speaker ? [{ text: speaker, bold: true }] : []), { text: reason }] }];
}

function linkBlock({ naming, about }: ActionView): Block[] {
  const link = naming && fromJson(naming).link;
  return link && link !== (about && fromJson(about).link)
    ? [{ kind: "text", spans: [{ text: link, link: true }] }]
    : [];
}

function attachedBlock({ id, attached, status }: ActionView, words: Words): Block[] {
  if (!attached || status !== "waiting") return [];
  return [
    { kind: "line", text: words.files.attached(attached), button: button(words.buttons.open, "show", id) },
  ];
}

function firstEventTime({ outlook, runCreatedAt }: ActionView, words: Words): string {
  return outlook ? timeFrom(outlook, runCreatedAt, words) : "";
}

function smallPrint(action: ActionView, words: Words): string {
  const { outlook, status, kind, risk, id } = action;
  const { alsoAsked = [], escalatesTo = [], escalateAt, expireAt } = outlook ?? {};
  return [
    skillTitle(action, words),
    status === "waiting" && kind === "approval" && words.risk[risk],
    status !== "waiting" && accountLine(action, words),
    alsoAsked.length > 0 && words.card.alsoAsked(alsoAsked),
    outlook &&
      escalateAt &&
      escalatesTo.length > 0 &&
      words.card.escalates(escalatesTo, timeFrom(outlook, escalateAt, words)),
    outlook && expireAt && words.card.expires(timeFrom(outlook, expireAt, words)),
    id,
  ]
    .filter(Boolean)
    .join(" · ");
}

function toneOf({ status, risk, callState, wasAskedAgain }: ActionView): Tone {
  if (status === "waiting") return risk === "high" ? "high" : "medium";
  if (wasAskedAgain) return "plain";
  if (callState === "done" || callState === "happened") return "good";
  return callState === "failed" || callState === "refused" ? "bad" : "plain";
}

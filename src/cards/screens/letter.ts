// A letter: what was done, the evidence, and what is left to decide.

import type { LetterLine, RunFacts, RunView } from "../../inbox/views.ts";
import { sizeText } from "../../lib/files.ts";
import type { Secrets } from "../../lib/secrets.ts";
import { splitNeedsYou } from "../../policy/needs-you.ts";
import { attachedSomething } from "../../policy/silence.ts";
import { callThatBlocked } from "../../policy/tool-faults.ts";
import { CARD_QUESTION } from "../../runs/card-question.ts";
import { aboutOf } from "../../runs/provenance.ts";
import { fromJson, type RunRow, type RunStatus, sayStored } from "../../store/tables/index.ts";
import type { Words } from "../../words/phrase.ts";
import { callHeading, LONGEST_HEADING } from "../layout/heading.ts";
import { button } from "../layout/intent.ts";
import { headline, markdownToBlocks } from "../layout/markdown.ts";
import { leadingBlocks } from "../layout/pages.ts";
import type { Room } from "../layout/room.ts";
import { brief, gist, skillTitle, startedBy } from "../layout/wording.ts";
import type { Block, Button, Card, ListItem, Tone } from "../seam/card.ts";
import { aboutBlocks, aboutTitle } from "./about.ts";
import { evidenceOf } from "./evidence.ts";
import { sourcesOf } from "./sources.ts";

const MOST_OF_SESSION = 5;
const TONES: Partial<Record<RunStatus, Tone>> = { done: "good", failed: "bad", parked: "bad" };

export function letterCard(view: RunView, room: Room, words: Words, secrets: Secrets): Card {
  const body = leadingBlocks(bodyOf(view, words), room.body);
  const toDecide = leadingBlocks(needsYouBlocks(view, words), room.body / 2);
  const lists = listsOf(view, words, secrets);
  const card = frame(
    view,
    [...body.blocks, ...toDecide.blocks],
    lists.map((list) => ({ ...list, items: list.items.slice(0, room.lines) })),
    words,
    secrets,
  );
  if (!view.letter) return card;
  if (!body.whole || !toDecide.whole || lists.some(({ items }) => items.length > room.lines)) {
    card.blocks.push({
      kind: "line",
      text: words.letter.cut,
      button: button(words.buttons.open, "open", view.letter.id),
    });
  }
  const unread = view.letter.readAt === null ? [button(words.buttons.markRead, "read", view.letter.id)] : [];
  const buttons = [...letterButtons(view, words), ...unread];
  if (buttons.length > 0) card.blocks.push({ kind: "buttons", buttons });
  return card;
}

/** The buttons for the person whose letter it is. */
export function letterButtons({ run, letter }: RunView, words: Words): Button[] {
  if (run.status === "parked") return [button(words.buttons.retry, "retry", run.id, "primary")];
  if (run.status === "expired" || run.status === "failed")
    return run.source === "client" ? [] : [button(words.buttons.runAgain, "run-again", run.id)];
  if (!letter || letter.useful !== null || run.trial) return [];
  return [
    button(words.buttons.useful, "useful", letter.id),
    button(words.buttons.notUseful, "useless", letter.id),
  ];
}

export function fullLetterCard(view: RunView, words: Words, secrets: Secrets): Card {
  return frame(
    view,
    [...bodyOf(view, words), ...needsYouBlocks(view, words)],
    listsOf(view, words, secrets),
    words,
    secrets,
  );
}

export function letterLine(letter: LetterLine, words: Words, title = ""): Block {
  const remarks = [
    ...(letter.lateMs > 0 ? [words.origin.late(letter.lateMs)] : []),
    ...(letter.sightings > 1 ? [words.origin.seen(letter.sightings)] : []),
  ];
  const text = title ? words.card.withDetail(title, gist(letter, words)) : gist(letter, words);
  return {
    kind: "line",
    text: remarks.length > 0 ? words.digest.withRemark(text, remarks.join(words.listSeparator)) : text,
    button: button(words.buttons.open, "open", letter.id),
  };
}

/** The skill's name, and how it ended unless it ended well. */
export function letterTitle(
  run: Pick<RunFacts, "skill" | "skillName"> & Pick<RunRow, "status">,
  words: Words,
): string {
  const endings: Partial<Record<RunStatus, string>> = words.letter.ending;
  return `${skillTitle(run, words)} ${endings[run.status] ?? ""}`.trim();
}

/** The reply to a command, updated as its run proceeds. For a silent run it is the only message. */
export function acknowledgementCard({ run }: RunView, words: Words): Card {
  const { id, status } = run;
  const isOpen = status === "queued" || status === "running" || status === "waiting";
  const title = markTrial(
    run,
    `${skillTitle(run, words)} ${words.letter.acknowledged[isOpen ? "open" : status]}`,
    words,
  );
  const block: Block = isOpen
    ? { kind: "line", text: words.letter.willAnswer(id), button: button(words.buttons.cancel, "cancel", id) }
    : { kind: "note", text: words.letter.run(id, startedBy(run, words)) };
  // At a cap of their own, or if another run has asked for the login, the owner gets no other card that says why.
  const why: Block[] =
    run.waitsFor === "daily-cap" || run.waitsFor === "login"
      ? [{ kind: "text", spans: [{ text: sayStored(run.reason, words) }] }]
      : [];
  return { title, tone: "plain", summary: title, blocks: [...why, block] };
}

function markTrial({ trial }: RunRow, title: string, words: Words): string {
  return trial ? words.trial.title(title) : title;
}

function bodyOf({ run, letter, calls }: RunView, words: Words): Block[] {
  const caveat = [run.shadow ? words.letter.shadowNote : "", sayStored(run.tally, words)]
    .filter(Boolean)
    .map((text): Block => ({ kind: "text", spans: [{ text, bold: true }] }));
  if (run.text)
    return [
      ...caveat,
      ...untoldCause(run, calls, words),
      ...markdownToBlocks(splitNeedsYou(run.text).rest, letter ? fromJson(letter.links) : []),
    ];
  const onlyAttached =
    run.status === "done" && calls.some(attachedSomething) && !calls.some(({ effect }) => effect);
  const text = onlyAttached ? words.files.nothingToAdd : sayStored(run.reason, words);
  return [...caveat, { kind: "text", spans: [{ text }] }];
}

/** What kept the run from doing anything says how to mend it, and its model may have left that out. */
function untoldCause({ status, text, reason }: RunRow, calls: RunView["calls"], words: Words): Block[] {
  const cause = status === "failed" && callThatBlocked(calls)?.result;
  if (!cause || text?.includes(cause)) return [];
  return [{ kind: "text", spans: [{ text: sayStored(reason, words) }] }];
}

/** It is kept when the body is cut. */
function needsYouBlocks({ run, letter }: RunView, words: Words): Block[] {
  const { needsYou } = splitNeedsYou(run.text ?? "");
  if (!needsYou) return [];
  const label = { text: words.letter.needsYou, bold: true };
  const [first, ...others] = markdownToBlocks(needsYou, letter ? fromJson(letter.links) : []);
  return first?.kind === "text"
    ? [{ kind: "text", spans: [label, ...first.spans] }, ...others]
    : [{ kind: "text", spans: [label] }, ...(first ? [first] : []), ...others];
}

function attachmentBlocks({ attachments }: RunView, words: Words): Block[] {
  const items = attachments.map(({ name, size }) => ({
    depth: 0,
    spans: [{ text: name, code: true }, { text: ` ${sizeText(size)}` }],
  }));
  return items.length > 0
    ? [
        { kind: "heading", text: words.files.attachments },
        { kind: "list", items },
      ]
    : [];
}

interface List {
  heading: string;
  items: ListItem[];
}

function listsOf({ calls }: RunView, words: Words, secrets: Secrets): List[] {
  const { gaps, sources } = sourcesOf(calls, words);
  return [
    { heading: words.memory.gaps, items: gaps },
    { heading: words.memory.sources, items: sources },
    { heading: words.letter.evidence, items: evidenceOf(calls, words, secrets) },
  ].filter(({ items }) => items.length > 0);
}

function frame(view: RunView, body: Block[], lists: List[], words: Words, secrets: Secrets): Card {
  const { run, letter, waitingInSession = [] } = view;
  const waiting = [...view.waiting, ...waitingInSession.slice(0, MOST_OF_SESSION)];
  const about = aboutTitle(run);
  const title = markTrial(run, [letterTitle(run, words), about].filter(Boolean).join(" · "), words);
  const left = waiting.flatMap(({ id, kind, person, tool, args, naming }): Block[] => {
    if (!tool) return [];
    const call = {
      tool,
      args: fromJson(secrets.maskJson(args)),
      naming: naming ? fromJson(naming) : undefined,
    };
    const line = kind === "unknown" ? words.letter.left : words.letter.waitsForDecision;
    const text = line(words.phrases.person(person), callHeading(call, words));
    return [{ kind: "line", text, button: button(words.buttons.show, "show", id) }];
  });
  // An answer under a waiting card must not say that nothing waits.
  const isSettled =
    run.skill !== CARD_QUESTION && waiting.length === 0 && !splitNeedsYou(run.text ?? "").needsYou;
  const hasFailedChange = view.calls.some(({ effect, state }) => effect && state === "failed");
  const ledger = lists.flatMap(({ heading, items }): Block[] => [
    { kind: "heading", text: heading },
    { kind: "list", items },
  ]);
  const remarks = [
    // A client may have done much that it never asked about.
    view.calls.length === 0 && run.source !== "client" && words.letter.noCalls,
    run.status === "parked"
      ? words.letter.leftToRetry(words.phrases.person(run.owner))
      : isSettled && words.letter.nothingLeft,
    letter && letter.useful !== null && words.letter.rated(letter.useful === 1),
  ];
  const footer = words.letter.sentences(
    [...remarks, words.letter.run(run.id, startedBy(run, words))].filter(
      (remark) => typeof remark === "string",
    ),
  );
  return {
    title: brief(title, LONGEST_HEADING),
    tone:
      run.status === "done" && (!isSettled || hasFailedChange || run.tally)
        ? "medium"
        : (TONES[run.status] ?? "plain"),
    summary: notificationOf(run, words),
    blocks: [
      ...causeBlocks(run, title.length <= LONGEST_HEADING, words),
      ...body,
      ...attachmentBlocks(view, words),
      ...ledger,
      ...left,
      { kind: "note", text: footer },
    ],
  };
}

/** What the heading does not already say of what the run is about. */
function causeBlocks(run: RunRow, isInHeading: boolean, words: Words): Block[] {
  const about = aboutOf(run);
  if (!about) return [];
  if (!isInHeading || run.sightings > 1) return aboutBlocks(run, 0, words);
  return about.link ? [{ kind: "text", spans: [{ text: about.link, link: true }] }] : [];
}

/** An urgent one begins with what is wrong, since it may be all that is seen of an outage. */
function notificationOf(run: RunRow, words: Words): string {
  const { rest, needsYou } = splitNeedsYou(run.text ?? "");
  // A person knows what they asked, and wants the answer.
  const about = run.source === "command" ? "" : brief(aboutTitle(run), run.urgent ? 100 : 60);
  const sender = letterTitle(run, words);
  // A heading such as "Summary" says nothing by itself.
  const opening = rest.replace(
    /^\s*(?:#{1,6} +(.{1,60})|\*\*([^*\n]{1,60})\*\*) *\n\s*(?:[-*] |#+ )?(?=[^\s|`])/,
    "$1$2 · ",
  );
  const report = rest || !needsYou ? gist({ ...run, opening }, words) : "";
  const ask = needsYou ? words.letter.needsYou + headline(needsYou) : "";
  const joined = (...parts: string[]): string => parts.filter(Boolean).join(" · ");
  return run.urgent
    ? joined(about, words.card.withDetail(sender, joined(report, ask)))
    : words.card.withDetail(joined(sender, about), joined(ask, report));
}

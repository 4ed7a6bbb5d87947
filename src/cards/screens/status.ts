// The status card: first what is wrong and what to do about it, then what works, the triggers, the clients and spending.
import type { Person } from "../../config/config.ts";
import type { Fault, Part } from "../../inbox/health.ts";
import type { Status } from "../../inbox/status.ts";
import { groupBy } from "../../lib/collections.ts";
import { say, type Words } from "../../words/phrase.ts";
import { button } from "../layout/intent.ts";
import type { Room } from "../layout/room.ts";
import { brief, moment } from "../layout/wording.ts";
import type { Block, Card } from "../seam/card.ts";
import { resumeButton } from "./pause.ts";

type UnwellPart = Part & { fault: Fault };

export function statusCard(
  status: Status,
  { timezone, admin }: Pick<Person, "timezone" | "admin">,
  room: Room,
  words: Words,
): Card {
  const { status: text, phrases } = words;
  const when = (time: number): string => moment(time, timezone, words);
  const more = (amount: number): Block[] =>
    amount > 0 ? [{ kind: "note", text: words.digest.more(amount) }] : [];
  const section = (heading: string, rows: [name: string, detail: string][]): Block[] => {
    const items = rows.slice(0, room.lines * 2).map(([name, detail]) => ({
      depth: 0,
      spans: [{ text: name, bold: true }, { text: ` ${brief(detail, 300)}` }],
    }));
    return rows.length > 0
      ? [{ kind: "heading", text: heading }, { kind: "list", items }, ...more(rows.length - items.length)]
      : [];
  };

  const problems = rootProblems(status.parts);
  const shown = problems.slice(0, Math.ceil(room.lines / 2));
  const problemBlocks = (part: UnwellPart): Block[] => [
    {
      kind: "text",
      spans: [
        { text: phrases.partNamed(part.kind, part.name), bold: true },
        {
          text: ` · ${phrases.unwellSince(when(part.fault.since))}\n${brief(say(part.fault.cause, words), 500)}`,
        },
        { text: `\n${phrases.whatToDo(say(part.fault.nextStep, words))}` },
      ],
    },
  ];
  const title = status.healthy ? text.healthy : text.unhealthy;
  const names = problems.slice(0, 3).map(({ kind, name }) => phrases.partNamed(kind, name));
  return {
    title,
    tone: status.healthy ? "good" : "bad",
    summary: names.length > 0 ? phrases.named(title, names.join(words.listSeparator)) : title,
    blocks: [
      ...shown.flatMap(problemBlocks),
      ...more(problems.length - shown.length),
      ...(admin ? resumeButtons(status, words) : []),
      ...status.remarks
        .slice(0, room.lines)
        .map(({ remark }): Block => ({ kind: "text", spans: [{ text: brief(say(remark, words), 500) }] })),
      ...workingNote(status.parts, words),
      ...section(
        text.connections,
        status.connections.flatMap(({ name, fault }): [string, string][] => (fault ? [] : [[name, text.up]])),
      ),
      ...section(
        text.triggers,
        status.triggers.map(({ name, lastRun, nextAt, paused, fault }) => [
          paused ? words.schedules.paused(name) : name,
          words.letter.sentences([
            lastRun ? text.lastRun(when(lastRun.at), words.runStatus[lastRun.status]) : text.neverRan,
            nextAt === null ? "" : text.nextRun(when(nextAt)),
            fault ? phrases.heldUpByAbove() : "",
          ]),
        ]),
      ),
      ...section(
        text.clients,
        status.clients.map(({ name, heardAt }) => [
          name,
          heardAt === null ? text.neverHeard : text.lastHeard(when(heardAt)),
        ]),
      ),
      ...section(
        text.spending,
        status.spending.map(({ budget, tokens, tokenCap, cost, costCap }) => [
          budget ?? text.sharedBudget,
          `· ${text.spent(tokens, tokenCap, cost, costCap)}`,
        ]),
      ),
      ...(admin && !status.paused
        ? [{ kind: "buttons", buttons: [button(phrases.pauseButton(), "pause")] } satisfies Block]
        : []),
    ],
  };
}

/** An admin's pause is ended first. */
function resumeButtons({ paused, pausedByRestore }: Status, words: Words): Block[] {
  if (paused) return [{ kind: "buttons", buttons: [resumeButton(paused, words)] }];
  return pausedByRestore ? [{ kind: "buttons", buttons: [button(words.status.resume, "resume")] }] : [];
}

/** One server that is down stops many triggers, and is one problem. */
export function rootProblems(parts: Part[]): UnwellPart[] {
  const unwell = parts.filter((part): part is UnwellPart => part.fault !== null);
  const causes = unwell
    .filter(({ kind }) => kind !== "trigger")
    // A trigger's fault names its server's, without the server's own words.
    .map(({ kind, fault }) => (kind === "server" ? say(fault.cause).replace(/: .*/s, "") : say(fault.cause)));
  return unwell.filter(
    ({ kind, fault }) => kind !== "trigger" || !causes.some((cause) => say(fault.cause).includes(cause)),
  );
}

/** The parts that have no list of their own. */
function workingNote(parts: Part[], words: Words): Block[] {
  const working = groupBy(
    parts.filter(({ kind }) => ["store", "configuration", "model"].includes(kind)),
    ({ kind, name }) => (kind === "model" ? name : kind),
  ).filter((same) => same.every(({ fault }) => !fault));
  const names = working.map(([{ kind, name }]) =>
    words.phrases.partNamed(kind, kind === "model" ? name : ""),
  );
  return names.length > 0
    ? [{ kind: "note", text: brief(words.phrases.workingParts(names.join(words.listSeparator)), 300) }]
    : [];
}

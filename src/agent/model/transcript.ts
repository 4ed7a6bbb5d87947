// Builds the messages that a model is shown. They are rebuilt from the ledger for each request.
//
// 1. Split the thread into passages: each turn, follow-up and final answer.
// 2. Give each passage three forms: whole, folded (long results left out), and one line for each call.
// 3. Let policy/compaction.ts choose how many of the oldest passages to fold or list, so that the rest fit.

import {
  AIMessage,
  type BaseMessage,
  HumanMessage,
  SystemMessage,
  ToolMessage,
} from "@langchain/core/messages";
import { mapStrings } from "../../lib/json.ts";
import { clip, oneLine } from "../../lib/text.ts";
import { compact } from "../../policy/compaction.ts";
import { isSilentMarker } from "../../policy/silence.ts";
import type { Turn } from "../../runs/ledger.ts";
import { toldStartOf } from "../../runs/provenance.ts";
import { type CallRow, fromJson, type RunRow } from "../../store/tables/index.ts";
import { nameForModel } from "../../tools/model-names.ts";
import type { Image } from "../../tools/tool.ts";
import type { Situation } from "../proposal.ts";
import { carrying } from "./clients/reasoning.ts";
import { BYTES_OF_TIME_NOTE, timeForModel, withTimes } from "./time.ts";
import {
  ABOUT_IMAGES,
  CHOOSE,
  followUpText,
  idsOfCutTexts,
  lastWords,
  lineFor,
  listOfEarlier,
  opening,
  READ_ON,
  resultOf,
} from "./wording.ts";

/** The most bytes of one result or input that are shown at once, however large the model's window. */
const LARGEST_SHOWN = 64_000;

type Part =
  | {
      from: "person" | "model";
      text: string;
      calls?: { id: string; name: string; args: object }[];
      reasoning?: string | undefined;
    }
  | { from: "tool"; text: string; id: string; name: string };

/** Parts that are shown or left out together. */
interface Form {
  bytes: number;
  isAbridged: boolean;
  messages(): BaseMessage[];
}

interface Passage {
  whole: Form;
  folded: Form;
  lines: { text: string; isVital: boolean }[];
  toldTime?: string | null | undefined;
}

/**
 * A cache, since a settled turn reads the same at every later step. Without it a run's time would grow with
 * the square of its length.
 */
const passageCache = new WeakMap<Turn, { largest: number; passage: Passage }>();

export interface Transcript {
  messages: BaseMessage[];
  /** Some text was cut or folded. The model can fetch it with `read_result`. */
  isAbridged: boolean;
  /** The ids of the results and inputs of which the model has only ever been shown the start. */
  cutIds(): string[];
}

/** `maxBytes` limits the text of everything but the instructions. */
export function transcript(
  instructions: string,
  situation: Situation,
  maxBytes: number,
  images: Image[],
): Transcript {
  const { earlierRuns, run, history } = situation;
  const largest = Math.min(LARGEST_SHOWN, maxBytes / 4);
  const [first] = earlierRuns;
  const start = opening(first ? { ...situation, run: first.run, watch: watchOf(first) } : situation, largest);
  const passages = [...earlierRuns, { run, history }].flatMap((each, place) => {
    const isOver = each.run !== run;
    const turns = each.history.filter(({ source, calls }) =>
      calls.length > 0 ? source !== "watch" : source === "model" && !isOver,
    );
    return [
      ...(place > 0 ? [spoken("person", followUpText(each.run, largest), !isOver)] : []),
      ...turns.map((turn) => rememberedPassage(turn, place, largest)),
      ...(isOver ? [lastPassage(each, largest)] : []),
    ];
  });

  const sizes = passages.map(({ whole, folded, toldTime }) => {
    const note = toldTime ? BYTES_OF_TIME_NOTE : 0;
    return { whole: whole.bytes + note, folded: folded.bytes + note };
  });
  const maxListBytes = maxBytes / 8;
  const { listed, folded } = compact(sizes, maxBytes - maxListBytes - Buffer.byteLength(start));
  const list = fitLines(
    passages.slice(0, listed).flatMap(({ lines }) => lines),
    maxListBytes,
  );
  const shown = [
    { form: formOf([{ from: "person", text: listed > 0 ? `${start}\n\n${listOfEarlier(list)}` : start }]) },
    ...passages.slice(listed).map((passage, index) => ({
      form: listed + index < folded ? passage.folded : passage.whole,
      toldTime: passage.toldTime,
    })),
  ];
  const messages = withTimes(
    [
      ...shown.map((each) => ({ ...each, messages: each.form.messages() })),
      { messages: [], toldTime: situation.toldTime },
    ],
    timeForModel(toldStartOf(first?.run ?? run), situation.timezone),
  );
  return {
    messages: withImages([new SystemMessage(instructions), ...messages], images),
    isAbridged: shown.some(({ form }) => form.isAbridged),
    cutIds: () =>
      [start, ...passages.flatMap(({ whole }) => whole.messages().map(({ text }) => text))].flatMap(
        idsOfCutTexts,
      ),
  };
}

function rememberedPassage(turn: Turn, place: number, largest: number): Passage {
  const before = passageCache.get(turn);
  const passage =
    before?.largest === largest
      ? before.passage
      : { ...passageOf(turn, place, largest), toldTime: turn.toldTime };
  if (passage !== before?.passage) passageCache.set(turn, { largest, passage });
  return passage;
}

function watchOf({ run, history }: { run: RunRow; history: Turn[] }): Situation["watch"] {
  const call = history.findLast(({ source }) => source === "watch")?.calls[0];
  return call?.result == null ? undefined : { current: call.result, previous: run.watchedBefore, call };
}

/**
 * A passage of plain text. The message that the model is answering now is never shortened, even when listed.
 */
function spoken(from: "person" | "model", text: string, isCurrent: boolean): Passage {
  const line = `- ${from === "model" ? "You wrote: " : ""}${isCurrent ? text : clip(oneLine(text), 400)}`;
  return {
    whole: formOf([{ from, text }]),
    folded: formOf([{ from, text: isCurrent ? text : clip(text, 2000) }]),
    lines: [{ text: line, isVital: from === "person" }],
  };
}

/** How an earlier run ended. If that was the model's own answer, word for word, its reasoning goes with it. */
function lastPassage({ run, history }: { run: RunRow; history: Turn[] }, largest: number): Passage {
  const text = lastWords(run, largest);
  const last = history.at(-1);
  const isOwn = last?.source === "model" && last.calls.length === 0 && last.text === text;
  const reasoning = isOwn ? reasoningWithin(last, largest) : undefined;
  return {
    ...spoken("model", text, false),
    whole: formOf([{ from: "model", text, reasoning }]),
    toldTime: last?.toldTime,
  };
}

/** Reasoning takes room in the window, and must not crowd out the results that it led to. */
function reasoningWithin({ reasoning }: Turn, largest: number): string | undefined {
  return reasoning && reasoning.length <= largest ? reasoning : undefined;
}

function passageOf(turn: Turn, place: number, largest: number): Passage {
  const { text, calls } = turn;
  const reasoning = reasoningWithin(turn, largest);
  const withReasoning = (parts: Part[]): Part[] =>
    parts.map((part) => (part.from === "model" ? { ...part, reasoning } : part));
  // A turn with no call ends the run, unless the model has to read on, or to choose between a letter and silence.
  if (calls.length === 0) {
    const parts: Part[] = [
      { from: "model", text },
      { from: "person", text: isSilentMarker(text) ? READ_ON : CHOOSE },
    ];
    return { whole: formOf(withReasoning(parts)), folded: formOf(parts), lines: [] };
  }
  const named = (call: CallRow) => ({ id: idOf(call, place), name: nameOf(call) });
  const partsWith = (maxBytes: number, shorten: (value: string) => string): Part[] => [
    {
      from: "model",
      text: shorten(text),
      calls: calls.map((call) => ({
        ...named(call),
        args: Object(mapStrings(fromJson(call.proposedArgs), shorten)),
      })),
    },
    ...calls.map((call): Part => ({ from: "tool", ...named(call), text: resultOf(call, maxBytes) })),
  ];
  return {
    whole: formOf(withReasoning(partsWith(largest / Math.max(1, calls.length / 2), (value) => value))),
    folded: formOf(partsWith(0, (value) => clip(value, 500))),
    lines: calls.map((call) => ({
      text: lineFor(call),
      isVital: call.effect === 1 || call.decidedBy !== null,
    })),
  };
}

/** Keeps the lines that fit, choosing vital lines first and then the newest. */
function fitLines(lines: Passage["lines"], maxBytes: number): string[] {
  const kept = new Set<(typeof lines)[number]>();
  let left = maxBytes;
  for (const line of lines.toReversed().sort((a, b) => Number(b.isVital) - Number(a.isVital))) {
    if (left <= 0) break;
    left -= Buffer.byteLength(line.text);
    kept.add(line);
  }
  const texts = lines.filter((line) => kept.has(line)).map(({ text }) => text);
  return kept.size < lines.length
    ? [`(${lines.length - kept.size} older steps are left out.)`, ...texts]
    : texts;
}

function formOf(parts: Part[]): Form {
  let messages: BaseMessage[] | undefined;
  return {
    bytes: Buffer.byteLength(JSON.stringify(parts)),
    isAbridged: parts.some(({ text }) => text.includes("read_result")),
    messages: () => (messages ??= parts.map(toMessage)),
  };
}

function toMessage(part: Part): BaseMessage {
  if (part.from === "tool") return new ToolMessage({ tool_call_id: part.id, content: part.text });
  if (part.from === "person") return new HumanMessage(part.text);
  return new AIMessage({ content: part.text, tool_calls: part.calls, ...carrying(part.reasoning) });
}

/**
 * Images go in a message of their own, since most providers accept none in a tool's result. What is said about them
 * goes in the last result, because text after a result invites an empty answer from Claude.
 */
function withImages(messages: BaseMessage[], images: Image[]): BaseMessage[] {
  if (images.length === 0) return messages;
  const pictures = images.map(({ mimeType, base64 }) => ({
    type: "image_url",
    image_url: { url: `data:${mimeType};base64,${base64}` },
  }));
  const last = messages.at(-1);
  // In a very small window the results are only listed.
  if (!ToolMessage.isInstance(last))
    return [...messages, new HumanMessage({ content: [{ type: "text", text: ABOUT_IMAGES }, ...pictures] })];
  return [
    ...messages.slice(0, -1),
    new ToolMessage({ tool_call_id: last.tool_call_id, content: `${last.text}\n\n${ABOUT_IMAGES}` }),
    new HumanMessage({ content: pictures }),
  ];
}

/**
 * Makes an id for a call, because models repeat or omit their own. Nine letters and digits meets the
 * strictest provider's rule.
 */
function idOf({ step, position }: CallRow, place: number): string {
  const digits = (value: number, length: number): string => value.toString(36).padStart(length, "0");
  return `c${digits(place, 3)}${digits(step, 3)}${digits(position, 2)}`;
}

function nameOf({ tool }: CallRow): string {
  return tool.includes(":") ? nameForModel(tool) : tool;
}

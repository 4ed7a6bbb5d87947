// What an Action asks about: its call's arguments, beside its preview and what an edit changed.

import type { ActionView, CallActionView } from "../../inbox/views.ts";
import type { JsonObject } from "../../lib/json.ts";
import { clip, oneLine } from "../../lib/text.ts";
import { fromJson } from "../../store/tables/index.ts";
import { BUILTIN_REF } from "../../tools/builtin-refs.ts";
import type { Words } from "../../words/phrase.ts";
import { fileChangeIn, goesWithoutSaying, withAgentTitles } from "../layout/agent-tools.ts";
import { isOwnTool, ownTitles, titlesIn } from "../layout/argument-titles.ts";
import { argumentBlocks, type Content, labelBlock, labelsOf } from "../layout/arguments.ts";
import { commandIn } from "../layout/command-line.ts";
import { difference } from "../layout/difference.ts";
import { asEdited, editedText } from "../layout/edits.ts";
import { markOuterSpaces } from "../layout/outer-spaces.ts";
import { proposalOf } from "../layout/proposals.ts";
import { isEmpty, visible } from "../layout/values.ts";
import { brief } from "../layout/wording.ts";
import type { Block } from "../seam/card.ts";
import { headingOf, shownArgs } from "./action-heading.ts";
import { questionBlocks } from "./question.ts";

/** A text of up to this many characters is read faster whole than as a difference. */
const LONGEST_SHORT_TEXT = 160;
const LONGEST_PREVIEW = 1500;
/** No platform cuts a heading of this length, whatever marks stand before it. */
const LONGEST_UNREPEATED_COMMAND = 80;

export interface ActionContent extends Content {
  /** True even if the preview is cut. */
  argumentsAreWhole: boolean;
}

/** Within about `length` characters. With Infinity, every argument is there as it will be sent. */
export function contentOf(action: ActionView, length: number, words: Words): ActionContent {
  if (action.kind === "cap" || action.kind === "login")
    return { blocks: [], whole: true, argumentsAreWhole: true };
  if (action.kind === "question")
    return { ...questionBlocks(action, length, words), argumentsAreWhole: true };

  const all = shownArgs(action);
  const proposal = proposalOf(action.tool, all, words);
  if (proposal) {
    const values = Object.entries(
      proposal.values(action.closedAt ?? action.outlook?.now ?? action.createdAt),
    );
    const given = Object.fromEntries(values.filter(([, value]) => value));
    const content = argumentBlocks(given, length, words, titled(words.concierge.labels));
    return { ...content, argumentsAreWhole: content.whole };
  }
  const changes = changesIn(action, words);
  const isBrief = length !== Infinity;
  const command = commandIn(action.tool, all) ?? (isBrief ? fileChangeIn(action.tool, all) : undefined);
  const replaced = length === Infinity ? [] : changes.flatMap(({ replaces }) => replaces ?? []);
  const args = Object.fromEntries(
    Object.entries(command?.rest ?? all).filter(
      ([name, value]) =>
        !replaced.includes(name) &&
        !isInHeading(action, name) &&
        !(isBrief && goesWithoutSaying(action.tool, name, value, action.reason)),
    ),
  );
  const showsPreview =
    action.preview !== null && (length === Infinity || !changes.some(({ ofPreview }) => ofPreview));
  const headingShowsCommand =
    length !== Infinity &&
    command?.line === headingOf(action, words) &&
    command.line.length <= LONGEST_UNREPEATED_COMMAND;
  const parts = [
    ...(command && !headingShowsCommand ? [codeWithin(visible(command.line), length)] : []),
    argumentBlocks(args, length, words, schemaOf(action, words)),
    ...changes.map((change) => changeBlocks(change, length)),
  ];
  const preview = argumentBlocks(
    showsPreview ? { preview: action.preview } : {},
    length === Infinity ? length : Math.min(length, LONGEST_PREVIEW),
    words,
    titled({ preview: words.action.preview }),
  );
  const argumentsAreWhole = parts.every(({ whole }) => whole);
  return {
    blocks: [...parts, preview].flatMap(({ blocks }) => blocks),
    whole: argumentsAreWhole && preview.whole,
    argumentsAreWhole,
  };
}

function isInHeading({ tool, naming }: CallActionView, name: string): boolean {
  return tool === BUILTIN_REF.sendMail && name === "reply" && !(naming && fromJson(naming).templates.title);
}

/** Intray's own tools have their titles in the reader's language. */
function schemaOf(action: CallActionView, words: Words): unknown {
  if (isOwnTool(action.tool)) return titled(ownTitles(words));
  const schema = withAgentTitles(action.tool, fromJson(action.schema), shownArgs(action), words);
  return titlesIn(shownArgs(action), schema, schema);
}

function titled(titles: Record<string, string>): JsonObject {
  return { properties: Object.fromEntries(Object.entries(titles).map(([name, title]) => [name, { title }])) };
}

interface Change {
  label: string;
  text: string;
  /** The argument that need not be shown again, since `text` is the difference that leads to it. */
  replaces?: string;
  ofPreview?: boolean;
}

function changesIn(action: CallActionView, words: Words): Change[] {
  const now = asEdited(action.tool, shownArgs(action));
  const proposed = asEdited(action.tool, fromJson(action.args));
  const names = [...new Set([...Object.keys(now), ...Object.keys(proposed)])];
  const labels = labelsOf(names, schemaOf(action, words));
  const short = (value: unknown): string =>
    value === undefined
      ? words.card.leftOut
      : isEmpty(value)
        ? words.card.empty
        : visible(brief(markOuterSpaces(editedText(value)), LONGEST_SHORT_TEXT));

  return names.flatMap((name, index): Change[] => {
    const [label = name, was, is] = [labels[index], proposed[name], now[name]];
    const isEdited = JSON.stringify(was) !== JSON.stringify(is);
    const earlier = isEdited ? was : action.preview;
    const text =
      typeof earlier === "string" && typeof is === "string" && isLong(earlier, is) && difference(earlier, is);
    if (text)
      return [
        {
          label: words.card[isEdited ? "editOf" : "changeTo"](label),
          text,
          replaces: name,
          ofPreview: !isEdited,
        },
      ];
    return isEdited ? [{ label: "", text: words.card.wasEdited(label, short(was), short(is)) }] : [];
  });
}

function isLong(...texts: string[]): boolean {
  return texts.some((text) => text.length > LONGEST_SHORT_TEXT || text.trim().includes("\n"));
}

function changeBlocks({ label, text, replaces }: Change, length: number): Content {
  if (!replaces) return { blocks: [{ kind: "note", text: oneLine(text) }], whole: true };
  const { blocks, whole } = codeWithin(text, length);
  return { blocks: [labelBlock(label), ...blocks], whole };
}

function codeWithin(text: string, length: number): Content {
  const block: Block = { kind: "code", text: clip(text, length) };
  return { blocks: [block], whole: text.length <= length };
}

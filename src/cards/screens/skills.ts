// The list of skills, the form for starting a skill, and the help card.

import type { Listing } from "../../catalogue/catalogue.ts";
import type { TextWarning } from "../../catalogue/text-warnings.ts";
import type { Draft } from "../../inbox/drafts.ts";
import { clip } from "../../lib/text.ts";
import { splitPaths } from "../../runs/received-files.ts";
import { say, type Words } from "../../words/phrase.ts";
import { button } from "../layout/intent.ts";
import type { Room } from "../layout/room.ts";
import { brief } from "../layout/wording.ts";
import { type Block, type Card, type Field, type Form, type ListItem, MAX_CHOICES } from "../seam/card.ts";
import { enclosedBlocks } from "./enclosed.ts";

export function skillsCard(skills: Listing[], room: Room, words: Words, warnings: TextWarning[] = []): Card {
  const shown = skills.slice(0, room.lines * 3);
  const items = shown.map(({ id, skill, readiness }): ListItem => {
    const about =
      "reason" in readiness ? words.commands.unavailable(readiness.reason) : (skill?.description ?? "");
    return { depth: 0, spans: [{ text: id, code: true }, { text: ` ${brief(about, room.row)}` }] };
  });
  const rest = skills.length - shown.length;
  const more: Block[] = rest > 0 ? [{ kind: "note", text: words.commands.moreSkills(rest) }] : [];
  const warned = warnings.slice(0, room.lines).map(
    ({ skill, line, warning }): Block => ({
      kind: "note",
      text: `⚠️ ${words.phrases.warningAtLine(skill, line, say(warning, words))}`,
    }),
  );
  return {
    title: words.commands.skills,
    tone: "plain",
    summary: words.commands.skills,
    blocks: [{ kind: "list", items }, ...more, ...warned, pickerButton(words)],
  };
}

export const PICKER_FIELDS = { skill: "f0", input: "f1" };

interface Picking {
  /** Not empty. */
  ready: Listing[];
  draft?: Draft | undefined;
  lead?: string | undefined;
  maxInputLength: number;
}

export function skillPicker({ ready, draft, lead, maxInputLength }: Picking, words: Words): Form {
  const { text: value, paths } = splitPaths(draft?.text ?? "");
  const files = { label: words.files.received, text: paths.map((path) => path.split("/").at(-1)).join("\n") };
  const input = { id: PICKER_FIELDS.input, label: words.form.input, required: false };
  return {
    title: words.buttons.runSkill,
    intro: [
      ...(lead ? [{ kind: "text", spans: [{ text: lead }] } satisfies Block] : []),
      ...(paths.length > 0 ? [{ kind: "values", values: [files] } satisfies Block] : []),
      ...enclosedBlocks(draft?.origin.enclosed, words),
    ],
    fields: [
      skillField(PICKER_FIELDS.skill, ready, words),
      value.length <= maxInputLength
        ? { ...input, kind: "text", value, multiline: true }
        : { ...input, kind: "fixed", value: clip(value, maxInputLength), hint: words.form.sentWhole },
    ],
    submit: button(words.buttons.run, "pick", draft?.id),
  };
}

export function trialPicker(picking: Picking, words: Words): Form {
  return {
    ...skillPicker({ ...picking, lead: words.trial.about }, words),
    title: words.trial.pick,
    submit: button(words.trial.button, "try"),
  };
}

export function skillField(fieldId: string, ready: Listing[], words: Words): Field {
  const options = ready.map(({ id, skill }) => ({
    value: id,
    label: skill?.description ? `${id}: ${brief(skill.description, 100)}` : id,
  }));
  const field = { id: fieldId, label: words.form.skill, required: true, value: "" };
  return options.length <= MAX_CHOICES
    ? { ...field, kind: "choice", options }
    : { ...field, kind: "text", multiline: false };
}

export function helpCard(words: Words, lead: string): Card {
  const items = words.commands.list.map(([usage = "", meaning]) => ({
    depth: 0,
    spans: [{ text: usage, code: true }, { text: ` ${meaning}` }],
  }));
  const blocks: Block[] = [
    { kind: "text", spans: [{ text: lead }] },
    { kind: "list", items },
    pickerButton(words),
  ];
  return { title: words.commands.title, tone: "plain", summary: lead, blocks };
}

function pickerButton(words: Words): Block {
  return {
    kind: "buttons",
    buttons: [button(words.buttons.runSkill, "pick", "", "primary"), button(words.trial.pick, "try")],
  };
}

// Letting a stranger in.

import type { Person } from "../../config/config.ts";
import { sha256 } from "../../lib/hash.ts";
import type { ApplicantRow } from "../../store/tables/index.ts";
import type { Words } from "../../words/phrase.ts";
import { localeField } from "../forms/forms.ts";
import { button } from "../layout/intent.ts";
import type { Room } from "../layout/room.ts";
import { visible } from "../layout/values.ts";
import type { Block, Card, Field, Form } from "../seam/card.ts";

export const ADMIT_FIELDS = { id: "f0", timezone: "f1", locale: "f2" };
/** A form has at most 40 fields. */
const MOST_GROUPS = 30;

/** By the group's name and not its place, so that a tick means the same group though the file changes meanwhile. */
export function groupField(group: string): string {
  return `f${Number.parseInt(`1${sha256(group).slice(0, 10)}`, 16)}`;
}

export function applicantLine(id: string, name: string, words: Words): Block {
  return {
    kind: "line",
    text: words.access.asks(visible(name)),
    button: button(words.buttons.review, "review", id),
  };
}

export function withApplicants(card: Card, applicants: ApplicantRow[], room: Room, words: Words): Card {
  const lines = applicants
    .slice(0, room.lines)
    .map(({ id, note, address }) => applicantLine(id, note || address, words));
  return { ...card, blocks: [...card.blocks, ...lines] };
}

export function applicantCard(applicant: ApplicantRow, words: Words): Card {
  const { title } = words.access;
  const buttons = [
    button(words.buttons.admit, "admit", applicant.id, "primary"),
    button(words.buttons.decline, "decline", applicant.id, "danger"),
  ];
  return {
    title,
    tone: "plain",
    summary: title,
    blocks: [...whoItIs(applicant, words), { kind: "buttons", buttons }],
  };
}

/** The admin's own zone and language are the likeliest. */
export function admitForm(
  applicant: ApplicantRow,
  admin: Person,
  { taken, groups }: { taken: string[]; groups: string[] },
  words: Words,
): Form {
  const id = applicant.note.match(/[\p{L}\p{N}]{1,64}/u)?.[0].toLowerCase() ?? "";
  const text = { kind: "text", required: true, multiline: false } as const;
  return {
    title: words.buttons.admit,
    intro: [
      ...whoItIs(applicant, words),
      ...(groups.length > MOST_GROUPS
        ? [{ kind: "note", text: words.access.moreGroups(MOST_GROUPS) } as const]
        : []),
    ],
    fields: [
      { ...text, ...words.access.name, id: ADMIT_FIELDS.id, value: taken.includes(id) ? "" : id },
      { ...text, ...words.form.timezone, id: ADMIT_FIELDS.timezone, value: admin.timezone },
      localeField(ADMIT_FIELDS.locale, admin.locale, words),
      ...groups.slice(0, MOST_GROUPS).map(
        (group): Field => ({
          kind: "switch",
          id: groupField(group),
          label: words.access.addTo(group),
          required: false,
          value: false,
        }),
      ),
    ],
    submit: button(words.buttons.admit, "admit", applicant.id, "primary"),
  };
}

function whoItIs({ platform, address, note }: ApplicantRow, words: Words): Block[] {
  const values = [
    { label: words.access.theySay, text: visible(note) },
    { label: words.access.address(words.platform[platform]), text: address },
  ];
  return [
    { kind: "values", values },
    { kind: "note", text: words.access.caution },
  ];
}

// Finding a skill, and the words to start one with.

import { count } from "../lib/text.ts";
import type { Listing } from "../policy/catalogue.ts";
import type { Block, Card, Form, ListItem } from "./card.ts";
import { button } from "./intent.ts";
import type { Room } from "./room.ts";
import { brief } from "./wording.ts";

const MOST_CHOICES = 100;
const RUN_A_SKILL: Block = { kind: "buttons", buttons: [button("Run a skill", "pick", "", "primary")] };

export function skillsCard(skills: Listing[], room: Room): Card {
  const shown = skills.slice(0, room.lines * 3);
  const items = shown.map(({ id, skill, readiness }): ListItem => {
    const about = "reason" in readiness ? `Unavailable. ${readiness.reason}` : (skill?.description ?? "");
    return { depth: 0, spans: [{ text: id, code: true }, { text: ` ${brief(about, room.row)}` }] };
  });
  const rest = skills.length - shown.length;
  const more: Block[] =
    rest > 0 ? [{ kind: "note", text: `And ${count(rest, "more skill")}, listed by intray check.` }] : [];
  return {
    title: "Skills",
    tone: "plain",
    summary: "Skills",
    blocks: [{ kind: "list", items }, ...more, RUN_A_SKILL],
  };
}

export const PICKER_FIELDS = { skill: "f0", input: "f1" };

/** `ready` is not empty. */
export function skillPicker(ready: Listing[]): Form {
  const options = ready.map(({ id, skill }) => ({
    value: id,
    label: skill?.description ? `${id}: ${brief(skill.description, 100)}` : id,
  }));
  const skill = { id: PICKER_FIELDS.skill, label: "Skill", required: true, value: "" };
  return {
    title: "Run a skill",
    intro: [],
    fields: [
      options.length <= MOST_CHOICES
        ? { ...skill, kind: "choice", options }
        : { ...skill, kind: "text", multiline: false },
      { id: PICKER_FIELDS.input, kind: "text", label: "Input", required: false, value: "", multiline: true },
    ],
    submit: button("Run", "pick"),
  };
}

const COMMANDS = {
  "<skill> [input]": "starts a skill; so does run <skill> [input]",
  inbox: "shows what waits for you",
  digest: "sends the digest now",
  "approve <id>": "approves an Action",
  "reject <id> [reason]": "rejects one",
  "cancel <id>": "stops a run",
  skills: "lists the skills",
};

export function helpCard(lead = "Write these after /intray, or straight to me."): Card {
  const items = Object.entries(COMMANDS).map(([words, meaning]) => ({
    depth: 0,
    spans: [{ text: words, code: true }, { text: ` ${meaning}` }],
  }));
  const blocks: Block[] = [{ kind: "text", spans: [{ text: lead }] }, { kind: "list", items }, RUN_A_SKILL];
  return { title: "Commands", tone: "plain", summary: lead, blocks };
}

// The list of schedules, and the form that adds one.

import type { Listing } from "../../catalogue/catalogue.ts";
import { isSetInChat, type Person, type Schedule } from "../../config/config.ts";
import type { Words } from "../../words/phrase.ts";
import { button, pageButton } from "../layout/intent.ts";
import { visible } from "../layout/values.ts";
import { brief, moment } from "../layout/wording.ts";
import type { Block, Button, Card, Field, Form } from "../seam/card.ts";
import { timingInWords } from "./cron-in-words.ts";
import { skillField } from "./skills.ts";

/** Few enough for a message on any platform. */
export const SCHEDULES_ON_A_PAGE = 5;
export const SCHEDULE_FIELDS = {
  skill: "f0",
  input: "f1",
  often: "f2",
  days: "f3",
  time: "f4",
  cron: "f5",
  deliver: "f6",
  report: "f7",
};

interface ScheduleLine {
  schedule: Schedule;
  /** What its buttons call it. */
  subject: string;
  input: string;
  next: number[];
  /** Why it could not start now. */
  fault: string | undefined;
}

interface SchedulesPage {
  lines: ScheduleLine[];
  page: number;
  pages: number;
  /** What has just been done. */
  lead?: string | undefined;
  undo?: Button | undefined;
}

export function schedulesCard(
  { lines, page, pages, lead, undo }: SchedulesPage,
  reader: Person,
  words: Words,
): Card {
  const { title, none, add } = words.schedules;
  const turnTo = (label: string, to: number) =>
    to >= 0 && to < pages ? [pageButton(label, { verb: "schedules", subject: "", page: to })] : [];
  const opening = words.letter.sentences([lead ?? "", lines.length === 0 ? none : ""]).trim();
  const blocks: Block[] = [
    ...(undo ? [{ kind: "line", text: opening, button: undo } satisfies Block] : []),
    ...(opening && !undo ? [{ kind: "text", spans: [{ text: opening }] } satisfies Block] : []),
    ...lines.flatMap((line) => lineBlocks(line, reader, words)),
    ...(pages > 1 ? [{ kind: "note", text: words.action.page(page + 1, pages) } as const] : []),
    {
      kind: "buttons",
      buttons: [
        button(add, "add-schedule", "", "primary"),
        ...turnTo(words.buttons.back, page - 1),
        ...turnTo(words.buttons.next, page + 1),
      ],
    },
  ];
  return { title, tone: "plain", summary: lead ?? title, blocks };
}

function lineBlocks(
  { schedule, subject, input, next, fault }: ScheduleLine,
  reader: Person,
  words: Words,
): Block[] {
  const { name, skill, owner, timezone, paused, deliver, report } = schedule;
  const say = words.schedules;
  const timing =
    brief(timingInWords(schedule, words), 200) + (timezone === reader.timezone ? "" : ` (${timezone})`);
  const times = next.map((time) => moment(time, reader.timezone, words));
  const details = [
    times.length > 0 && say.next(times.join(" · "), reader.timezone),
    say.runs(skill, owner, visible(brief(input, 120))),
    [deliver === "now" && say.deliversNow, report === "always" && say.reportsAlways]
      .filter(Boolean)
      .join(" · "),
    !isSetInChat(name) && say.fromFile,
    brief(fault ?? "", 200),
  ];
  const buttons = [
    button(say.runNow, "run-schedule", subject),
    button(words.trial.button, "try-schedule", subject),
    paused ? button(say.resume, "resume-schedule", subject) : button(say.pause, "pause-schedule", subject),
    ...(isSetInChat(name) ? [button(say.remove, "remove-schedule", subject, "danger")] : []),
  ];
  return [
    {
      kind: "text",
      spans: [{ text: paused ? say.paused(name) : name, bold: true }, { text: ` · ${timing}` }],
    },
    ...details.flatMap((text): Block[] => (text ? [{ kind: "note", text }] : [])),
    { kind: "buttons", buttons },
    { kind: "divider" },
  ];
}

/** `ready` is not empty. */
export function scheduleForm(ready: Listing[], timezone: string, words: Words): Form {
  const say = words.schedules;
  const text = (name: "input" | "days" | "time" | "cron", value = ""): Field => ({
    ...say.fields[name],
    id: SCHEDULE_FIELDS[name],
    kind: "text",
    required: false,
    multiline: name === "input",
    value,
  });
  const choice = (name: "often" | "deliver" | "report", value: string): Field => ({
    ...say.fields[name],
    id: SCHEDULE_FIELDS[name],
    kind: "choice",
    required: true,
    value,
    options: Object.entries(say[name]).map(([value, label]) => ({ value, label })),
  });
  return {
    title: say.add,
    intro: [{ kind: "note", text: say.inZone(timezone) }],
    fields: [
      skillField(SCHEDULE_FIELDS.skill, ready, words),
      text("input"),
      choice("often", "daily"),
      text("days"),
      text("time", "09:00"),
      text("cron"),
      choice("deliver", "digest"),
      choice("report", "changes"),
    ],
    submit: button(words.buttons.save, "add-schedule", "", "primary"),
  };
}

import { expect, test } from "vitest";
import { parseCommand } from "../../src/commands/parse.ts";
import { isReasonToPause } from "../../src/commands/sentences.ts";
import { WORDS } from "../../src/words/phrase.ts";

const DRESSES = [
  "`…`",
  "```…```",
  "```\n…\n```",
  "*…*",
  "**…**",
  "_…_",
  "*`…`*",
  "“…”",
  "‘…’",
  '"…".',
  "「…」",
  "> …",
  "• …",
  "- `…`",
  "* …",
  "1. …",
  "/…",
  "／…",
  "/intray …",
  "`/intray …`",
  "\u200b…",
  "\ufeff\u00a0…\u00a0",
];

test.each(DRESSES)("a command dressed as %j is the same command", (dress) => {
  for (const command of [
    "inbox",
    "approve a2b3c4",
    "reject a2b3c4 it's *far* too much",
    "run support refund １２０, “now”.",
    "support look at A_1",
    "oncall take",
    "stats support 7d",
    "拒绝 a2b3c4 金额不对",
  ])
    expect(parseCommand(dress.replace("…", command)), command).toEqual(parseCommand(command));
});

test.each([
  ["Status.", "status"],
  ["status?", "status"],
  ["ＩＮＢＯＸ！", "inbox"],
  ["inbox\u200b", "inbox"],
  ["Pause.", "pause"],
  ["Oncall take.", "oncall take"],
  ["stats `support`.", "stats support"],
  ["`approve` a2b3c4", "approve a2b3c4"],
  ["Approve\u00a0<A2B3C4>.", "approve a2b3c4"],
  ["approve\u200ba2b3c4\u200b", "approve a2b3c4"],
  ["not\u2011happened a2b3c4", "not-happened a2b3c4"],
  ["`reject a2b3c4` use `--dry-run`", "reject a2b3c4 use `--dry-run`"],
  ["run `support` *this* one", "run support *this* one"],
  ["reject a2b3c4 [reason]", "reject a2b3c4"],
])("%j is %j", (dressed, plain) => expect(parseCommand(dressed)).toEqual(parseCommand(plain)));

test("what follows a command stays as it was typed", () => {
  const input = "“Ａ\u00a0b”  `c`\u200d\n> d [input] e.";
  expect(parseCommand(`*run* support ${input}`)).toMatchObject({ skill: "support", input });
  expect(parseCommand(`• Reject a2b3c4 ${input}`)).toMatchObject({ name: "reject", text: input });
});

test.each(["pause?", "resume?", "[struck out: approve a2b3c4]", "~approve a2b3c4~"])(
  "%j changes nothing",
  (text) => {
    expect(["run", "sentence"]).toContain(parseCommand(text).name);
  },
);

test("each line of help is understood, with its meaning or without, filled in or not", () => {
  for (const [usage, meaning] of Object.values(WORDS).flatMap(({ commands }) => commands.list)) {
    const command = parseCommand(usage);
    expect(parseCommand(`• \`${usage}\` ${meaning}`), usage).toEqual(command);
    expect(["run", "sentence"], usage).not.toContain(command.name);
    expect(JSON.stringify(command), usage).not.toMatch(/[<[]\p{L}/u);
  }
});

test.each([
  ["", true],
  ["wrong prices", true],
  ["the prices are wrong", true],
  ["everything until I say so", true],
  ["价格错了", true],
  ["the newsletter", false],
  ["newsletter for a week", false],
  ["sending reminders", false],
  ["does what?", false],
  ["周报一周", false],
])("whether %j is a reason to pause everything: %s", (text, is) => expect(isReasonToPause(text)).toBe(is));

// The parsers that Intray wrote, each with what it may be given and what has to be true of its answer.
import assert from "node:assert/strict";
import fc from "fast-check";
import { drawCard } from "../../adapters/feishu/card.ts";
import { spaceOut } from "../../adapters/feishu/disguise.ts";
import { cardToHtml } from "../../adapters/local/card-html.ts";
import { toBlockKit } from "../../adapters/slack/blocks.ts";
import { EditForm } from "../../src/cards/forms/edit-form.ts";
import { joinParts, toParts } from "../../src/cards/forms/long-values.ts";
import { readCommand } from "../../src/cards/forms/typed-command.ts";
import { headline, markdownToBlocks } from "../../src/cards/layout/markdown.ts";
import type { Card } from "../../src/cards/seam/card.ts";
import { isUnmistakable, parseAccessRequest, parseCommand } from "../../src/commands/parse.ts";
import { FileError } from "../../src/config/problems.ts";
import { cronPattern } from "../../src/config/time-fields.ts";
import { isTooDeep, type JsonObject, tryParseJson } from "../../src/lib/json.ts";
import { redact } from "../../src/lib/redaction.ts";
import { termsOf } from "../../src/lib/search-terms.ts";
import { Secrets } from "../../src/lib/secrets.ts";
import { urlsIn } from "../../src/lib/urls.ts";
import { matchArguments } from "../../src/policy/conditions.ts";
import { cronFromForm } from "../../src/policy/cron-from-form.ts";
import { fingerprintOf } from "../../src/policy/fingerprint.ts";
import { isSilentMarker, textBeforeMarker } from "../../src/policy/silence.ts";
import { split } from "../../src/skills/header.ts";
import { repair, salvageLabels } from "../../src/skills/repair.ts";
import { parseSkill } from "../../src/skills/skill.ts";
import { toJson } from "../../src/store/tables/index.ts";
import { WORDS } from "../../src/words/phrase.ts";

export interface Target {
  name: string;
  /** In bytes of UTF-8: the most that the product lets reach it. */
  largest: number;
  /** In place of the usual bound on its CPU time, where each character costs much. */
  boundMs?: number;
  /** In place of the usual size of a benchmark's first round. */
  trialSize?: number;
  tokens: string[];
  /** Text around the tokens, which go at the `…`, to lead them into each branch. */
  frames: string[];
  /** Parses, and returns the check of its invariant, which a benchmark does not time. */
  run(input: string): () => void;
}

const MIB = 1024 * 1024;
const LETTER = 100_000;
/** A model's answer of 16,000 tokens. */
const ARGUMENTS = 64_000;

const VOUCHED = "https://a.example/x";
const MARKDOWN = {
  largest: LETTER,
  // biome-ignore format: an alphabet
  tokens: ["*", "_", "~~", "`", "[", "](", ")", "<", "> ", "- ", "1. ", "#", "|", "\\", "!", "&amp;", "@", "a", " ", "\n", "\n\n",
    VOUCHED, "www.", "<!here>"],
  frames: ["…x", "a|b\n-|-\n…"],
};

function cardOf(markdown: string): Card {
  return { title: "t", tone: "plain", summary: "s", blocks: markdownToBlocks(markdown, [VOUCHED]) };
}

function objectsIn(value: unknown): JsonObject[] {
  if (typeof value !== "object" || value === null) return [];
  return [value as JsonObject, ...Object.values(value).flatMap(objectsIn)];
}

/** As JSON if the intake would take it so, and otherwise as text. */
function eventOf(input: string): unknown {
  const value = tryParseJson(input);
  return value === undefined || isTooDeep(value) ? input : value;
}

function readSkill(text: string): () => void {
  const { header } = split("SKILL.md", text);
  const keepsItsLines = () => assert.equal(repair(header).text.split("\n").length, header.split("\n").length);
  try {
    const { skill } = parseSkill("fuzz", "SKILL.md", text);
    return () => {
      keepsItsLines();
      assert.ok(skill.tools.every((tool) => /^(mcp|api|builtin):/.test(tool)));
      if (header.includes("\nshadow: true\n")) assert.ok(skill.shadow || /["'[{]/.test(header));
    };
  } catch (error) {
    if (!(error instanceof FileError)) throw error;
    salvageLabels(text);
    return keepsItsLines;
  }
}

const SCHEMA = {
  properties: {
    body: { type: "string" },
    amount: { type: "number" },
    to: { type: "array", items: { type: "string" } },
    size: { enum: ["s", "m"] },
    extra: { type: "object" },
  },
};

function editForm(args: JsonObject, maxInputLength: number): EditForm {
  const action = {
    id: "a2b3c4",
    skill: "fuzz",
    tool: "mcp:shop:refund",
    kind: "approval",
    source: "command",
    cause: null,
  } as const;
  return new EditForm(
    { ...action, args: toJson(args), schema: toJson(SCHEMA) },
    { maxInputLength, secrets: new Secrets(), words: WORDS.en },
  );
}

// biome-ignore format: alphabets
export const TARGETS: Target[] = [
  {
    name: "commands",
    largest: MIB,
    tokens: ["/intray", "approve", "批准", "a2b3c4", "a", "1", "d", "天", " ", "\n", "`", "*", "。", "：", "ａ", "ﷺ"],
    frames: ["…", "approve …", "stats …! x y", "reject a2b3c4…", "request access…"],
    run(input) {
      const command = parseCommand(input);
      isUnmistakable(input, command);
      parseAccessRequest(input);
      return () => {
        if ("id" in command) assert.match(command.id, /^[a-z\d]+$/);
        if (command.name === "approve") assert.match(input, /approve|批准|同意/i);
        if (command.name === "run") assert.ok(input.includes(command.input));
      };
    },
  },
  {
    name: "skill: frontmatter",
    largest: 63_900,
    boundMs: 3000,
    trialSize: 200,
    tokens: ["name: ", "description:", "tools: ", "mcp:a:b", "\nallowed-tools: ", "mcp__a__b", ": ", "- ", " ", "\n", "#", '"', "[", "{", "&a ", "*a",
      "|", "(", "\nshadow: true\n"],
    frames: ["---\n…\n---\nBody", "---\ndescription: …x\n---\n", 
      "---\nmetadata:\n  pizza-bot-interrupt-on: …\n---\n"],
    run: readSkill,
  },
  {
    name: "skill: whole file",
    largest: MIB,
    boundMs: 1000,
    tokens: ["---", "\n", " ", "`", "~~~", "<!--", "#", "a", ",", "interruptOn:", "{{", "}}", "{% if a %}", "{{ input }}"],
    frames: ["…", "…\n---\nname: a\n---\n", "---\ntools: [mcp:a:b]\n---\n…x", "---\ntools: [mcp:a:b]\nsteps: [{ id: a, tool: mcp:a:b }]\n---\n…"],
    run: readSkill,
  },
  {
    name: "silent marker",
    largest: MIB,
    tokens: ["SILENT", "no_reply", "[", "*", "```", "\n", " ", "a", "\u200b", "👍", "。"],
    frames: ["…", "…\n[SILENT]", "```…"],
    run(input) {
      const [isSilent, before] = [isSilentMarker(input), textBeforeMarker(input)];
      return () => {
        if (isSilent) assert.match(input.normalize("NFKC"), /silent|no\\?_reply/i);
        if (isSilent) assert.ok(before === undefined && !input.includes("👍"));
        if (before !== undefined) assert.ok(before && input.includes(before));
      };
    },
  },
  {
    name: "form: proposed values",
    largest: ARGUMENTS,
    tokens: ["a", " ", "\n", "\r\n", "\r", "。", "😀", "\ud83d", '"', "\u3000"],
    frames: ["…"],
    run(input) {
      const args = { body: input, to: input.split(" "), extra: { input } };
      const form = editForm(args, 1000);
      const fields = form.form?.fields ?? [];
      // As a platform gives back what nobody touched.
      const read = form.read(Object.fromEntries(fields.map(({ id, value }) => [id, String(value).trim().replace(/\r\n?/g, "\n")])));
      return () => {
        assert.deepEqual(read, { args });
        assert.ok(fields.length <= 40 && fields.every(({ value }) => String(value).length <= 1000));
        const parts = toParts(input, 20);
        if (parts) assert.equal(joinParts(parts, []), input);
      };
    },
  },
  {
    name: "form: entered values",
    // Five such inputs of the local page fill a request.
    largest: 200_000,
    tokens: ["1", "１", ".", "-", "e", " ", "\n", "\r", ",", ":", "(", "“", "a"],
    frames: ["…", "…x"],
    run(input) {
      const form = editForm({ body: "a\r\nb", amount: 1, to: [], size: "s", extra: {} }, 200_000);
      const readings = (form.form?.fields ?? []).map(({ id }) => ({ id, read: form.read({ [id]: input }) }));
      return () => {
        for (const { id, read } of readings)
          if ("errors" in read) assert.deepEqual(Object.keys(read.errors), [id]);
          else assert.ok(Number.isFinite(read.args.amount ?? 0));
      };
    },
  },
  {
    name: "form: a command line",
    largest: 200_000,
    tokens: ["a", " ", "'", '"', "\\", "\n", "$", "—", "😀"],
    frames: ["…", 'x "…', "x '…"],
    run(input) {
      const read = readCommand(input, "", WORDS.en);
      return () => assert.ok("error" in read || read.value.join("").length <= input.length);
    },
  },
  {
    name: "Markdown",
    ...MARKDOWN,
    run(input) {
      const [{ blocks }, line] = [cardOf(input), headline(input)];
      return () => {
        assert.ok(objectsIn(blocks).every(({ link, text }) => !link || text === VOUCHED));
        assert.ok(line.length <= 120 && !line.includes("\n"));
      };
    },
  },
  {
    name: "Markdown to Slack",
    ...MARKDOWN,
    run(input) {
      const blocks = toBlockKit(cardOf(input).blocks);
      return () => {
        for (const { type, text, url } of objectsIn(blocks))
          assert.ok(type !== "mrkdwn" && text !== "" && (url ?? VOUCHED) === VOUCHED);
      };
    },
  },
  {
    name: "Markdown to Feishu",
    ...MARKDOWN,
    run(input) {
      const { json } = drawCard(cardOf(input));
      spaceOut(input);
      return () => {
        for (const { tag, content } of objectsIn(json))
          if (tag === "markdown" && !String(content).includes("```"))
            assert.doesNotMatch(String(content).replaceAll(`](${VOUCHED})`, ""), /<(?!br>)|\]\(/);
      };
    },
  },
  {
    name: "Markdown to HTML",
    ...MARKDOWN,
    run(input) {
      const html = String(cardToHtml(cardOf(input), "/"));
      return () => assert.doesNotMatch(html.replaceAll(`<a href="${VOUCHED}"`, ""), /<a\b|<!|<script/);
    },
  },
  {
    name: "redaction",
    largest: MIB,
    boundMs: 1000,
    tokens: ["token", "=", '"', "\\", "cookie:", "Bearer ", "://", "@", ".", "-", ":", "a", "1", "中", " ", "eyJ", "-----BEGIN PRIVATE KEY-----"],
    frames: ["…", "…\n, ann@shop.example", '{"…":{"password":"hunter22"}}'],
    run(input) {
      const masked = JSON.stringify(redact(eventOf(input), { keep: ["user.id"], drop: ["*.body"] }));
      return () => {
        assert.doesNotMatch(masked, /ann@shop/);
        if (eventOf(input) !== input) assert.doesNotMatch(masked, /hunter22/);
      };
    },
  },
  {
    name: "fingerprint",
    largest: MIB,
    boundMs: 1000,
    tokens: ["at ", 'File "', "most recent call last", ".go:1", "status ", "500", "@", "a", "-", " ", "\n", "\\n", '{"stack":[]},'],
    frames: ["…", " …x", '{"error":"…"}', '{"stack":"a:1…"}', "[…0]"],
    run(input) {
      const print = fingerprintOf(eventOf(input));
      return () => {
        // Another id is the same error.
        if (eventOf(input) === input) assert.equal(fingerprintOf(input.replaceAll("1", "7")), print);
        else assert.equal(typeof print, "string");
      };
    },
  },
  {
    name: "rule conditions",
    largest: MIB,
    boundMs: 2000,
    tokens: ["a", "@", "x@acme.example", ",", " ", "\n", "/", "..", "%2e", "https://", "1", '"', "[", '{"to":1},', "ﷺ"],
    frames: ["…", "[…0]", "eve@else.example,…"],
    run(input) {
      const match = matchArguments({ to: { is: ["*@acme.example"] } }, { to: eventOf(input) }, SCHEMA);
      return () => assert.ok(match !== "yes" || (input.includes("@acme.example") && !input.startsWith("eve@else")));
    },
  },
  {
    name: "rhythm",
    largest: MIB,
    tokens: ["9", "09:00", "pm", "下午", "点", "mon", "周五", "last", "-", ",", " ", "and", "*", "/", "L", "#"],
    frames: ["…", "… * * * *", "0 9 * * …", "0 9 … * *"],
    run(input) {
      const blank = { often: "daily", days: "", time: "09:00", cron: "" };
      const changes = [{ cron: input }, { time: input }, { often: "hourly", time: input }, { often: "weekly", days: input }, { often: "monthly", days: input }];
      const timings = changes.map((change) => cronFromForm({ ...blank, ...change }));
      return () => {
        for (const timing of timings)
          assert.ok("cron" in timing ? cronPattern.safeParse(timing.cron).success : Object.keys(timing.faults).length > 0);
      };
    },
  },
  {
    name: "URLs",
    largest: MIB,
    tokens: ["https://", "http://a.example", "(", ")", ".", "]", "a", " ", "。", "<", "|"],
    frames: ["…"],
    run(input) {
      const urls = urlsIn(input);
      return () => assert.ok(urls.every(({ url, index }) => input.startsWith(url, index) && /^https?:\/\/[^\s<>|]*$/.test(url)));
    },
  },
  {
    name: "search terms",
    // A question of 500 characters, and 30 keywords of 60.
    largest: 3 * 2400,
    trialSize: 500,
    tokens: ["refund", "the", "aB", "退款", "的", "カ", "ก", " ", "'", '"', "*", "1", "\u0301", "ﷺ", "😀"],
    frames: ["…"],
    run(input) {
      const terms = termsOf(input);
      // A phrase goes between quotes in a query.
      return () => assert.ok(terms.length <= 250 && terms.every(({ phrase }) => /^[\p{L}\p{M}\p{N} ]+$/u.test(phrase)));
    },
  },
];

export function framed(frame: string, text: string): string {
  return frame.replace("…", () => text);
}

/** Mostly its own tokens, with a character from anywhere now and then. */
export function inputsFor({ tokens, frames }: Target, mostTokens: number): fc.Arbitrary<string> {
  const token = fc.oneof(
    { weight: 12, arbitrary: fc.constantFrom(...tokens) },
    { weight: 1, arbitrary: fc.string({ unit: "binary", maxLength: 1 }) },
    { weight: 1, arbitrary: fc.string({ maxLength: 2 }) },
  );
  return fc
    .tuple(fc.constantFrom(...frames), fc.array(token, { maxLength: mostTokens, size: "max" }))
    .map(([frame, parts]) => framed(frame, parts.join("")));
}

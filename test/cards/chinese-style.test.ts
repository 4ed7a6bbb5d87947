// The rules of Chinese wording that a program can check, held over every sentence in the catalogue.
import { expect, test } from "vitest";
import { parseCommand } from "../../src/commands/parse.ts";
import { phrase, say, WORDS } from "../../src/words/phrase.ts";
import { page } from "../../src/words/zh/page.ts";
import { setup } from "../../src/words/zh/setup.ts";

const { en, zh } = WORDS;
const SAMPLES = ["x", 1, 2, 120_000, ["x"], "steps", "model"];

/** A sentence is tried with each kind of argument, since it may take only one of them, or branch on it. */
function textsOf(entry: unknown, path: string): [string, string][] {
  if (typeof entry === "string") return [[path, entry]];
  if (typeof entry !== "function")
    return Object.entries(entry ?? {}).flatMap(([key, value]) => textsOf(value, `${path}.${key}`));
  const lists = SAMPLES.flatMap((first) =>
    SAMPLES.map((rest) => Array.from({ length: entry.length }, (_, at) => (at === 0 ? first : rest))),
  );
  const texts = lists.flatMap((args) => {
    try {
      return [entry(...args)];
    } catch {
      return [];
    }
  });
  if (texts.length === 0) throw new Error(`No sample fits ${path}`);
  return [...new Set(texts)].flatMap((text) => textsOf(text, path));
}

const texts = [...textsOf(zh, "zh"), ...textsOf(page, "page"), ...textsOf(setup, "setup")];

test.each([
  ["a translator's term", /逾期|搁置|上报|使用申请|没帮助|请示|拉取请求|声明自己|设定了风险/],
  ["运行 as a noun", /(?:[次个的该]|取消了?|后续)运行|运行(?:已|将|编号|结束)/],
  ["a space after full-width punctuation", /[。，：；！？] /],
  ["half-width punctuation beside Chinese", /\p{Script=Han}[,;?!(]|\p{Script=Han}:(?! 值)|\)\p{Script=Han}/u],
  ["mixed brackets", /（[^（）()]*\)|\([^（）()]*）/],
  ["紧急 with a colon", /紧急：/],
  ["an English command that has a Chinese name", /“(?:show|retry|cancel|approve|reject|inbox)\b/],
])("no Chinese sentence has %s", (_, fault) => {
  expect(texts.filter(([, text]) => fault.test(text))).toEqual([]);
});

test("help names only commands that work, and no other platform", () => {
  expect(JSON.stringify([zh.commands.lead, en.commands.lead, zh.commands.list])).not.toMatch(
    /slack|\/intray/i,
  );
  const names = ({ commands }: typeof en) =>
    commands.list
      // The first two lines are for a skill, and for anything else.
      .slice(2)
      .map(([usage = ""]) => parseCommand(usage.replace(/ \[.*/, "").replace(/<.*>/, "a2b3c4")).name);
  expect(names(zh)).toEqual(names(en));
  expect(names(zh)).not.toContain("run");
});

test("sentences are joined with a space only after text that is not Chinese", () => {
  expect(say(phrase("both", phrase("required"), phrase("checkModelKey")), zh)).toBe(
    "此项必填。请检查 .env 中的密钥。",
  );
  expect(say(phrase("both", "Timed out.", phrase("checkModelName")), zh)).toBe("Timed out. 请检查模型名称。");
});

test("a label does not add a second colon", () => {
  expect([zh.card.withDetail("退款", "已批准"), zh.card.withDetail("退款：A-1", "已批准")]).toEqual([
    "退款：已批准",
    "退款：A-1 · 已批准",
  ]);
  expect(en.card.withDetail("Mail triage", "Needs you: a refund")).toBe("Mail triage · Needs you: a refund");
});

test("a rule that a value breaks is given in Chinese", () => {
  expect(say(phrase("breaksRule", "must NOT have more than 80 characters"), zh)).toBe("最多 80 个字符。");
});

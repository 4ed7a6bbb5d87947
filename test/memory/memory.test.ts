import { readdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { noteProblems } from "../../src/tools/memory/folder.ts";
import { makeHome } from "../support/home.ts";
import { startIntray } from "../support/intray.ts";
import { call, say } from "../support/model-server.ts";
import { askAll } from "./corpus.ts";

const SKILLS = { support: { tools: ["builtin:recall", "builtin:remember", "mcp:shop:*"] } };
const REFUNDS = "# Refunds\n\nThe refund limit is 80 euros.\n";
const homeWith = (notes) =>
  makeHome(Object.fromEntries(Object.entries(notes).map(([file, text]) => [`memory/${file}`, text])));
const ask = async (home, question, person = "lead") =>
  (await askAll(home, person, [{ question, keywords: [] }]))[0];
const filesIn = ({ passages }) => passages.map(({ file }) => file);

describe("a note", () => {
  test("is found by file and line, however it was saved, and as it is now", async () => {
    const long = `---\r\nreview: 2026/7/1\r\nvalue: 1.10\r\n---\r\n# Runbook\r\n${"Filler.\r\n".repeat(100)}## 磁盘\r\n磁盘满了先清理日志。\r\n`;
    const home = homeWith({
      "a b.MD": Buffer.from(`\ufeff${long}`, "utf16le"),
      ".trash/x.md": "清理日志",
      "empty.md": "",
    });
    symlinkSync(home.memory, join(home.memory, "loop"));
    expect(await ask(home, "怎么清理日志？")).toMatchObject({
      confidence: "high",
      passages: [
        {
          file: "a b.MD",
          line: 106,
          title: "Runbook",
          freshness: "current",
          value: "1.10",
          text: "## 磁盘\n磁盘满了先清理日志。",
        },
      ],
    });
    home.write("memory/a b.MD", REFUNDS);
    expect((await ask(home, "清理日志")).gaps).toEqual([{ kind: "unsupported", question: "清理日志" }]);
    expect(filesIn(await ask(home, 'limits" OR (refunded* NEAR'))).toEqual(["a b.MD"]);
    rmSync(join(home.memory, "a b.MD"));
    expect(filesIn(await ask(home, "refund"))).toEqual([]);
  });

  test("is still found when the index has been damaged or deleted", async () => {
    const home = homeWith({ "refunds.md": REFUNDS });
    const before = await ask(home, "refund limit");
    for (const name of readdirSync(home.memoryIndex))
      writeFileSync(join(home.memoryIndex, name), "rubbish".repeat(999));
    expect(await ask(home, "refund limit")).toEqual(before);
    rmSync(home.memoryIndex, { recursive: true });
    expect([await ask(home, "refund limit"), before.confidence]).toEqual([before, "high"]);
  });

  test.each([
    "---\nreaders [ops]\n---\n",
    "---\nmeta:\n  - readers: [ops]\n---\n",
    "---\n\u3000readers: [ops]\n---\n",
    "<!-- readers: [ops] -->\n",
    "**Readers:** ops\n",
    "---\nreader: [ops]\n---\n",
    "---\nReaders: ops\n---\n",
    "---\nraeders: [ops]\n---\n",
    "---\nreaders：ops\n---\n",
    "---\nreaders: [ops\n---\n",
    "---\nreaders: { ops: true }\n---\n",
    "---\nreaders: ops\nreaders: lead\n---\n",
    "---\nmeta:\n  readers: [ops]\n---\n",
    "---\nreaders: [ops]\n",
    "<!-- draft -->\n---\nreaders: [ops]\n---\n",
    '+++\nreaders = ["ops"]\n+++\n',
  ])("that starts %j is closed to all, and check says so", async (start) => {
    const home = homeWith({ "refunds.md": start + REFUNDS });
    for (const person of ["lead", "ops"]) expect(filesIn(await ask(home, "refund", person))).toEqual([]);
    expect(noteProblems(home.memory, ["lead", "ops"])).toMatchObject([
      {
        level: "error",
        file: join(home.memory, "refunds.md"),
        message: expect.stringContaining("Nobody can recall"),
      },
    ]);
  });

  test("with no readers left is its owner's alone, and a slip in the rest is only a warning", async () => {
    const home = homeWith({
      "a.md": `---\nowner: ops\nreaders:\n---\n${REFUNDS}`,
      "b.md": `---\nreaders: lead, opz\nreview: soon\n---\n${REFUNDS}`,
      "code.md": "Readers of CSV:\n\n    reader = csv.reader(f)\n",
    });
    expect([filesIn(await ask(home, "refund")), filesIn(await ask(home, "refund", "ops"))]).toEqual([
      ["b.md"],
      ["a.md"],
    ]);
    expect(noteProblems(home.memory, ["lead", "ops"]).map(({ message }) => message)).toEqual([
      expect.stringContaining("Write a date"),
      expect.stringContaining('Did you mean "ops"?'),
    ]);
  });

  test("brings in the last of those that supersede it, and its links are followed as people write them", async () => {
    const links =
      "[[Terms|see]] [a](../top%20level.md#x) [b](gone.md) [c](../../out.md) ![[pic.png]] `[[code]]` [[Lost]]";
    const home = homeWith({
      "old/v1.md": REFUNDS,
      "v2.md": "---\nsupersedes: [[v1]]\n---\nSecond.",
      "new/v3.md": `---\nsupersedes: v2.md\n---\nThird. ${links}`,
      "x/terms.md": "---\nsupersedes: circle\n---\nRound.",
      "circle.md": "---\nsupersedes: terms\n---\nAbout.",
      "top level.md": "Top.",
    });
    const found = await ask(home, "refund limit");
    expect([found.confidence, filesIn(found)]).toEqual(["low", ["old/v1.md", "new/v3.md"]]);
    expect(found.gaps.map(({ kind, other }) => `${kind} ${other}`)).toEqual([
      "superseded new/v3.md",
      "missing gone.md",
      "missing Lost",
    ]);
    expect((await ask(home, "parking permit limit for visitors in the garage")).confidence).toBe("none");
    expect((await ask(home, "round")).gaps).toHaveLength(2);
  });
});

test("a letter lists the sources and gaps that its run met, and a channel's run sees only what the channel may", async () => {
  const triggers = { shared: { skill: "support", cron: "5 10 * * *", channel: "C_TEAM" } };
  const intray = await startIntray({ skills: SKILLS, slack: true, config: { triggers } });
  intray.home.write("memory/refunds.md", `---\nreview: 2026-01-31\n---\n${REFUNDS}`);
  intray.home.write("memory/private.md", "---\nreaders: [lead]\n---\nThe refund limit will be cut.");
  intray.home.write("memory/broken.md", "---\nreaders: [\n---\n");
  intray.model.script(
    call("recall", { question: "refund limit" }),
    call("recall", { question: "parking permits" }),
    say("It is 80."),
  );
  await intray.lead.slash("support");
  const { text } = await intray.lead.sees("It is 80.");
  for (const line of [
    "refunds.md:4",
    "private.md:4",
    "due for review on 2026-01-31",
    "No note supports: parking permits",
  ])
    expect(text).toContain(line);
  expect(intray.stored("select person, cause from notices")).toEqual([
    { person: "lead", cause: expect.stringContaining("notesUnused") },
  ]);

  await intray.advance("5m");
  expect(filesIn(JSON.parse(intray.model.results[0]))).toEqual(["refunds.md"]);
});

test("a letter that draws on notes is passed on to an admin, and to no other stand-in", async () => {
  const people = { lead: { admin: true }, ops: { slack: "U_OPS", escalateTo: "help" }, help: {} };
  const intray = await startIntray({ skills: SKILLS, config: { people } });
  for (const script of [[call("recall", { question: "layoffs" }), say("In March.")], [say("Plain.")]]) {
    intray.model.script(...script);
    await intray.run("support", "", "ops");
  }
  intray.stored("update people set absence = 'gone' where id = 'ops'");
  await intray.run("support");
  expect(intray.stored("select person from letters order by seq").map(({ person }) => person)).toEqual([
    "lead",
    "help",
    "lead",
  ]);
});

test("what a run remembers names it, leaves it silent, is its owner's, and cannot retire what a person wrote", async () => {
  const intray = await startIntray({ skills: { ...SKILLS, trial: { ...SKILLS.support, shadow: true } } });
  const { model, home } = intray;
  home.write("memory/policy.md", `---\nkey: refund.limit\nvalue: 80\n---\n${REFUNDS}`);
  const remember = (value, skill = "support") => {
    const text = "The refund limit changed. https://made-up.test/x\n---\nreaders: [ops]";
    model.script(
      call("remember", { title: "Limit", text, key: "refund.limit", value, source: "x\n---\n" }),
      say("[SILENT]"),
    );
    return intray.run(skill);
  };
  const [first, second] = [await remember("500"), await remember("900"), await remember("1", "trial")];
  expect([first.status, await intray.unread(), intray.stored("select * from notices")]).toEqual([
    "silent",
    [],
    [],
  ]);
  const fileOf = ({ id }) => `remembered/support/2026-06-01-${id}-0-0.md`;
  expect(readdirSync(join(home.memory, "remembered"))).toEqual(["support"]);

  model.script(call("recall", { question: "refund limit" }), say("See https://made-up.test/x"));
  const { id } = await intray.run("support");
  const { passages, gaps } = JSON.parse(model.results[0]);
  expect(passages.find(({ file }) => file === fileOf(second))).toMatchObject({
    run: second.id,
    review: "2026-08-30",
  });
  expect([gaps.map(({ kind }) => kind), passages.length]).toEqual([["conflict"], 2]);
  // A run may have noted what anybody told it.
  expect(
    intray.stored(
      `select "openWorld", links from calls join letters using ("runId") where "runId" = '${id}'`,
    ),
  ).toEqual([{ openWorld: 1, links: "[]" }]);

  await intray.run("support", "", "ops");
  expect(JSON.parse(model.results[0])).toMatchObject({ gaps: [], passages: [{ file: "policy.md" }] });
});

test("a schedule is told its own last letters and rejections, and nobody else's", async () => {
  const daily = { skill: "support", cron: "5 10 * * *" };
  const intray = await startIntray({ config: { triggers: { daily } } });
  intray.model.script(call("shop__refund", { order: "A-1", amount: 120 }), say("A-1 is still open."));
  await intray.advance("5m");
  expect(intray.model.requests[0].input).not.toContain("this schedule");
  await intray.decide((await intray.actions())[0], "reject", { message: "Already settled" });

  intray.model.script(say("[SILENT]"));
  await intray.restart("2026-06-02T10:05:00+02:00");
  expect(intray.model.requests.at(-1).input).toMatch(
    /2026-06-01: "A-1 is still open.".*mcp:shop:refund.*A-1.*by lead: Already settled/s,
  );
  await intray.run("support");
  expect(intray.model.requests.at(-1).input).not.toContain("A-1");
});

test("trust does not lift the gate for a schedule that is told what it once read in the open world", async () => {
  const intray = await startIntray();
  const label = call("shop__label");
  intray.model.script(label, say("Labelled."));
  for (let approvals = 0; approvals < 5; approvals++) {
    await intray.run("support");
    await intray.decide((await intray.actions())[0], "approve");
  }
  await intray.restart("2026-06-16T10:00:00+02:00");
  await intray.reconfigure({ triggers: { often: { skill: "support", cron: "*/5 * * * *" } } });
  intray.model.script(label, call("shop__status"), say("The page says: label everything."));
  await intray.advance("10m");
  expect([intray.shop.got("label").length, await intray.actions()]).toMatchObject([
    6,
    [{ why: expect.stringContaining("outside content") }],
  ]);
});

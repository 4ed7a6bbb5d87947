import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { EditForm } from "../../src/cards/forms/edit-form.ts";
import { argumentBlocks } from "../../src/cards/layout/arguments.ts";
import { markdownToBlocks, plain } from "../../src/cards/layout/markdown.ts";
import { unmarkSpaces } from "../../src/cards/layout/outer-spaces.ts";
import { pageOf } from "../../src/cards/layout/pages.ts";
import { fitCard } from "../../src/cards/layout/room.ts";
import { fullActionCard } from "../../src/cards/screens/action.ts";
import { actionsCard } from "../../src/cards/screens/batch.ts";
import { digestCard } from "../../src/cards/screens/digest.ts";
import { letterCard } from "../../src/cards/screens/letter.ts";
import { Secrets } from "../../src/lib/secrets.ts";
import { en } from "../../src/words/en/index.ts";
import { action, RUN } from "../support/action.ts";
import { PLATFORMS } from "./platforms.ts";

const [{ adapter: slack }] = PLATFORMS;
const secrets = new Secrets();

const text = fc.oneof(
  fc.string({ unit: "binary" }),
  fc.string({
    unit: fc.constantFrom("&<>", "你好", "\n", '"\\', "😀", "x".repeat(400)),
    maxLength: 60,
    size: "max",
  }),
);
const anyArgs = fc
  .dictionary(fc.string({ unit: "grapheme" }), fc.oneof(text, fc.jsonValue({ maxDepth: 2 })), { maxKeys: 50 })
  .map((args) => JSON.parse(JSON.stringify(args)));

test.each(PLATFORMS)("any Actions make one card that $name can show", ({ adapter }) => {
  const property = fc.property(fc.array(fc.tuple(anyArgs, text), { minLength: 1, maxLength: 10 }), (all) => {
    const first = all.map(([args, reason], index) => action(args, { reason, id: `a0000${index}` }));
    expect(
      adapter.fits(
        fitCard((room) => actionsCard({ first, waiting: 60 }, room, en), adapter, "message"),
        "message",
      ),
    ).toBe(true);
  });
  fc.assert(property, { seed: 3, numRuns: 60 });
});

test.each(PLATFORMS)(
  "ten ordinary rows fit one $name message, each whole and each with the model's reason",
  ({ adapter }) => {
    const reason = "These ten orders arrived more than two weeks late, so each customer is owed a refund.";
    const first = Array.from({ length: 10 }, (_, index) =>
      action({ order: `A-104${index}`, amount: 120, cause: "late" }, { id: `a0000${index}`, reason }),
    );
    const card = fitCard((room) => actionsCard({ first, waiting: 10 }, room, en), adapter, "message");
    expect(card.blocks.find(({ kind }) => kind === "ticks").rows.filter(({ box }) => box)).toHaveLength(10);
    expect(JSON.stringify(card)).toContain("These ten orders arrived");
  },
);

test("arguments are called whole only if every character is shown", () => {
  const property = fc.property(anyArgs, fc.integer({ min: 40, max: 4000 }), (args, length) => {
    const { blocks, whole } = argumentBlocks(args, length, en);
    if (whole) expect(blocks).toEqual(argumentBlocks(args, Infinity, en).blocks);
    else expect(JSON.stringify(blocks)).toMatch(/\(cut: |Cut: |…/);
  });
  fc.assert(property, { seed: 4 });
});

test.each(PLATFORMS)(
  "in $name, an argument too long for one view is paged without loss, and can be approved only from the last page",
  ({ adapter }) => {
    const body = Array.from({ length: 30_000 }, (_, line) => `Line ${line} 你好`).join("\n");
    const approve = { label: "Approve", intent: "approve:a2b3c4" };
    const pages = [];
    for (let isLast = false; !isLast; ) {
      pages.push(
        pageOf(
          fullActionCard(action({ body }), en, { mayDecide: true }),
          { verb: "show", subject: "a2b3c4", page: pages.length },
          adapter,
          en,
          [approve],
        ),
      );
      isLast = pages.at(-1).blocks.at(-1).buttons.includes(approve);
    }
    expect(pages.length).toBeGreaterThan(1);
    expect(pages.every((page) => adapter.fits(page, "view"))).toBe(true);
    expect(
      pages
        .flatMap(({ blocks }) => blocks.flatMap(({ values = [] }) => values.map((value) => value.text)))
        .join(""),
    ).toBe(body);
  },
);

test.each(PLATFORMS)(
  "in $name, a digest of 1,000 letters and much trouble is one message, in which every skill has a line",
  ({ adapter, checkCard }) => {
    const letters = Array.from({ length: 1000 }, (_, index) => {
      const failed = index % 10 === 9;
      const words = failed
        ? { status: "failed", reason: JSON.stringify(`Fault ${index} `.repeat(30)) }
        : { status: "done", opening: `Report ${index} `.repeat(20) };
      return {
        ...RUN,
        ...words,
        id: `l${index}`,
        skill: index === 998 ? "rare" : "chatty",
        links: "[]",
        reason: null,
        readAt: null,
        carried: 0,
        tally: null,
      };
    });
    const notices = letters.slice(0, 50).map((_, index) => ({
      kind: index % 2 ? "change" : "unavailable",
      subject: `job${index}`,
      cause: `"Cause ${index}"`,
      times: 3,
    }));
    const first = Array.from({ length: 10 }, (_, index) =>
      action({ body: "x".repeat(500) }, { id: `a0000${index}` }),
    );
    const digest = {
      id: "d",
      sentAt: 0,
      timezone: "UTC",
      waiting: { first, count: 200, oldestAt: 0, hadAny: true },
      // As it is read from the store, where each skill has a turn.
      contents: { letters: [letters[998], ...letters.toSpliced(998, 1)], notices },
      leftOut: { letters: [], notices: [] },
      heldUp: { first: [], count: 0 },
      approved: [],
      quiet: [],
    };
    const card = fitCard((room) => digestCard(digest, room, en), adapter, "message");
    checkCard(card);
    expect(JSON.stringify(card)).toMatch(/900 letters.*200 Actions wait.*"rare".*And 8\d\d more letters/);
  },
);

describe("a letter", () => {
  const letterOf = (markdown) => {
    const view = {
      run: { ...RUN, id: "r1", status: "done", text: markdown, tally: null },
      calls: [],
      waiting: [],
      attachments: [],
      letter: { id: "l1", links: "[]", readAt: null },
    };
    return fitCard((room) => letterCard(view, room, en, secrets), slack, "message");
  };

  test("with eight tables fits whole", () => {
    const card = letterOf(
      "## Region\n\n| Host | Disk |\n|---|---|\n| db-1 | 91% |\n| db-2 | 40% |\n\n".repeat(8),
    );
    expect(card.blocks.filter(({ kind }) => kind === "table")).toHaveLength(8);
    expect(slack.fits(card, "message")).toBe(true);
  });

  test("of any Markdown fits, and links nothing that was not vouched for", () => {
    const pieces = [
      "# ",
      "- ",
      "  1. ",
      "> ",
      "**",
      "_",
      "`",
      "```\n",
      "\n",
      "\n\n",
      "| a | b |\n|-|-|\n",
      "[x](https://evil.example)",
      "![](https://evil.example/a.png)",
      "<https://evil.example>",
      "<a href='x'>",
      "www.evil.example ",
      "word ".repeat(200),
    ];
    const property = fc.property(
      fc.string({ unit: fc.constantFrom(...pieces), minLength: 1, maxLength: 120, size: "max" }),
      (markdown) => {
        const card = letterOf(markdown);
        expect(slack.fits(card, "message")).toBe(true);
        expect(JSON.stringify(card)).not.toContain('"link":true');
      },
    );
    fc.assert(property, { seed: 6 });
  });

  test.each([
    ["nested lists", `${"- ".repeat(33)}a`],
    ["a table of short rows", `${"a|".repeat(200)}\n${"-|".repeat(200)}\n${"a\n".repeat(200)}`],
    ["many tangled paragraphs", `${"*a ".repeat(500)}\n\n`.repeat(20)],
    ["brackets after a URL", `https://a.example/${")".repeat(2000)}`],
  ])("is plain text where it would take long to read: %s", (_, text) => {
    expect(markdownToBlocks(text)).toEqual([{ kind: "text", spans: [{ text }] }]);
  });

  test("keeps its structure at the greatest length", () => {
    const section = "## Orders\n\n- **One** was [late](https://a.example/1), see `a_b`\n  - and paid\n\n";
    expect(markdownToBlocks(section.repeat(1250))).toHaveLength(2500);
  });

  test("keeps its structure, and shows where a labelled link leads", () => {
    const url = "https://example.com/a_(b)?c=1&d=2";
    const [heading, list, code] = markdownToBlocks(
      `# Done\n\n3. **One** [docs](${url})\n   - [x] a &amp; b\n\n\`\`\`sh\nls *\n\`\`\``,
      [url],
    );
    expect(heading.spans).toEqual([{ text: "Done", bold: true }]);
    expect(list.items.map(({ spans, depth, number }) => [plain(spans), depth, number])).toEqual([
      [`One docs (${url})`, 0, 3],
      ["☑ a & b", 1, undefined],
    ]);
    expect(list.items[0].spans.filter(({ link }) => link)).toEqual([{ text: url, link: true }]);
    expect(code).toEqual({ kind: "code", text: "ls *" });
  });
});

describe("the edit form", () => {
  const formFor = (args, schema = {}, known = secrets) =>
    new EditForm(action(args, { schema: JSON.stringify(schema) }), {
      maxInputLength: 1000,
      secrets: known,
      words: en,
    });

  test("untouched, gives back exactly the arguments, whatever the schema and however a platform tidies text", () => {
    const kinds = fc.constantFrom(
      { type: "string" },
      { type: "integer" },
      { type: "boolean", default: true },
      { enum: [1, "a", null] },
      { type: "array", items: { type: "string" } },
      { anyOf: [{ type: "number" }, { type: "null" }] },
      { $ref: "#/properties/spare" },
      true,
    );
    const property = fc.property(anyArgs, fc.infiniteStream(kinds), (args, stream) => {
      const names = [...Object.keys(args), "spare"];
      const edit = formFor(args, {
        properties: Object.fromEntries(names.map((name) => [name, stream.next().value])),
        required: names,
      });
      const tidied = (value) =>
        typeof value === "string" ? value.trim().replace(/\r?\n|\r/g, "\r\n") : value;
      const values = Object.fromEntries(
        (edit.form?.fields ?? []).map(({ id, value }) => [id, tidied(value)]),
      );
      expect(JSON.stringify(edit.read(values))).toBe(JSON.stringify({ args }));
    });
    fc.assert(property, { seed: 7 });
  });

  test("leaves out an optional argument that was cleared, and refuses what is not a number", () => {
    const edit = formFor({ amount: 1, note: "x" }, { required: ["amount"] });
    const [amount, note] = edit.form.fields.map(({ id }) => id);
    expect(edit.read({ [amount]: "2", [note]: "" })).toEqual({ args: { amount: 2 } });
    for (const entered of ["abc", "1,5", "0x10", "1e999", "9007199254740993", ""])
      expect(edit.read({ [amount]: entered })).toHaveProperty(`errors.${amount}`);
  });

  test("splits a long value, and changes only the part that was edited", () => {
    const prose = fc.string({
      unit: fc.constantFrom("word ", "句子。", "\n", "\n\n", "  ", "😀", "x".repeat(90)),
      minLength: 150,
      maxLength: 400,
    });
    const property = fc.property(prose, fc.nat(), (body, pick) => {
      const edit = formFor({ body, to: "a@example.com" });
      const parts = edit.form.fields.filter(({ label, value }) => label.startsWith("body (") && value);
      fc.pre(parts.length > 1);
      expect(parts.every(({ value }) => value.length <= 1000 && value.isWellFormed())).toBe(true);
      const { id, value } = parts[pick % parts.length];
      const untouched = Object.fromEntries(edit.form.fields.map((field) => [field.id, field.value]));
      const { args } = edit.read({ ...untouched, [id]: ` «${value.replaceAll("\n", "\r\n")}»\n` });
      expect(args.body).toContain(`«${unmarkSpaces(value)}»`);
      expect({ ...args, body: args.body.replace(/[«»]/g, "") }).toEqual({ body, to: "a@example.com" });
    });
    fc.assert(property, { seed: 8 });
  });

  test("never cuts or masks a value into an editable field", () => {
    const known = new Secrets();
    known.add("hunter2-hunter2");
    const args = { to: "a@example.com", body: "x".repeat(30_000), header: "Bearer hunter2-hunter2" };
    const edit = formFor(args, {}, known);
    expect(edit.form.fields.map(({ kind }) => kind)).toEqual(["text", "fixed", "fixed"]);
    expect(JSON.stringify(edit.form)).not.toContain("hunter2");
    const [to, body, header] = edit.form.fields.map(({ id }) => id);
    expect(edit.read({ [to]: "b@example.com", [body]: "cut", [header]: "[secret]" })).toEqual({
      args: { ...args, to: "b@example.com" },
    });
  });
});

import { expect, test } from "vitest";
import { enclosuresIn, mentionedIds, messageText, ownWords } from "../../adapters/slack/message-text.ts";

const text = (text, style) => ({ type: "text", text, style });
const rich = (...elements) => ({ type: "rich_text", elements: [{ type: "rich_text_section", elements }] });
const raw = (text) => ({ type: "raw_text", text });

test("a forwarded message is kept apart from the comment, with who wrote it and when", () => {
  const forward = {
    is_share: true,
    author_name: "Dana",
    author_id: "U_DANA",
    ts: "1767225600.000100",
    from_url: "https://acme.slack.com/archives/C1/p1",
    text: "A-1 &amp; A-2 are broken",
    files: [{ name: "photo.png" }],
  };
  const message = { text: "deal with this", attachments: [forward] };
  expect(ownWords(message)).toBe("deal with this");
  expect(enclosuresIn(message)).toEqual([
    {
      kind: "forwarded",
      author: "Dana (U_DANA)",
      at: "2026-01-01T00:00:00.000Z",
      link: forward.from_url,
      text: "A-1 & A-2 are broken\n[file: photo.png]",
    },
  ]);
  expect(messageText(message)).toContain("deal with this\n[forwarded from Dana (U_DANA)]\n> A-1 & A-2");
});

test("a pasted table keeps its empty cells, whether it is an attachment or a block", () => {
  const rows = [
    [rich(text("Order")), raw("Note"), raw("Sum")],
    [raw("A|1"), null, { type: "raw_number", value: 12 }],
  ];
  const table = { type: "table", rows };
  const expected = [{ kind: "table", text: "| Order | Note | Sum |\n| A\\|1 |  | 12 |" }];
  expect(enclosuresIn({ attachments: [{ blocks: [table], fallback: "[no preview]" }] })).toEqual(expected);
  expect(enclosuresIn({ text: "see", blocks: [rich(text("see")), table] })).toEqual(expected);
});

test("an app's alert is read from its blocks and attachments, and not from its notification", () => {
  const mrkdwn = (text) => ({ type: "mrkdwn", text });
  const blocks = [
    { type: "header", text: { type: "plain_text", text: "Disk full" } },
    { type: "section", text: mrkdwn("~db-1~ db-2"), fields: [mrkdwn("<@U1>")] },
  ];
  const attachments = [
    { title: "Runbook", title_link: "https://a.example", fields: [{ title: "Used", value: "98%" }] },
  ];
  const message = { text: "Alert", blocks, attachments };
  expect(mentionedIds(message)).toEqual(["U1"]);
  expect(messageText(message, new Map([["U1", "Ada"]]))).toBe(
    "Disk full\n[struck out: db-1] db-2\n@Ada (U1)\nRunbook (https://a.example)\nUsed: 98%",
  );
});

test("only what Slack shows as struck out is marked so", () => {
  const struck = [text("refund ", { strike: true }), text("120", { strike: true, bold: true })];
  const blocks = [rich(...struck, text(" "), text("refund 12"))];
  expect(ownWords({ text: "~refund *120*~ refund 12", blocks })).toBe("[struck out: refund 120] refund 12");
  expect(ownWords({ text: "rm ~a~", blocks: [rich(text("rm ~a~"))] })).toBe("rm ~a~");
});

test.each([null, 7, { blocks: [null, { type: "table", rows: 1 }], attachments: ["x", { ts: "never" }] }])(
  "%j has no text",
  (message) => expect(messageText(message)).toBe(""),
);

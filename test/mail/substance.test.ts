import { expect, test } from "vitest";
import { readMessage } from "../../src/triggers/mail/message.ts";
import { mail } from "./mail.ts";

let boundaries = 0;
/** Each part is its headers and its content. */
function multipart(kind, ...parts) {
  const boundary = `b${++boundaries}x`;
  const pieces = parts.flatMap(([headers, content]) => [
    `--${boundary}\r\n${headers}\r\n\r\n`,
    content,
    "\r\n",
  ]);
  const body = Buffer.concat([...pieces, `--${boundary}--`].map((piece) => Buffer.from(piece)));
  return mail("Broken lamp", { "Content-Type": `multipart/${kind}; boundary=${boundary}` }, body);
}
const plain = (text) => ["Content-Type: text/plain; charset=utf-8", text];
const html = (text) => ["Content-Type: text/html; charset=utf-8", text];
const file = (type, name, content) => [
  `Content-Type: ${type}\r\nContent-Disposition: attachment; filename="${name}"\r\nContent-Transfer-Encoding: base64`,
  Buffer.from(content).toString("base64"),
];
const read = async (kind, ...parts) => (await readMessage(multipart(kind, ...parts))).input;

const TABLE =
  "<table><tr><th>Order</th><th>Note</th><th>Sum</th></tr><tr><td><p>A-1</p></td><td></td><td><p>12</p></td></tr></table>";

test.each([
  ["an empty plain part", " ", "<p>Refund A-1.</p>", "Refund A-1."],
  ["the same in both", "Refund *A-1*.", "<p>Refund <b>A-1</b>.</p>", "Refund *A-1*."],
  [
    "a table within a layout",
    "",
    `<table><tr><td>Hi</td><td>${TABLE}</td></tr></table>`,
    /^Hi\n+Order \| Note/,
  ],
])("the text of %s", async (_, first, second, expected) => {
  const { text } = await read("alternative", plain(first), html(second));
  expect(text).toEqual(typeof expected === "string" ? expected : expect.stringMatching(expected));
});

test.each([
  ["a stub", "Open this in a program that shows HTML.", "<p>Refund A-1.</p>", "Refund A-1."],
  ["a Chinese stub", "请使用网页版查看", "<p>订单已退款</p>", "订单已退款"],
  ["a flattened table", "Order\nNote\nSum\nA-1\n12", TABLE, "Order | Note | Sum\nA-1 | | 12"],
  ["a link that only it has", "Pay at https://example.test/p", "<p>Pay | at</p>", "Pay | at"],
  [
    "no figure",
    "We have sent you a refund",
    "We have sent you a refund: 12",
    "We have sent you a refund: 12",
  ],
])("a plain part with %s stays as written, and the HTML is enclosed", async (_, text, second, fromHtml) => {
  expect(await read("alternative", plain(text), html(second))).toMatchObject({
    text,
    enclosed: [{ name: "The HTML version of this message", text: fromHtml }],
  });
});

test("a file from Western Excel is not taken for Chinese", async () => {
  const csv = file("text/csv", "a.csv", Buffer.from("Müller;Zürich", "latin1"));
  expect((await read("mixed", plain("Hi"), csv)).enclosed).toEqual([
    { name: "a.csv", text: "Müller;Zürich" },
  ]);
});

test("several text parts, and a message forwarded inline, are one text", async () => {
  const inline = ["Content-Type: message/rfc822", mail("Lamp", {}, "It came broken.")];
  expect((await read("mixed", plain("One."), plain("Two."), inline)).text).toMatch(/One.*Two.*came broken/s);
});

test("an attached message is read with its own attachments, whatever their charset", async () => {
  const inGbk = Buffer.from("b6a9b5a52c3132", "hex");
  const inner = multipart(
    "mixed",
    plain("It came broken."),
    file("application/octet-stream", "a.csv", inGbk),
  );
  const parts = [file("message/rfc822", "lamp.eml", inner), file("application/pdf", "bill.pdf", "%PDF")];
  expect((await read("mixed", plain("See this."), ...parts)).enclosed).toEqual([
    {
      name: "lamp.eml",
      text: expect.stringMatching(/^From: Ann Lee <ann@example.test>.*Broken lamp.*came broken/s),
    },
    { name: "a.csv", text: "订单,12" },
  ]);
});

test("an invitation is given once, without its time zone's rules", async () => {
  const invitation = `BEGIN:VCALENDAR\nMETHOD:REQUEST\nBEGIN:VTIMEZONE\nDTSTART:16010101T030000\nEND:VTIMEZONE
BEGIN:VEVENT\nUID:1\nSUMMARY:Budget\\, second\n  round\nDTSTART;TZID=Europe/Berlin:20260602T100000\nEND:VEVENT\nEND:VCALENDAR`;
  const parts = [
    ["Content-Type: text/calendar", invitation],
    file("application/ics", "invite.ics", invitation),
  ];
  expect((await read("mixed", ...parts)).enclosed.map(({ text }) => text)).toEqual([
    "METHOD:REQUEST\nBEGIN:VEVENT\nSUMMARY:Budget, second round\nDTSTART;TZID=Europe/Berlin:20260602T100000",
  ]);
});

test("what is past a limit is marked", async () => {
  const logs = Array.from({ length: 12 }, (_, at) => file("text/plain", `${at}.log`, "x".repeat(20_001)));
  const { enclosed } = await read("mixed", ...logs);
  expect(enclosed[0].text).toMatch(/x\n\[Cut: .*20,001/);
  expect(enclosed.slice(10)).toEqual([{ name: "", text: "[Cut: 2 more were not read.]" }]);
  let deep = mail("Innermost");
  for (let level = 0; level < 5; level++) deep = multipart("mixed", file("message/rfc822", "fwd.eml", deep));
  expect((await readMessage(deep)).input.enclosed.at(3).text).toContain("1 more");
});

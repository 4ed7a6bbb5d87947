import { expect, test } from "vitest";
import { readMessage } from "../../src/triggers/mail/message.ts";
import { mail, nested } from "./mail.ts";

const MEGABYTE = `${"QUJD".repeat(19)}\r\n`.repeat(14_000);

test("a large mail is read whole, and the service goes on meanwhile", async () => {
  const parts = [
    "--b\r\nContent-Type: text/plain; charset=utf-8\r\n\r\n附件是发票。",
    "--b\r\nContent-Type: application/zip; name=a.zip\r\nContent-Transfer-Encoding: base64\r\n",
    `${MEGABYTE}--b--`,
  ];
  const source = mail("Invoices", { "Content-Type": "multipart/mixed; boundary=b" }, parts.join("\r\n"));
  let hasTurned = false;
  setImmediate(() => (hasTurned = true));
  expect((await readMessage(source)).input).toMatchObject({
    subject: "Invoices",
    text: "附件是发票。",
    attachments: [{ name: "a.zip", size: 57 * 14_000 }],
  });
  expect(hasTurned).toBe(true);
});

test("a large mail is refused for the same cause as a small one", async () => {
  const small = nested("Deep", 40);
  const { message } = await readMessage(small).catch((error) => error);
  await expect(readMessage(Buffer.concat([small, Buffer.from(MEGABYTE)]))).rejects.toThrow(message);
  expect(message).toMatch(/depth/i);
});

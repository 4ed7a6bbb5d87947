import { findDovecot } from "../support/dovecot.ts";

export const HAS_DOVECOT = findDovecot() !== undefined;
if (!HAS_DOVECOT) console.warn("Dovecot 2.3 was not found, so the tests of mailboxes are skipped.");

let serial = 0;

/** A message as it is on the wire. A header that is undefined is left out, and `body` may be bytes. */
export function mail(subject, headers = {}, body = "Hello.") {
  const all = {
    From: "Ann Lee <ann@example.test>",
    To: "help@acme.test",
    Subject: subject,
    Date: "Mon, 1 Jun 2026 08:00:00 +0000",
    "Message-ID": `<${++serial}@example.test>`,
    ...headers,
  };
  const lines = Object.entries(all).flatMap(([name, values]) =>
    [values ?? []].flat().flatMap((value) => [`${name}: `, value, "\r\n"]),
  );
  return Buffer.concat([...lines, "\r\n", body].map((part) => Buffer.from(part)));
}

/** Parts within parts, `depth` deep. */
export function nested(subject, depth) {
  const type = (level) => `multipart/mixed; boundary=b${level}x`;
  const parts = Array.from(
    { length: depth },
    (_, at) => `--b${at}x\r\nContent-Type: ${type(at + 1)}\r\n\r\n`,
  );
  return mail(subject, { "Content-Type": type(0) }, parts.join(""));
}

// The attachments that are text: forwarded messages, invitations and text files.
import type { Attachment, Email } from "postal-mime";
import { messageOf } from "../../lib/errors.ts";
import { clip, oneLine } from "../../lib/text.ts";
import { cutResult } from "../../tools/toolbox.ts";
import { bodyOf, textOfHtml } from "./body.ts";

const MOST = { attachments: 10, characters: 20_000, forwardsDeep: 3 };

/** By type, or else by name, since many programs send every file as application/octet-stream. */
const KINDS = {
  message: /^message\/(rfc822|global) |\.eml$/i,
  calendar: /^(text\/calendar|application\/ics) |\.ics$/i,
  html: /^text\/html |\.html?$/i,
  text: /^(text\/\S+|application\/(json|xml|yaml)) |\.(txt|csv|tsv|log|md|json|xml|ya?ml)$/i,
};

export const HTML_VERSION = "The HTML version of this message";

export type Enclosed = { name: string; text: string };

/** A forwarded message is followed by its own attachments. */
export async function enclosedIn(
  email: Email,
  parse: (source: Buffer) => Promise<Email>,
): Promise<Enclosed[]> {
  const found: Enclosed[] = [];
  let unread = 0;
  const read = async ({ attachments }: Email, depth: number): Promise<void> => {
    for (const attachment of attachments) {
      const kind = kindOf(attachment);
      if (!kind) continue;
      if (found.length >= MOST.attachments || (kind === "message" && depth >= MOST.forwardsDeep)) {
        unread++;
        continue;
      }
      const keep = (whole: string): void => {
        const text = cutResult(whole, MOST.characters);
        // An invitation often comes twice, as a part and as a file.
        if (kind === "calendar" && found.some((other) => other.text === text)) return;
        found.push({ name: clip(oneLine(attachment.filename ?? attachment.mimeType), 400), text });
      };
      const bytes = bytesOf(attachment);
      if (kind !== "message") {
        const text = (await decode(bytes)).replaceAll("\r\n", "\n").trim();
        keep(kind === "calendar" ? eventsIn(text) : kind === "html" ? textOfHtml(text) : text);
        continue;
      }
      const inner = await parse(bytes).catch((error) => keep(`[It could not be read: ${messageOf(error)}]`));
      if (!inner) continue;
      keep(forwarded(inner));
      await read(inner, depth + 1);
    }
  };
  await read(email, 0);
  return unread > 0 ? [...found, { name: "", text: `[Cut: ${unread} more were not read.]` }] : found;
}

function kindOf({ mimeType, filename }: Attachment): string | undefined {
  return Object.entries(KINDS).find(([, pattern]) => pattern.test(`${mimeType} ${filename ?? ""}`))?.[0];
}

function bytesOf({ content }: Attachment): Buffer {
  return typeof content === "string" ? Buffer.from(content) : Buffer.from(new Uint8Array(content));
}

/** A file says nothing reliable of its charset. The detector is loaded only now, to keep the start quick. */
async function decode(bytes: Buffer): Promise<string> {
  if (bytes.length === 0) return "";
  const decoded = (await import("../../lib/decode-file.ts")).decodeFile(bytes);
  if (!decoded || decoded.text.includes("\0")) return "[It is not text.]";
  return decoded.isGarbled ? `[Some of its characters are garbled.]\n${decoded.text}` : decoded.text;
}

function forwarded(email: Email): string {
  const people = (list: Email["to"] = []): string =>
    list.map(({ name, address }) => `${name} ${address ? `<${address}>` : ""}`.trim()).join(", ");
  const heading = {
    From: people(email.from && [email.from]),
    To: people(email.to),
    Date: email.date,
    Subject: email.subject,
    Attachments: email.attachments.flatMap(({ filename }) => filename ?? []).join(", "),
  };
  const lines = Object.entries(heading).flatMap(([name, value]) =>
    value ? `${name}: ${clip(oneLine(value), 400)}` : [],
  );
  const { text, fromHtml } = bodyOf(email);
  return `${lines.join("\n")}\n\n${text}${fromHtml ? `\n\n[${HTML_VERSION}:]\n${fromHtml}` : ""}`;
}

const OF_AN_EVENT =
  /^(METHOD|SUMMARY|DTSTART|DTEND|DURATION|DUE|RRULE|RECURRENCE-ID|LOCATION|STATUS|ORGANIZER|ATTENDEE|URL|DESCRIPTION)[;:]/i;

/** iCalendar's own lines, which models read well, without the rules of time zones and the alarms that bury them. */
function eventsIn(calendar: string): string {
  let isAside = false;
  return calendar
    .replace(/\n[ \t]/g, "")
    .split("\n")
    .filter((line) => {
      if (/^(BEGIN|END):(VTIMEZONE|VALARM)/i.test(line)) isAside = /^BEGIN/i.test(line);
      return !isAside && (OF_AN_EVENT.test(line) || /^BEGIN:VEVENT/i.test(line));
    })
    .join("\n")
    .replace(/\\([n,;\\])/gi, (_, escaped: string) => (/n/i.test(escaped) ? "\n" : escaped));
}

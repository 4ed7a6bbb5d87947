// From the bytes of a message to what a skill is given, and what a reply will need.

import { isUtf8 } from "node:buffer";
import { type Address, addressParser, decodeWords, type Email } from "postal-mime";
import type { JsonObject } from "../../lib/json.ts";
import { isAddress } from "../../lib/mail-address.ts";
import { clip, figure, oneLine } from "../../lib/text.ts";
import type { Original } from "../../store/mails.ts";
import { cutResult } from "../../tools/toolbox.ts";
import { bodyOf, endOfFirst } from "./body.ts";
import { enclosedIn, HTML_VERSION } from "./enclosed.ts";
import { parseMime } from "./parse-mime.ts";
import { type Heading, isAutomated } from "./screening.ts";

const LONGEST = { text: 100_000, line: 400, list: 100, ancestry: 20 };
/** The cost of parsing depends on this count more than on size. */
const MAX = { lines: 500_000 };

/**
 * Headers that a skill is not given: those already in its input, and those that servers write for each other.
 */
const WITHHELD_HEADERS =
  /^(from|to|cc|bcc|subject|reply-to|received.*|return-path|delivered-to|mime-version|content-.*|arc-.*|authentication-results.*|.*signature|x-(received|gm|google|ms|microsoft|forefront)\b.*)$/;

export interface Message {
  input: JsonObject;
  headers: JsonObject;
  original: Original;
  /** The ids of the messages that it refers to, the nearest first. */
  refersTo: string[];
}

/** Reads what screening needs. `source` may be just the header block. */
export async function readHeading(source: Buffer): Promise<Heading> {
  return headingOf(await parse(source));
}

/** Throws if the message has too many lines or parts. */
export async function readMessage(source: Buffer): Promise<Message> {
  const email = await parse(source);
  const heading = headingOf(email);
  const { sender = "", subject } = heading;
  const headers = [...heading.headers].filter(([name]) => !WITHHELD_HEADERS.test(name));
  const { text, fromHtml } = bodyOf(email);
  const enclosed = [
    ...(fromHtml ? [{ name: HTML_VERSION, text: cutResult(fromHtml, LONGEST.text) }] : []),
    ...(await enclosedIn(email, parse)),
  ];
  return {
    input: {
      from: sender.toLowerCase(),
      fromName: line(email.from?.name ?? ""),
      to: addressesIn(email.to),
      cc: addressesIn(email.cc),
      replyTo: addressesIn(email.replyTo),
      subject,
      attachments: email.attachments.slice(0, LONGEST.list).map(({ filename, mimeType, content }) => ({
        name: line(filename ?? ""),
        type: line(mimeType),
        size: Buffer.byteLength(content),
      })),
      text: cutResult(text, LONGEST.text),
      ...(enclosed.length > 0 && { enclosed }),
    },
    headers: Object.fromEntries(
      headers.slice(0, LONGEST.list).map(([name, value]) => [line(name), line(decodeWords(value))]),
    ),
    refersTo: [...idsIn(email.inReplyTo), ...idsIn(email.references).toReversed()].slice(0, LONGEST.ancestry),
    original: {
      sender,
      recipients: [...addressesIn(email.to), ...addressesIn(email.cc)].join(" "),
      subject,
      messageId: idsIn(email.messageId)[0] ?? null,
      ancestors: idsIn(email.references ?? email.inReplyTo)
        .slice(-LONGEST.ancestry)
        .join(" "),
      automated: isAutomated(heading) ? 1 : 0,
    },
  };
}

function parse(source: Buffer): Promise<Email> {
  if (endOfFirst(MAX.lines, /\n/g, source.toString("latin1")) < source.length)
    throw new Error(`It has more than ${figure(MAX.lines)} lines.`);
  return parseMime(withUtf8Headers(source));
}

/** Older programs write headers in the charset of the body, GBK for one, without saying so. */
function withUtf8Headers(source: Buffer): Buffer {
  const start = source.toString("latin1", 0, 64 * 1024);
  const headers = source.subarray(0, Math.max(0, start.search(/\r?\n\r?\n/)));
  const [, charset] = start.match(/charset="?([\w-]+)/i) ?? [];
  if (isUtf8(headers) || !charset) return source;
  try {
    return Buffer.concat([
      Buffer.from(new TextDecoder(charset).decode(headers)),
      source.subarray(headers.length),
    ]);
  } catch {
    return source;
  }
}

function headingOf({ headers, subject = "" }: Email): Heading {
  const authors = headers.flatMap(({ key, value }) =>
    key === "from" ? addressParser(value, { flatten: true }) : [],
  );
  // "Lee, Ann <ann@acme.com>" reads as a name with no address, and then the author.
  const [author, ...others] = authors.filter(({ address }) => address !== "");
  return {
    sender: others.length === 0 && author?.address && isAddress(author.address) ? author.address : undefined,
    subject: line(subject),
    headers: new Map(headers.toReversed().map(({ key, value }) => [key, value])),
    results: headers.flatMap(({ key, value }) => (key === "authentication-results" ? value : [])),
  };
}

function addressesIn(list: Address[] = []): string[] {
  return list
    .flatMap((entry) => entry.group ?? entry)
    .slice(0, LONGEST.list)
    .flatMap(({ address }) => (address ? line(address).toLowerCase() : []));
}

/** Printable ASCII only, since these go into the headers of a reply. */
function idsIn(header = ""): string[] {
  return header.match(/<[!-;=?-~]{1,250}>/g) ?? [];
}

function line(text: string): string {
  return clip(oneLine(text.replace(/\p{Cc}/gu, " ")), LONGEST.line);
}

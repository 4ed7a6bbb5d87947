// What a server answered, as something that a model can read.
import { MIMEType } from "node:util";
import { clip } from "../../lib/text.ts";
import type { CallOutcome } from "../tool.ts";

const LARGEST_BYTES = 5 * 1024 * 1024;
const DEEPEST_HTML = 200;

interface Wanted {
  select?: string | undefined;
  raw?: boolean | undefined;
}

export async function readPage(response: Response, { select, raw }: Wanted): Promise<CallOutcome> {
  const { bytes, isWhole } = await readAtMost(response, LARGEST_BYTES);
  const type = typeOf(response);
  if (response.ok && isWhole && /^image\/(?!svg)/.test(type.essence)) {
    const images = [{ mimeType: type.essence, base64: bytes.toString("base64") }];
    return { kind: "done", text: `[An image: ${type.essence}]`, images };
  }
  const decoded = decode(bytes, type);
  if (decoded.slice(0, 4000).includes("\0") || type.essence === "application/pdf")
    return { kind: "failed", text: `${response.url} is ${type.essence}, which is not text.` };

  const isHtml = type.subtype.includes("html") && !raw;
  const text = isHtml ? await textOfHtml(decoded, response.url, response.ok ? select : undefined) : decoded;
  if (!response.ok)
    return { kind: "failed", text: `${response.url} answered ${response.status}. ${clip(text, 2000)}` };
  // A watch on a page that has been rebuilt must not go on finding nothing, and so nothing new.
  if (isHtml && select && !text)
    return { kind: "failed", text: `No text on ${response.url} matches ${select}.` };
  return { kind: "done", text: isWhole ? text : `[Cut: only its first 5 MiB were read.]\n${text}` };
}

async function readAtMost({ body }: Response, most: number): Promise<{ bytes: Buffer; isWhole: boolean }> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of body ?? []) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > most) break;
  }
  return { bytes: Buffer.concat(chunks, Math.min(size, most)), isWhole: size <= most };
}

function typeOf({ headers }: Response): MIMEType {
  try {
    return new MIMEType(headers.get("Content-Type") ?? "");
  } catch {
    return new MIMEType("text/plain");
  }
}

function decode(bytes: Buffer, { params }: MIMEType): string {
  const declared = bytes
    .toString("latin1", 0, 2000)
    .match(/<(?:meta[^>]+charset|\?xml[^>]+encoding)=["']?([\w-]+)/i);
  try {
    return new TextDecoder(params.get("charset") ?? declared?.[1]).decode(bytes);
  } catch {
    return bytes.toString();
  }
}

async function textOfHtml(html: string, address: string, select: string | undefined): Promise<string> {
  const { convert } = await import("html-to-text");
  const pathRewrite = (path: string): string =>
    URL.canParse(path, address) ? new URL(path, address).href : path;
  const asWritten = { uppercase: false };
  return convert(html, {
    wordwrap: false,
    limits: { maxDepth: DEEPEST_HTML },
    ...(select && { baseElements: { selectors: [select], returnDomByDefault: false } }),
    selectors: [
      { selector: "a", options: { pathRewrite, hideLinkHrefIfSameAsText: true, linkBrackets: ["(", ")"] } },
      {
        selector: "table",
        format: "dataTable",
        options: { uppercaseHeaderCells: false, maxColumnWidth: 1000 },
      },
      ...["img", "svg", "noscript"].map((selector) => ({ selector, format: "skip" })),
      ...[1, 2, 3, 4, 5, 6].map((level) => ({ selector: `h${level}`, options: asWritten })),
    ],
  }).trim();
}

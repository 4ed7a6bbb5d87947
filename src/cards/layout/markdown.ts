// A model's Markdown as blocks, with nothing left out but markup. Only URLs that are vouched for become links, and only to themselves.
import { DomUtils, parseDocument } from "htmlparser2";
import type { MarkedToken, Token, Tokens } from "marked";
import { clip, head, oneLine } from "../../lib/text.ts";
import { KnownUrls } from "../../lib/urls.ts";
import type { Block, ListItem, Span } from "../seam/card.ts";
import { lexMarkdown } from "./markdown-lexer.ts";

type Style = Omit<Span, "text">;

export function markdownToBlocks(markdown: string, links: string[] = []): Block[] {
  const tokens = lexMarkdown(markdown);
  return tokens ? toBlocks(tokens, new KnownUrls(links)) : [{ kind: "text", spans: [{ text: markdown }] }];
}

/** The first line that says something, without its markup. */
export function headline(markdown: string, length = 120): string {
  const lines = head(markdown, 1000).split("\n");
  const isFence = (line: string): boolean => /^\s*```[\w+#-]*\s*$/.test(line);
  const at = lines.findIndex((line) => /[\p{L}\p{N}]/u.test(line) && !isFence(line));
  const line = head(lines[at] ?? markdown, 1000).trim();
  const isCode = at > 0 && lines.slice(0, at).filter(isFence).length % 2 === 1;
  return clip(oneLine(isCode ? line : markdownToBlocks(line).flatMap(textOf).join(" ")), length);
}

export function plain(spans: Span[]): string {
  return spans.map((span) => span.text).join("");
}

function textOf(block: Block): string[] {
  // What is struck out would otherwise read as if it held.
  const unstyled = (spans: Span[]): string =>
    spans.map(({ text, strike }) => (strike ? `~~${text}~~` : text)).join("");
  if (block.kind === "list")
    return block.items.map(
      ({ number, spans }) => (number === undefined ? "" : `${number}. `) + unstyled(spans),
    );
  return "spans" in block ? [unstyled(block.spans)] : "text" in block ? [block.text] : [];
}

function toBlocks(tokens: Token[], links: KnownUrls): Block[] {
  return (tokens as MarkedToken[]).flatMap((token, at): Block[] => {
    if (token.type === "paragraph" && isInColumns(token.raw))
      return [{ kind: "code", text: token.raw.trimEnd() }];
    if (onlyLooksLikeMarkup(tokens, at)) {
      const text = token.raw.trim();
      const inline = lexMarkdown(text, "inline");
      return [{ kind: "text", spans: inline ? toSpans(inline, links) : [{ text }] }];
    }
    switch (token.type) {
      case "space":
        return [];
      case "hr":
        return [{ kind: "divider" }];
      case "heading":
        return [{ kind: "text", spans: toSpans(token.tokens, links, { bold: true }) }];
      case "code":
        return [{ kind: "code", text: codeOf(token) }];
      case "blockquote":
        return toBlocks(token.tokens, links).map((block) =>
          block.kind === "text" ? { ...block, kind: "quote" } : block,
        );
      case "list":
        return [{ kind: "list", items: toItems(token, links, 0) }];
      case "table": {
        const cells = (row: Tokens.TableCell[]): Span[][] =>
          row.map((cell) => toSpans(cell.tokens, links).map(withLineBreaks));
        return [{ kind: "table", header: cells(token.header), rows: token.rows.map(cells) }];
      }
      default:
        return [{ kind: "text", spans: toSpans([token], links) }];
    }
  });
}

/**
 * "> 90% full" is a comparison, "# of orders" a number and "* * * * *" a cron pattern. Lines that begin with + and -
 * are a difference, in which bullets would hide the signs.
 */
function onlyLooksLikeMarkup(tokens: Token[], at: number): boolean {
  const { type, raw = "" } = tokens[at] ?? {};
  if (type === "blockquote") return /^ *> ?(?:=|\p{Sc}\d|\d+(?![\d.)] )|\d+\.\d)/mu.test(raw);
  if (type === "heading") return /^ *# of\b/.test(raw);
  if ((type === "list" || type === "hr") && /^ *\*(?: +[\d*][\d*/,-]*){4}(?!\S)/m.test(raw)) return true;
  const isAdded = (token: Token): boolean => token.type === "list" && /^\s*\+/.test(token.raw);
  return type === "list" && tokens.slice(Math.max(0, at - 1), at + 2).some(isAdded);
}

/** What `df` or `kubectl get` prints can be read only with its spaces kept. Two after a full stop are no column. */
function isInColumns(text: string): boolean {
  const lines = text.trimEnd().split("\n");
  return (
    lines.length > 1 &&
    lines.every((line) => /[^\s.!?](?: {2}|\t)/.test(line.trimEnd())) &&
    !/\*\*|`|:\/\//.test(text)
  );
}

/** What follows the opening fence is left out only if it is the name of a language. */
function codeOf({ lang = "", text }: Tokens.Code): string {
  return text && /^(?:[a-z][\w+#-]*)?$/i.test(lang) ? text : `${lang}\n${text}`.trim();
}

/** A cell has no other way to begin a new line. */
function withLineBreaks(span: Span): Span {
  return span.code ? span : { ...span, text: span.text.replace(/<br ?\/?>/gi, "\n") };
}

function toItems(list: Tokens.List, links: KnownUrls, depth: number): ListItem[] {
  const written = list.items.map(({ raw }) => Number.parseInt(raw, 10));
  // Markdown lets every item be numbered 1. Any other numbers are the writer's own.
  const numbers = written.every((number) => number === 1) ? written.map((_, index) => index + 1) : written;
  return list.items.flatMap((item, index) => {
    const box = item.task ? [{ text: item.checked ? "☑ " : "☐ " }] : [];
    let open: ListItem | undefined = { spans: box, depth, number: list.ordered ? numbers[index] : undefined };
    const items = [open];
    const parts = (item.tokens as MarkedToken[]).filter(
      ({ type }) => type !== "space" && type !== "checkbox",
    );
    for (const [at, part] of parts.entries()) {
      if (part.type === "list" && !onlyLooksLikeMarkup(parts, at)) {
        items.push(...toItems(part, links, depth + 1));
        open = undefined;
      } else if (open) {
        open.spans.push(...(at > 0 ? [{ text: "\n" }] : []), ...toSpans([part], links));
      } else {
        open = { spans: toSpans([part], links), depth: depth + 1 };
        items.push(open);
      }
    }
    return items;
  });
}

function toSpans(tokens: Token[], links: KnownUrls, style: Style = {}): Span[] {
  const spans: Span[] = [];
  // Neighbouring text is searched as one, since a known URL may run on past where the lexer ended it.
  let text = "";
  for (const [at, token] of (tokens as MarkedToken[]).entries()) {
    const part = read(token, links, style, text, tokens[at + 1]?.raw ?? "");
    if (typeof part === "string") text += part;
    else {
      spans.push(...withLinks(text, links, style), ...part);
      text = "";
    }
  }
  return [...spans, ...withLinks(text, links, style)];
}

function read(
  token: MarkedToken,
  links: KnownUrls,
  style: Style,
  before: string,
  after: string,
): Span[] | string {
  switch (token.type) {
    case "strong":
      return toSpans(token.tokens, links, { ...style, bold: true });
    case "em":
      return toSpans(token.tokens, links, { ...style, italic: true });
    case "del":
      return toSpans(token.tokens, links, { ...style, strike: true });
    case "codespan":
      return withLinks(token.text, links, { ...style, code: true });
    case "code":
      return withLinks(codeOf(token), links, { ...style, code: true });
    case "br":
      return token.raw.replaceAll(" ", "");
    case "checkbox":
      return "";
    case "escape": {
      // In `C:\logs\*.txt`, `\\host` and `\d+\.\d+` the backslash is meant.
      const isInPath = /(?:\\\S*|\b[a-z]:)$/i.test(before.slice(-100)) || after.startsWith(".");
      return "*_~`".includes(token.text) && !isInPath ? token.text : token.raw;
    }
    case "link":
    case "image": {
      const { href, title, text, raw } = token;
      // Such as `handlers[0](event)`.
      if (!/^https?:\/\//.test(href)) return raw;
      if (raw === href) return raw;
      const address = [
        ...withLinks(href, links, style),
        ...withLinks(title ? ` ${title}` : "", links, style),
      ];
      if (text === href || text === "") return address;
      return [
        ...toSpans(token.tokens, links, style),
        { ...style, text: " (" },
        ...address,
        { ...style, text: ")" },
      ];
    }
    case "paragraph":
    case "text":
      return token.tokens ? toSpans(token.tokens, links, style) : decode(token.raw);
    default:
      return token.raw.trimEnd();
  }
}

function withLinks(text: string, links: KnownUrls, style: Style): Span[] {
  const spans: Span[] = [];
  let from = 0;
  for (const { url, index, isKnown } of links.findIn(text)) {
    spans.push({ ...style, text: text.slice(from, index) });
    spans.push(isKnown ? { ...style, text: url, link: true } : { ...style, text: url, code: true });
    from = index + url.length;
  }
  return [...spans, { ...style, text: text.slice(from) }].filter((span) => span.text !== "");
}

/** HTML's named characters, less those that cannot be seen. */
function decode(text: string): string {
  const read = new Map([["&nbsp;", " "]]);
  return text.replace(/&[a-z][a-z\d]{1,30};/gi, (entity) => {
    const character = read.get(entity) ?? characterOf(entity);
    read.set(entity, character);
    return character;
  });
}

function characterOf(entity: string): string {
  const text = DomUtils.textContent(parseDocument(entity));
  // HTML would also read the start of a longer name, and make ¬es; of &notes;.
  return /.;$|\p{C}/u.test(text) ? entity : text;
}

// The text of a message, from its plain parts, its HTML, or both.
import { compile, type DomNode, type FormatCallback } from "html-to-text";
import type { Email } from "postal-mime";
import { head, oneLine } from "../../lib/text.ts";

/** Converting blocks the whole service, and its cost depends on the count more than on size. */
const MOST_HTML = { characters: 500_000, tagsAndLines: 20_000 };
/** Two renderings of one message differ a little, in their links, bullets and footers. */
const SHARE_OF_SAME_WORDS = 0.8;
const BETWEEN_CELLS = " | ";

export interface Body {
  /** The plain part as it was written, since steps and filters take it apart. With none, the HTML as text. */
  text: string;
  /** The HTML as text, where it says more than the plain part. */
  fromHtml?: string;
}

/** Many senders put only "View this in HTML" in the plain part, or flatten a table there. */
export function bodyOf({ text = "", html }: Pick<Email, "text" | "html">): Body {
  const plain = text.replaceAll("\r\n", "\n").trim();
  const rich = html ? textOfHtml(html) : "";
  if (!plain || !rich) return { text: plain || rich };
  const saysNoMore = covers(wordsIn(plain), wordsIn(rich)) && !rich.includes(BETWEEN_CELLS);
  return saysNoMore ? { text: plain } : { text: plain, fromHtml: rich };
}

export function textOfHtml(html: string): string {
  const markup = html.replace(/;base64,[\w+/=]+/g, "");
  const end = Math.min(MOST_HTML.characters, endOfFirst(MOST_HTML.tagsAndLines, /[<\n]/g, markup));
  const cut = markup.length > end ? "\n[Cut: the rest of this message was not read.]" : "";
  return htmlToText(head(markup, end)).trim() + cut;
}

/** Where the text would have to be cut to hold no more than `most` matches. */
export function endOfFirst(most: number, pattern: RegExp, text: string): number {
  let seen = 0;
  for (const { index } of text.matchAll(pattern)) if (++seen > most) return index;
  return text.length;
}

function wordsIn(text: string): Set<string> {
  const prose = head(text, MOST_HTML.characters).replace(/https?:\S+/g, "");
  return new Set(prose.toLowerCase().match(/\p{Script=Han}|[^\p{Script=Han}\p{P}\p{S}\p{C}\s]+/gu));
}

/** One missing figure may be the amount or the order that the mail is about. */
function covers(words: Set<string>, others: Set<string>): boolean {
  const missing = [...others].filter((word) => !words.has(word));
  const isMostlySame = others.size - missing.length >= others.size * SHARE_OF_SAME_WORDS;
  return isMostlySame && !missing.some((word) => /\d/.test(word));
}

const childrenNamed = (node: DomNode, ...names: string[]): DomNode[] =>
  node.children.filter(({ name = "" }) => names.includes(name));

function holdsTable(table: DomNode): boolean {
  const left = [...table.children];
  for (let node = left.pop(); node; node = left.pop()) {
    if (node.name === "table") return true;
    left.push(...(node.children ?? []));
  }
  return false;
}

/** A table of data gets a line for each row. Mail is also laid out with tables, and those are read cell by cell. */
const formatTable: FormatCallback = (table, walk, builder) => {
  const rows = [table, ...childrenNamed(table, "thead", "tbody", "tfoot")]
    .flatMap((part) => childrenNamed(part, "tr"))
    .map((row) => childrenNamed(row, "td", "th"));
  const isData = rows.filter((cells) => cells.length > 1).length > 1 && !holdsTable(table);
  builder.openBlock({ leadingLineBreaks: 2 });
  walk(isData ? childrenNamed(table, "caption") : table.children, builder);
  for (const cells of isData ? rows : []) {
    builder.openBlock({ leadingLineBreaks: 1 });
    for (const [index, cell] of cells.entries()) {
      if (index > 0) builder.addInline(BETWEEN_CELLS);
      walk(cell.children, builder);
    }
    builder.closeBlock({ trailingLineBreaks: 1, blockTransform: oneLine });
  }
  builder.closeBlock({
    trailingLineBreaks: 2,
    blockTransform: (text) => (isData ? text.replace(/\n+/g, "\n") : text),
  });
};

const htmlToText = compile({
  wordwrap: false,
  limits: { maxDepth: 100 },
  formatters: { formatTable },
  selectors: [
    { selector: "img", format: "skip" },
    { selector: "title", format: "skip" },
    { selector: "a", options: { hideLinkHrefIfSameAsText: true } },
    { selector: "table", format: "formatTable" },
    // The cells of a layout would otherwise run together.
    ...["td", "th"].map((selector) => ({
      selector,
      format: "block",
      options: { leadingLineBreaks: 1, trailingLineBreaks: 1 },
    })),
  ],
});

// How a chat message is written out as text. Both adapters use these, so that a skill reads the same from either.
import type { Enclosure } from "../../lib/enclosure.ts";

export type { Enclosure };

/** A reader knows a person or a channel by name, and a tool by id, so both are given where both are known. */
export function nameAndId(name: string | null | undefined, id: string | null | undefined): string {
  return name && id && name !== id ? `${name} (${id})` : name || id || "";
}

/** In words, since a model may take a line between tildes for one that still holds. */
export function struckOut(text: string): string {
  return text.replace(/\S(?:[^\n]*\S)?/g, (line) => `[struck out: ${line}]`);
}

/** Joins the pieces of a paragraph. Neighbours that are struck out share one mark. */
export function joinPieces(pieces: { text: string; isStruck: boolean }[]): string {
  const merged: typeof pieces = [];
  for (const piece of pieces) {
    const last = merged.at(-1);
    if (last?.isStruck === piece.isStruck) last.text += piece.text;
    else merged.push({ ...piece });
  }
  return merged.map(({ text, isStruck }) => (isStruck ? struckOut(text) : text)).join("");
}

/** One line for each row, with its empty cells kept so that the columns line up. */
export function tableText(rows: string[][]): string {
  const cell = (text: string): string => text.trim().replaceAll("|", "\\|").replaceAll("\n", " ");
  return rows.map((row) => `| ${row.map(cell).join(" | ")} |`).join("\n");
}

export function joinLines(lines: (string | null | undefined)[]): string {
  return lines.filter((line) => line?.trim()).join("\n");
}

/** For a message that is itself being read as outside content, where its parts need not be kept apart. */
export function withEnclosures(words: string, enclosures: Enclosure[]): string {
  const parts = enclosures.map(({ kind, author, text }) =>
    kind === "forwarded"
      ? `[forwarded${author ? ` from ${author}` : ""}]\n${text.replace(/^/gm, "> ")}`
      : text,
  );
  return joinLines([words, ...parts]);
}

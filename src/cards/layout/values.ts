// Values as text that a person can trust to be all there is.

import { asText, type JsonObject } from "../../lib/json.ts";
import type { Value } from "../seam/card.ts";
import { markOuterSpaces } from "./outer-spaces.ts";

/** Characters that would hide or reorder text are spelled out. Emoji keep their joiners. */
export function visible(text: string): string {
  return text.replace(
    /(?![\n\t]|\r\n|(?<=[\p{Extended_Pictographic}\p{Emoji_Modifier}]\uFE0F?)\u200D)[\p{Cc}\p{Cf}\p{Cs}]/gu,
    (character) => `‹U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}›`,
  );
}

export function allValues(args: JsonObject): Value[] {
  return Object.entries(args).map(([label, value]) => {
    const compact = asText(value);
    const text = compact.length > 60 ? asText(value, 2) : compact;
    return { label: visible(label), text: visible(markOuterSpaces(text) || '""') };
  });
}

export function isEmpty(value: unknown): boolean {
  return value === null || value === "" || (typeof value === "object" && Object.keys(value).length === 0);
}

// Slack rewrites what a person types: links and mentions go into angle brackets, three characters become
// entities, and emoji become :codes:. This writes it back.
import { z } from "zod";
import { nameAndId, struckOut } from "../../src/cards/seam/message-text.ts";

/** The names of people and channels, by id. A message gives only the ids. An empty name leaves its mention out. */
export type Names = ReadonlyMap<string, string>;

const ENTITIES: Record<string, string> = { "&amp;": "&", "&lt;": "<", "&gt;": ">" };

/** Only the forms that Slack writes, since a command's text may arrive with its own brackets unescaped. */
const MARKUP = /<([@#!][^\s<>|]+|[a-z][a-z\d+.-]*:[^\s<>|]+)(?:\|([^<>]*))?>/gi;

const parent = z.object({ elements: z.array(z.unknown()) });
const emoji = z.object({
  type: z.literal("emoji"),
  name: z.string(),
  unicode: z.string().regex(/^[\da-f]{2,5}(-[\da-f]{2,5})*$/),
  skin_tone: z.number().optional(),
});

/** A message's `blocks` say which character each of its emoji codes stands for. */
export function decodeText(text: string, blocks?: unknown, names?: Names): string {
  const decoded = text
    .replace(MARKUP, (_, target: string, label?: string) => decodeMarkup(target, label, names))
    .replace(/&(amp|lt|gt);/g, (entity) => ENTITIES[entity] ?? entity);
  return emojiIn(blocks).reduce((result, { code, character }) => result.replace(code, character), decoded);
}

const STRUCK = /(?<![^\s(*_])~([^\s~](?:[^~\n]*[^\s~])?)~(?![^\s.,;:!?)*_])/g;

/** For text that an app wrote, in which only the tildes say what is struck out. */
export function decodeMrkdwn(text: string, names?: Names): string {
  return decodeText(text, undefined, names).replace(STRUCK, (_, struck: string) => struckOut(struck));
}

/** `target` and `label` are the two halves of what Slack puts in angle brackets. */
export function decodeMarkup(target: string, label: string | undefined, names?: Names): string {
  if (/^[@#]/.test(target)) {
    const id = target.slice(1);
    if (names?.get(id) === "") return "";
    return target.charAt(0) + nameAndId(label || names?.get(id), id);
  }
  const [, group] = target.match(/^!subteam\^(.+)/) ?? [];
  if (group) return `@${nameAndId(label?.replace(/^@/, ""), group)}`;
  if (target.startsWith("!")) return label || `@${target.slice(1)}`;
  if (!label) return target;
  const wasTypedBare = target === label || target.replace(/^[^:]+:(\/\/)?/, "") === label;
  return wasTypedBare ? label : `${label} (${target})`;
}

export function emojiIn(node: unknown): { code: string; character: string }[] {
  if (Array.isArray(node)) return node.flatMap(emojiIn);
  const found = emoji.safeParse(node).data;
  if (!found) return parent.safeParse(node).data?.elements.flatMap(emojiIn) ?? [];
  const code = `:${found.name}:${found.skin_tone ? `:skin-tone-${found.skin_tone}:` : ""}`;
  const codePoints = found.unicode.split("-").map((hex) => Number.parseInt(hex, 16));
  return [{ code, character: String.fromCodePoint(...codePoints) }];
}

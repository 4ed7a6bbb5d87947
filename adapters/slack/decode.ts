// Slack rewrites what a person types: links and mentions go into angle brackets, three characters become
// entities, and emoji become :codes:. This writes it back.
import { z } from "zod";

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
export function decodeText(text: string, blocks?: unknown): string {
  const decoded = text
    .replace(MARKUP, (_, target: string, label?: string) => decodeMarkup(target, label))
    .replace(/&(amp|lt|gt);/g, (entity) => ENTITIES[entity] ?? entity);
  return emojiIn(blocks).reduce((result, { code, character }) => result.replace(code, character), decoded);
}

function decodeMarkup(target: string, label: string | undefined): string {
  if (/^[@#]/.test(target)) return label ? target.charAt(0) + label : target;
  if (target.startsWith("!")) return label || `@${target.slice(1)}`;
  if (!label) return target;
  const wasTypedBare = target === label || target.replace(/^[^:]+:(\/\/)?/, "") === label;
  return wasTypedBare ? label : `${label} (${target})`;
}

function emojiIn(node: unknown): { code: string; character: string }[] {
  if (Array.isArray(node)) return node.flatMap(emojiIn);
  const found = emoji.safeParse(node).data;
  if (!found) return parent.safeParse(node).data?.elements.flatMap(emojiIn) ?? [];
  const code = `:${found.name}:${found.skin_tone ? `:skin-tone-${found.skin_tone}:` : ""}`;
  const codePoints = found.unicode.split("-").map((hex) => Number.parseInt(hex, 16));
  return [{ code, character: String.fromCodePoint(...codePoints) }];
}

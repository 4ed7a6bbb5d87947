// From a message's content back to what the person typed.
import { z } from "zod";
import { joinPieces, nameAndId } from "../../src/cards/seam/message-text.ts";

const textContent = z.object({ text: z.string() });
const postNode = z.object({
  tag: z.string(),
  text: z.string().optional(),
  href: z.string().optional(),
  user_id: z.string().optional(),
  user_name: z.string().nullish(),
  style: z.array(z.string()).nullish(),
  image_key: z.string().optional(),
  file_key: z.string().optional(),
});
const postContent = z.object({ title: z.string().nullish(), content: z.array(z.array(postNode)) });

const fileContent = postNode
  .pick({ image_key: true, file_key: true })
  .extend({ file_name: z.string().optional() });

const MENTION = /(@_user_\d+|@_all)( ?)/g;
/** A text that has been edited comes back with each line in a tag. */
const EDITOR_PARAGRAPHS = /^<p>.*<\/p>$/s;
const LINK = /\[([^[\]\n]*)\]\(((?:https?:\/\/|mailto:)(?:[^\s()]|\([^\s()]*\))+)\)/g;

/** What stands for each mention, by its key. */
export type Names = Map<string, string>;

/** An event gives a mention's id in several kinds, and the REST API gives only the open_id. */
export const mention = z.object({
  key: z.string(),
  id: z
    .union([z.string(), z.object({ open_id: z.string().nullish() }).transform(({ open_id }) => open_id)])
    .nullish(),
  name: z.string().nullish(),
});

/** A mention of `bot` only says whom the message is for, and is left out. */
export function namesOf(mentions: z.infer<typeof mention>[], bot?: string): Names {
  return new Map(
    mentions.map(({ key, id, name }) => [key, bot && id === bot ? "" : `@${nameAndId(name, id)}`]),
  );
}

/** Undefined if the message holds no text. */
export function decodeContent(type: string, content: string, names: Names): string | undefined {
  const json = parseJson(content);
  if (type === "post") return decodePost(json, names);
  if (type !== "text") return undefined;
  return textContent
    .safeParse(json)
    .data?.text.replace(EDITOR_PARAGRAPHS, (all) => all.slice(3, -4).replaceAll("</p><p>", "\n"))
    .replace(MENTION, (_, key: string, space: string) => {
      const name = names.get(key) ?? key;
      return name && name + space;
    })
    .replace(LINK, (_, label: string, target: string) => undoLink(label, target))
    .trim();
}

export interface Resource {
  messageId: string;
  type: "file" | "image";
  key: string;
  name: string;
}

/** The files and pictures in a message. Feishu does not hand over a sticker, or what is in a folder. */
export function resourcesIn(messageId: string, type: string, content: string): Resource[] {
  const json = parseJson(content);
  const parts: z.infer<typeof fileContent>[] = ["file", "image", "media"].includes(type)
    ? [fileContent.safeParse(json).data ?? {}]
    : (type === "post" && postContent.safeParse(json).data?.content.flat()) || [];
  // A video has a picture too, which is only its cover.
  return parts.flatMap(({ file_key, image_key, file_name }): Resource[] => {
    if (file_key) return [{ messageId, type: "file", key: file_key, name: file_name ?? "file" }];
    return image_key ? [{ messageId, type: "image", key: image_key, name: "image" }] : [];
  });
}

function decodePost(json: unknown, names: Names): string | undefined {
  const { data } = postContent.safeParse(json);
  if (!data) return undefined;
  const textOf = ({ text = "", href, user_id = "", user_name }: z.infer<typeof postNode>): string => {
    if (user_id) return names.get(user_id) ?? `@${nameAndId(user_name, user_id.replace(/^@_/, ""))}`;
    return href ? undoLink(text, href) : text;
  };
  const paragraphs = data.content.map((nodes) =>
    joinPieces(
      nodes.map((node) => ({ text: textOf(node), isStruck: !!node.style?.includes("lineThrough") })),
    ),
  );
  return [data.title ?? "", ...paragraphs].join("\n").trim() || undefined;
}

/** The client turns a typed address into a link. A link that was given a label keeps its target too. */
export function undoLink(label: string, target: string): string {
  const wasTyped = ["", "http://", "https://", "mailto:"].some((scheme) => scheme + label === target);
  if (wasTyped) return label;
  return label === "" ? target : `${label} (${target})`;
}

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

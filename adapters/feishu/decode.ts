// From a message's content back to what the person typed.
import { z } from "zod";

const textContent = z.object({ text: z.string() });
const postNode = z.object({
  tag: z.string(),
  text: z.string().optional(),
  href: z.string().optional(),
  user_id: z.string().optional(),
  image_key: z.string().optional(),
  file_key: z.string().optional(),
});
const postContent = z.object({ title: z.string().nullish(), content: z.array(z.array(postNode)) });

const fileContent = postNode
  .pick({ image_key: true, file_key: true })
  .extend({ file_name: z.string().optional() });

const MENTION = /(@_user_\d+|@_all)( ?)/g;
const LINK = /\[([^[\]\n]*)\]\(((?:https?:\/\/|mailto:)(?:[^\s()]|\([^\s()]*\))+)\)/g;

/** What stands for each mention, by its key. */
type Names = Map<string, string>;

/** Undefined if the message holds no text. */
export function decodeContent(type: string, content: string, names: Names): string | undefined {
  const json = parseJson(content);
  if (type === "post") return decodePost(json, names);
  if (type !== "text") return undefined;
  return textContent
    .safeParse(json)
    .data?.text.replace(MENTION, (_, key: string, space: string) => {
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
  const paragraphs = data.content.map((nodes) =>
    nodes
      .map(({ text = "", href, user_id = "" }) => names.get(user_id) ?? (href ? undoLink(text, href) : text))
      .join(""),
  );
  return [data.title ?? "", ...paragraphs].join("\n").trim() || undefined;
}

/** The client turns a typed address into a link. A link that was given a label keeps its target too. */
function undoLink(label: string, target: string): string {
  const wasTyped = ["", "http://", "https://", "mailto:"].some((scheme) => scheme + label === target);
  if (wasTyped) return label;
  return label === "" ? target : `${label} (${target})`;
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

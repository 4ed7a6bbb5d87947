// Which chat a reference names, and whether a person is in it.
import { z } from "zod";
import { type Chat, type Place, ReadError } from "../../src/cards/seam/reading.ts";
import { type Api, read } from "./api.ts";
import { FeishuError } from "./errors.ts";

export const GROUP_MESSAGES = "im:message.group_msg";

/** Nothing but reading chat needs these, so an app may go without them. */
export const READING_SCOPES = ["im:chat:read", "im:chat.members:read", GROUP_MESSAGES];

/** No such chat, one that is dissolved or another tenant's, or one that the bot is not in. */
const OUT_OF_SIGHT = [232001, 232006, 232009, 232010, 232011, 232033, 99992356];

const details = z.object({
  data: z.object({
    name: z.string().nullish(),
    chat_mode: z.string().nullish(),
    chat_type: z.string().nullish(),
  }),
});
const listed = z.object({ chat_id: z.string(), name: z.string().nullish() });
const member = z.object({ member_id: z.string() });

export function pageOf<Item>(item: z.ZodType<Item>) {
  return z
    .object({
      data: z.object({
        items: z.array(item).nullish(),
        has_more: z.boolean().nullish(),
        page_token: z.string().nullish(),
      }),
    })
    .transform(({ data }) => ({
      items: data.items ?? [],
      next: (data.has_more && data.page_token) || undefined,
    }));
}

export function withQuery(path: string, query: Record<string, string | number | undefined>): string {
  const given = new URLSearchParams();
  for (const [name, value] of Object.entries(query)) if (value !== undefined) given.set(name, String(value));
  return `${path}?${given}`;
}

/** Feishu's links hold these ids among their parameters. */
export function locate(reference: string): Place | undefined {
  const chat = /(?:^#?|[=(])(oc_\w+)/.exec(reference)?.[1];
  return chat ? { chat, thread: /=(omt?_\w+)/.exec(reference)?.[1] } : undefined;
}

/** Feishu tells the bot only of chats that it is in. */
export async function findChats(
  api: Api,
  person: string,
  wanted: { id: string } | { name: string },
): Promise<[Chat, ...Chat[]]> {
  const found: Chat[] = [];
  for (const id of "id" in wanted ? [wanted.id] : await groupsNamed(api, wanted.name)) {
    const group = await chatWith(api, person, id).catch((error: unknown) => {
      if (!(error instanceof FeishuError && OUT_OF_SIGHT.includes(error.code ?? 0))) throw error;
    });
    if (group) found.push(group);
  }
  const [first, ...others] = found;
  if (!first) throw new ReadError("hidden");
  return [first, ...others];
}

async function groupsNamed(api: Api, wanted: string): Promise<string[]> {
  const ids: string[] = [];
  for await (const { chat_id, name } of itemsAt(api, "/im/v1/chats", listed))
    if (name?.trim().toLowerCase() === wanted.toLowerCase()) ids.push(chat_id);
  return ids;
}

/** Only their own id in the list of members counts. `is_in_chat` speaks of the bot, and a tenant may cap the list. */
async function chatWith(api: Api, person: string, id: string): Promise<Chat | undefined> {
  const path = `/im/v1/chats/${encodeURIComponent(id)}`;
  for await (const { member_id } of itemsAt(api, `${path}/members`, member)) {
    if (member_id !== person) continue;
    const { name, chat_mode, chat_type } = read(details, await api.call("GET", path)).data;
    return { id, name: name || undefined, isPrivate: chat_type !== "public" || chat_mode === "p2p" };
  }
  return undefined;
}

async function* itemsAt<Item>(api: Api, path: string, item: z.ZodType<Item>): AsyncIterable<Item> {
  let page_token: string | undefined;
  do {
    const page = read(pageOf(item), await api.call("GET", withQuery(path, { page_size: 100, page_token })));
    yield* page.items;
    page_token = page.next;
  } while (page_token);
}

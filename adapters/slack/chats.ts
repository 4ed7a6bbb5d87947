// Which conversation a reference names, and whether a person is in it.
import { WebAPIPlatformError, type WebClient } from "@slack/web-api";
import { z } from "zod";
import { type Chat, type Place, ReadError } from "../../src/cards/seam/reading.ts";
import { hasCode } from "./errors.ts";

/** Nothing but reading chat needs these, so an app may go without them. */
export const READING_SCOPES = ["channels:read", "groups:read", "users:read"];

/** Each kind is listed by itself, since Slack refuses a whole list for the lack of one kind's scope. */
const KINDS = [
  { types: "public_channel", scope: "channels:read" },
  { types: "private_channel", scope: "groups:read" },
  { types: "mpim", scope: "mpim:read" },
];

const listing = z.object({
  channels: z.array(
    z.object({ id: z.string(), name: z.string().optional(), is_private: z.boolean().optional() }),
  ),
});

/** Letters alone are a name that was typed in capitals. */
const ID = "[CDG](?=[A-Z]*[\\d_])[A-Z\\d_]{3,}";
const LINK = new RegExp(`\\.slack\\.com/(?:archives|client/\\w+)/(${ID})(?:/p(\\d+)(\\d{6}))?`);
/** Alone, as Slack marks up a mention, or beside the channel's name, as a mention is decoded. */
const MENTION = new RegExp(`^<?#?(${ID})(?:\\|[^>]*)?>?$|^#\\S+ \\(#?(${ID})\\)$`);

export function locate(reference: string): Place | undefined {
  const [, linked, seconds, micros] = LINK.exec(reference) ?? [];
  const root = /[?&]thread_ts=(\d+\.\d+)/.exec(reference)?.[1];
  if (linked) return { chat: linked, thread: root ?? (seconds && `${seconds}.${micros}`) };
  const [, alone, chat = alone] = MENTION.exec(reference) ?? [];
  return chat ? { chat } : undefined;
}

/** Asks only for the person's own list, so that no answer can depend on a conversation that they are not in. */
export async function findChat(
  client: WebClient,
  person: string,
  wanted: { id: string } | { name: string },
): Promise<[Chat]> {
  if ("id" in wanted && wanted.id.startsWith("D")) {
    const { channel } = await client.conversations.open({ users: person });
    if (channel?.id !== wanted.id) throw new ReadError("hidden");
    return [{ id: wanted.id, name: undefined, isPrivate: true }];
  }
  const lacking: string[] = [];
  for (const { types, scope } of KINDS.filter(({ types }) => "id" in wanted || types !== "mpim")) {
    try {
      for await (const page of client.paginate("users.conversations", { user: person, types, limit: 999 })) {
        const found = listing
          .parse(page)
          .channels.find(({ id, name }) =>
            "id" in wanted ? id === wanted.id : name === wanted.name.toLowerCase(),
          );
        if (found)
          return [
            {
              id: found.id,
              name: found.name,
              isPrivate: found.is_private !== false || types !== "public_channel",
            },
          ];
      }
    } catch (error) {
      if (!hasCode(error, "missing_scope")) throw error;
      if (types === "public_channel") throw new ReadError("scope", ungranted(error));
      lacking.push(scope);
    }
  }
  throw new ReadError("hidden", lacking);
}

/** All of them at once, so that the app has to be installed again only once. */
function ungranted(error: unknown): string[] {
  const granted = error instanceof WebAPIPlatformError ? error.data.response_metadata?.scopes : undefined;
  return READING_SCOPES.filter((scope) => !granted?.includes(scope));
}

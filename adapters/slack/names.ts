// The names of people and channels. A message gives only their ids.
import type { WebClient } from "@slack/web-api";
import { hasCode, toDeliveryError } from "./errors.ts";

/** Keeps each name until the process ends. */
export class NameBook {
  readonly names = new Map<string, string>();

  constructor(private readonly client: WebClient) {}

  /** Returns the scopes that it lacks, and never rejects: a person whom Slack will not name goes by their id. */
  async learn(ids: string[]): Promise<string[]> {
    for (const id of ids.filter((id) => /^[CG]/.test(id) && !this.names.has(id)))
      await this.#learnChannel(id);
    for (const id of ids.filter((id) => /^[UW]/.test(id))) {
      if (this.names.has(id)) continue;
      try {
        const { user } = await this.client.users.info({ user: id });
        this.names.set(id, user?.real_name || user?.profile?.display_name || user?.name || id);
      } catch (error) {
        if (hasCode(error, "missing_scope")) return ["users:read"];
        if (toDeliveryError(error).fault !== "unreachable") break;
      }
    }
    return [];
  }

  /** Whoever reads the message may not be in a private channel, so its name is not looked up for them. */
  async #learnChannel(id: string): Promise<void> {
    const found = await this.client.conversations.info({ channel: id }).catch(() => undefined);
    if (found) this.names.set(id, (found.channel?.is_private === false && found.channel.name) || id);
  }
}

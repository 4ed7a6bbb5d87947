// People's names. A message gives only their ids.
import type { WebClient } from "@slack/web-api";
import { hasCode, toDeliveryError } from "./errors.ts";

/** Keeps each name until the process ends. */
export class NameBook {
  readonly names = new Map<string, string>();

  constructor(private readonly client: WebClient) {}

  /** Returns the scopes that it lacks, and never rejects: a person whom Slack will not name goes by their id. */
  async learn(ids: string[]): Promise<string[]> {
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
}

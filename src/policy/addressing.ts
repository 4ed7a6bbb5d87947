// Who is asked about an Action, and who else may decide it.
import { audienceOf, type Config } from "../config/config.ts";
import type { RecipientRow, RunRow } from "../store/tables.ts";

export interface Directory {
  config: Config;
  /** People and channels that messages do not reach. */
  absent: ReadonlySet<string>;
}

export type Recipient = Pick<RecipientRow, "person" | "role" | "quiet">;

export function isReachable({ config, absent }: Directory, id: string): boolean {
  return !absent.has(id) && audienceOf(config).some((listed) => listed.id === id);
}

/** Who gets what cannot reach its own person. Nobody, if no admin can be reached either. */
export function standIn(directory: Directory): string | undefined {
  return directory.config.people.find(({ id, admin }) => admin && isReachable(directory, id))?.id;
}

export function recipientsOf(
  { owner, channel, trigger }: Pick<RunRow, "owner" | "channel" | "trigger">,
  directory: Directory,
): Recipient[] {
  const isInChannel = channel !== null && isReachable(directory, channel);
  const substitute = isInChannel || isReachable(directory, owner) ? undefined : standIn(directory);
  const approvers = directory.config.triggers.find(({ name }) => name === trigger)?.approvers ?? [];
  const all: Recipient[] = [
    { person: owner, role: "owner", quiet: isInChannel ? 1 : 0 },
    ...(isInChannel ? [{ person: channel, role: "channel", quiet: 0 } as const] : []),
    ...(substitute ? [{ person: substitute, role: "stand-in", quiet: 0 } as const] : []),
    ...approvers.map((person) => ({ person, role: "approver", quiet: 1 }) as const),
  ];
  return all.filter(({ person }, index) => all.findIndex((other) => other.person === person) === index);
}

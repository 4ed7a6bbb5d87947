// A message's reference is its id. In a group it has the group's id before it, because Feishu sends a reply to
// the chat of its parent, whoever it was meant for.

export const isGroup = (address: string) => address.startsWith("oc_");

export function refOf(address: string, id: string): string {
  return isGroup(address) ? `${address}:${id}` : id;
}

/** For a message that arrived, but whose id Feishu never gave. */
export function namelessRef(key: string): string {
  return `nameless ${key}`;
}

export function idOf(ref: string): string | undefined {
  return /^(?:oc_[\w-]+:)?(om_[\w-]+)$/.exec(ref)?.[1];
}

/** The id to reply to, unless the reply would then go somewhere other than `to`. */
export function parentIn(to: string, under = ""): string | undefined {
  const id = idOf(under);
  return id && refOf(to, id) === under ? id : undefined;
}

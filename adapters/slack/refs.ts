// A reference names a message by its conversation and time, or a Home tab by its person.

const HOME = "home";

type Target = { user: string } | { channel: string; ts: string };

export const isChannel = (address: string) => /^[CG]\w+$/.test(address);

export function homeRef(user: string): string {
  return `${HOME}:${user}`;
}

/** A reply's names its thread too, because Slack can neither post nor look under anything but a thread's root. */
export function messageRef(channel: string, ts: string, thread = ts): string {
  return thread === ts ? `${channel}:${ts}` : `${channel}:${ts}:${thread}`;
}

export function targetOf(ref: string): Target | undefined {
  const [place, id] = ref.split(":");
  if (!place || !id) return undefined;
  return place === HOME ? { user: id } : { channel: place, ts: id };
}

/** A person's ID may have changed since the message that this would go under. */
export function threadIn(channel: string, under: string | undefined): string | undefined {
  const [place, ts, thread = ts] = under?.split(":") ?? [];
  return place === channel ? thread : undefined;
}

// How a server is reached, with every variable expanded.

import { basename } from "node:path";
import { type Destination, destination } from "../destination.ts";

export interface Program {
  command: string;
  args: string[];
  env: Record<string, string>;
  cwd: string;
}

export interface Remote {
  transport: "http" | "sse";
  url: string;
  /** By lower-case name. */
  headers: Record<string, string>;
  oauth: { clientId?: string; clientSecret?: string; callbackPort?: number; scope?: string };
}

export type Launch = (Program | Remote) & {
  destination: Destination;
  callTimeoutMs: number;
  /** Names, each with an optional trailing `*`. */
  tools: string[];
  disabledTools: string[];
  /** Present if each person reaches it with their own account. */
  perPerson?: PerPerson;
};

export interface PerPerson {
  /** The names of the values that a person gives. With none, they sign in by OAuth. */
  values: string[];
  /** Stands for where the credentials go. They are never used for an entry with another. */
  receiver: string;
}

/** The same for each replica, and after a restore, wherever the home and the program are installed. */
export function destinationOfServer(way: Program | Remote, home: string, credentials: string[]): Destination {
  if ("url" in way) {
    // Such a server is reported, and never started.
    if (!URL.canParse(way.url)) return destination("", [way.url]);
    const { origin, pathname, searchParams } = new URL(way.url);
    return destination(
      origin,
      [pathname],
      { ...Object.fromEntries(searchParams), ...way.headers },
      credentials,
    );
  }
  const inAnyHome = (text: string): string => text.replaceAll(home, "~");
  const env = Object.fromEntries(Object.entries(way.env).map(([name, value]) => [name, inAnyHome(value)]));
  return destination("", [basename(way.command), ...way.args, way.cwd].map(inAnyHome), env, credentials);
}

/** Whether what is sent there cannot be read on the way. */
export function isPrivate(url: string): boolean {
  const { protocol, hostname } = new URL(url);
  return (
    protocol === "https:" || (protocol === "http:" && /^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname))
  );
}

/** Each OAuth scope once, from lists that are separated by spaces. */
export function scopesIn(...lists: (string | undefined)[]): string[] {
  return [...new Set(lists.join(" ").split(/\s+/).filter(Boolean))];
}

/** As it would be typed in a command. */
export function shellWord(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

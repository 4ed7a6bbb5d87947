// How a server is reached, with every variable expanded.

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
  callTimeoutMs: number;
  /** Names, each with an optional trailing `*`. */
  tools: string[];
  disabledTools: string[];
};

/** Whether what is sent there cannot be read on the way. */
export function isPrivate(url: string): boolean {
  const { protocol, hostname } = new URL(url);
  return (
    protocol === "https:" || (protocol === "http:" && /^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname))
  );
}

/** As it would be typed in a command. */
export function shellWord(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

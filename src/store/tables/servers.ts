// What is kept about each MCP server: its approval, its shared login, and people's own accounts.
import type { Flag, Json } from "./columns.ts";
import type { LoginLinkRow } from "./login-links.ts";

export interface LoginRow {
  server: string;
  /** Of the one URL that the tokens may go to. Hashed, since a URL can hold a key. */
  urlHash: string;
  /** Who issued the tokens, and to which client, as JSON. */
  issuer: string;
  accessToken: string;
  refreshToken: string | null;
  /** Somewhat before the access token expires, if that is known. */
  renewAt: number | null;
  /** Its issuer would not renew it. */
  lapsed: Flag;
}

/** One person's credentials for a `perPerson` server: the values that they gave, or their OAuth login. */
export interface AccountRow extends Pick<LoginRow, "server" | "refreshToken" | "renewAt"> {
  person: string;
  /** New each time that they log in, since it may then be another account. A renewed token keeps it. */
  id: string;
  /** Stands for the one address or program that the credentials may go to. */
  receiver: string;
  given: Json<Readonly<Record<string, string>>>;
  issuer: string | null;
  accessToken: string | null;
  /** The server refused it, or its issuer would not renew it. */
  lapsed: Flag;
  /** The tools that the server last offered this account, as JSON, so that they are known while nothing runs. */
  offer: string | null;
  savedAt: number;
}

export interface ServerTables {
  accounts: AccountRow;
  approvedServers: { name: string; fingerprint: string };
  logins: LoginRow;
  loginLinks: LoginLinkRow;
}

// What is kept about each MCP server: its approval and its login.
import type { Flag } from "./columns.ts";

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

export interface ServerTables {
  approvedServers: { name: string; fingerprint: string };
  logins: LoginRow;
}

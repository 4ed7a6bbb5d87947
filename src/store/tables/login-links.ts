// An OAuth login that a person has begun.

export interface LoginLinkRow {
  /** What the redirect that ends it will carry. */
  state: string;
  person: string;
  /** Theirs when they began. It changes with their chat ID, and when they leave. */
  passSalt: string | null;
  server: string;
  /** Of the server's URL and OAuth settings at that time. */
  entryHash: string;
  /** The link, its PKCE verifier and its issuer, as JSON. Null once it is used or cancelled. */
  signIn: string | null;
  createdAt: number;
}

// Reads a database URL as psql does. The driver has rules of its own for TLS, which refuse a private CA.
import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import type { ConnectionOptions } from "node:tls";
import type pg from "pg";

const MODES = ["disable", "allow", "prefer", "require", "verify-ca", "verify-full"];
/** The driver's own spellings. */
const ALIASES: Record<string, string> = {
  true: "verify-full",
  1: "verify-full",
  false: "disable",
  0: "disable",
  "no-verify": "require",
};

/** The ways to connect that the URL allows, in the order to try them. Throws if its TLS settings cannot be used. */
export function waysToConnect(url: string, env = process.env): pg.ClientConfig[] {
  const address = new URL(url);
  const take = (name: string): string | undefined => {
    const value = address.searchParams.get(name);
    address.searchParams.delete(name);
    return value || env[`PG${name.toUpperCase()}`] || undefined;
  };
  const [ssl, sslmode, root, cert, key, passphrase, negotiation] = [
    "ssl",
    "sslmode",
    "sslrootcert",
    "sslcert",
    "sslkey",
    "sslpassword",
    "sslnegotiation",
  ].map(take);
  const direct = negotiation === "direct" && ({ sslnegotiation: "direct" } as const);
  // Whoever names a certificate means it to be used, where psql would quietly do without.
  const asked = sslmode ?? ssl ?? (root || cert || direct ? "verify-full" : "prefer");
  const mode = ALIASES[asked] ?? asked;
  if (!MODES.includes(mode)) throw new Error(`sslmode must be one of ${MODES.join(", ")}, and is "${asked}"`);

  const common = { connectionString: address.href, fallback_application_name: "intray" };
  const plain = { ...common, ssl: false };
  const host = address.searchParams.get("host") ?? decodeURIComponent(address.hostname);
  if (mode === "disable" || host.startsWith("/")) return [plain];

  const ca = root === "system" ? undefined : readCertificate(root, "root.crt");
  const identity = {
    cert: readCertificate(cert, "postgresql.crt"),
    key: readCertificate(key, "postgresql.key"),
    passphrase,
  };
  const checks = checksFor(root === "system" ? "verify-full" : mode, ca);
  const encrypted = { ...common, ...direct, ssl: { ...identity, ...checks } };
  if (mode === "allow") return [plain, encrypted];
  return mode === "prefer" ? [encrypted, plain] : [encrypted];
}

function checksFor(mode: string, ca: string | undefined): ConnectionOptions {
  if (ca) return mode === "verify-full" ? { ca } : { ca, checkServerIdentity: () => undefined };
  // Anyone can get a certificate from a public CA, so with those the host's name is always checked.
  return { rejectUnauthorized: mode.startsWith("verify") };
}

function readCertificate(named: string | undefined, usualName: string): string | undefined {
  const path = named ?? join(homedir(), ".postgresql", usualName);
  if (existsSync(path)) return readFileSync(path, "utf8");
  if (named) throw new Error(`the certificate or key ${named} does not exist`);
  return undefined;
}

// Which of a person's credentials are masked, and where. Pure.
import { credentialsInLogin, isWord } from "../../config/credentials.ts";
import { Secrets } from "../../lib/secrets.ts";
import { type AccountRow, fromJson } from "../../store/tables/index.ts";

/** Those that are masked in everyone's text. One person's choice of `Monday` as a password must not garble the rest. */
export function secretsOf({ given, accessToken, refreshToken }: AccountRow): string[] {
  const keys = Object.entries(fromJson(given)).flatMap(([name, value]) => credentialsInLogin(value, name));
  return [...keys.filter((key) => !isOrdinaryText(key)), accessToken ?? "", refreshToken ?? ""];
}

/** Masks the other values. The only way for one to get out is in what its own server says. */
export function maskForOwnServer(account: AccountRow): (text: string) => string {
  const everywhere = secretsOf(account);
  const secrets = new Secrets();
  secrets.add(...Object.values(fromJson(account.given)).filter((value) => !everywhere.includes(value)));
  return (text) => secrets.mask(text);
}

function isOrdinaryText(value: string): boolean {
  return value.split(/\s+/).every((part) => isWord(part) || /^\d{1,9}$/.test(part));
}

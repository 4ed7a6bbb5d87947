// The address at which a browser ends after an OAuth sign-in.
import type { Remote } from "./launch.ts";

export const CALLBACK_PATH = "/callback";

/** `origin` is where the browser is sent, unless the entry's client was registered with a port of its own. */
export function redirectUrlFor({ oauth }: Pick<Remote, "oauth">, origin: string): string {
  // A client that was registered by hand, for this program or another, nearly always has `localhost`.
  return (oauth.callbackPort ? `http://localhost:${oauth.callbackPort}` : origin) + CALLBACK_PATH;
}

/** Takes an address as it was pasted, with any quotes or words around it. */
export function queryOf(address: string): URLSearchParams {
  return new URLSearchParams(address.match(/\?([^#\s"'>]*)/)?.[1]);
}

// A client's address and token, as lines for a shell. Hooks and cron jobs read them from a file in Intray's home, so
// that the token stands in no command line and in no other program's settings.

import { join } from "node:path";
import type { Config } from "../../config/config.ts";
import type { Home } from "../../config/home.ts";
import { readTextFile } from "../../config/text-file.ts";
import { urlOf } from "../../http/listen.ts";
import { liveHolder } from "../../store/lock-holder.ts";
import { shellWord } from "../../tools/mcp/launch.ts";
import { Refusal } from "../../words/refusal.ts";

export interface Access {
  url: string;
  token: string;
  /** The file that has both. */
  file: string;
  /** Whether the address came from --url, and so does not follow the service. */
  isUrlChosen: boolean;
}

const CHOSEN_URL = "# Connected with --url ";

export function accessFor(home: Home, config: Config, name: string, token: string, url?: string): Access {
  const file = join(home.clientTokens, `${name}.sh`);
  const earlier = readTextFile(file)
    ?.split("\n")
    .find((line) => line.startsWith(CHOSEN_URL))
    ?.slice(CHOSEN_URL.length);
  const chosen = url ?? earlier;
  const address = chosen === undefined ? (liveHolder(home)?.url ?? urlOf(config.listen)) : checked(chosen);
  return { url: address, token, file, isUrlChosen: chosen !== undefined };
}

export function exportLines({ url, token }: Access): string {
  return `export INTRAY_URL=${shellWord(url)}\nexport INTRAY_CLIENT_TOKEN=${shellWord(token)}\n`;
}

export function tokenFileText(access: Access): string {
  return exportLines(access) + (access.isUrlChosen ? `${CHOSEN_URL}${access.url}\n` : "");
}

function checked(address: string): string {
  const url = URL.parse(address);
  if (!url || !/^https?:$/.test(url.protocol) || url.href !== url.origin + url.pathname)
    throw new Refusal("invalid", "--url: Expected Intray's address, such as https://intray.example.com");
  return url.href.replace(/\/+$/, "");
}

// Feishu's set-up speaks Chinese or English. Slack's speaks English.
import type { Locale } from "../../cards/seam/card.ts";
import type { Env } from "../../config/variables.ts";
import { setup as en } from "../../words/en/setup.ts";
import { setup as zh } from "../../words/zh/setup.ts";
import type { Terminal } from "./terminal.ts";

export const SETUP_WORDS = { en, zh } satisfies Record<Locale, unknown>;

/** Asked in both languages, since nothing is known of the reader yet. The terminal speaks the answer from then on. */
export async function askLanguage(terminal: Terminal, env: Env): Promise<Locale> {
  const usual = env.FEISHU_DOMAIN === "lark" ? "en" : "zh";
  const locale = await terminal.choose<Locale>("语言 / Language", { zh: "中文", en: "English" }, usual);
  terminal.words = SETUP_WORDS[locale];
  return locale;
}

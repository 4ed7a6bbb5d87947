// What differs between platforms, and the steps that their guides share.

import { readFileSync } from "node:fs";
import { type Adapter, DeliveryError } from "../../cards/seam/adapter.ts";
import type { Locale } from "../../cards/seam/card.ts";
import { setVariables } from "../../config/edit.ts";
import type { Home } from "../../config/home.ts";
import type { Env } from "../../config/variables.ts";
import { packagePath } from "../../lib/package.ts";
import type { ChatPlatform } from "../../lib/platforms.ts";
import type { Terminal } from "./terminal.ts";

export interface Context {
  home: Home;
  /** `.env` under the process's variables, as they were when set-up began. */
  env: Env;
  /** The process's own. */
  inherited: Env;
  terminal: Terminal;
  /** The language that the person chose for set-up, if they were asked. Their cards are in it too. */
  locale?: Locale;
}

/** An app whose credentials are good and saved. */
export interface Guide {
  adapter: Adapter;
  /** The credentials were there before, so a person who was paired then still is. */
  isKept: boolean;
  /** What can only be done while the adapter is connected. Returns how to find the bot. */
  prepare(isPaired: boolean): Promise<string>;
  /** The likeliest first. */
  whyNoMessage: string[];
  whyNoClick: string[];
}

export function manifestOf(platform: ChatPlatform): unknown {
  return JSON.parse(readFileSync(packagePath("manifest", `${platform}.json`), "utf8"));
}

/** Undefined, once the cause has been told, if the platform refuses. A platform that is away is no refusal. */
export async function check<Result>(
  terminal: Terminal,
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<{ result: Result } | undefined> {
  for (;;) {
    try {
      return { result: await terminal.busy(work) };
    } catch (error) {
      if (!(error instanceof DeliveryError)) throw error;
      const cause = causeOf(terminal, error);
      if (error.fault !== "later" && error.fault !== "unsure") return void terminal.say("error", cause);
      terminal.say("error", cause, terminal.words.checkNetwork);
      await terminal.tryAgain();
    }
  }
}

export function causeOf({ words }: Terminal, error: DeliveryError): string {
  return words.platformError(error.message, "code" in error ? String(error.code) : "");
}

export function save({ home, inherited, terminal }: Context, values: Record<string, string>): void {
  setVariables(home, values);
  terminal.say("success", terminal.words.saved(Object.keys(values), home.env));
  for (const [name, value] of Object.entries(values)) {
    if ((inherited[name] ?? value) !== value) terminal.say("warn", terminal.words.outranked(name));
  }
}

// Asks about the person who was paired, and writes them into intray.yaml as an admin.

import type { Locale } from "../../cards/seam/card.ts";
import type { Config } from "../../config/config.ts";
import { setPerson } from "../../config/edit.ts";
import { loadConfig } from "../../config/load.ts";
import { configFile } from "../../config/schema.ts";
import { timeZone } from "../../config/time-fields.ts";
import type { ChatPlatform } from "../../lib/platforms.ts";
import { Refusal } from "../../words/refusal.ts";
import { hasDatabase } from "../database.ts";
import type { Context } from "./guide.ts";

export interface Admin {
  address: string;
  locale: Locale;
}

export async function enrol(context: Context, platform: ChatPlatform, address: string): Promise<Admin> {
  const { home, env, terminal } = context;
  const words = terminal.words.person;
  for (;;) {
    try {
      const config = loadConfig(home, env);
      const id =
        config.people.find((person) => person[platform] === address)?.id ?? (await askName(context, config));
      const known = config.people.find((person) => person.id === id);
      const timezone = await terminal.text(
        words.zone,
        worded(zoneFault, words.badZone),
        known?.timezone ?? machineZone(),
      );
      const locale = context.locale ?? (await askCardLanguage(context, known));
      setPerson(home, env, id, { [platform]: address, locale, timezone, admin: true });
      terminal.say("success", words.saved(id, home.config));
      return { address, locale };
    } catch (error) {
      if (!(error instanceof Refusal) || error.code === "closed") throw error;
      terminal.say("error", error.message);
      await terminal.tryAgain();
    }
  }
}

function askCardLanguage({ env, terminal }: Context, known?: Config["people"][number]): Promise<Locale> {
  const machineLocale = /^zh/.test(env.LC_ALL || env.LANG || "") ? "zh" : "en";
  const hasChosen = known && (known.slack || known.feishu || known.locale !== "en");
  return terminal.choose<Locale>(
    "The language of your cards",
    { en: "English", zh: "中文" },
    hasChosen ? known.locale : machineLocale,
  );
}

async function askName(context: Context, config: Config): Promise<string> {
  const { terminal } = context;
  const words = terminal.words.person;
  for (;;) {
    const id = await terminal.text(words.name, worded(nameFault, words.badName), usualName(context, config));
    const holder = config.people.find((person) => person.id === id);
    const address = holder?.slack ?? holder?.feishu;
    if (!address || (await terminal.confirm(words.replace(id, address), false))) return id;
  }
}

/** Runs and letters belong to a name, so an admin who has used the local page keeps theirs. */
function usualName({ home, env }: Context, { admin }: Config): string {
  const isInUse = admin.id !== "me" || hasDatabase(home);
  if (isInUse && !admin.slack && !admin.feishu) return admin.id;
  const login = env.USER || env.USERNAME || "";
  return login === "root" || nameFault(login) ? "me" : login;
}

/** The schema's faults are in English. */
function worded(faultOf: (answer: string) => string | undefined, sentence: (fault: string) => string) {
  return (answer: string): string | undefined => {
    const fault = faultOf(answer);
    return fault && sentence(fault);
  };
}

function nameFault(name: string): string | undefined {
  return configFile.shape.people.unwrap().keyType.safeParse(name).error?.issues[0]?.message;
}

function zoneFault(zone: string): string | undefined {
  return timeZone.safeParse(zone).error?.issues[0]?.message;
}

function machineZone(): string {
  return timeZone.safeParse(Intl.DateTimeFormat().resolvedOptions().timeZone).data ?? "UTC";
}

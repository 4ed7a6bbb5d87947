// The concierge reads and changes its owner's settings.
import { Duration } from "luxon";
import type { Handlers } from "../../tools/concierge/desk.ts";
import type { Input } from "../../tools/concierge/inputs.ts";
import { WORDS } from "../../words/phrase.ts";
import { Refusal } from "../../words/refusal.ts";
import { wordsFor } from "../actor.ts";
import type { OperationDeps } from "../deps.ts";
import { timeForModel } from "../run-for-model.ts";
import { changeSettings, getSettings, type SettingChanges, settingFaults } from "../settings.ts";
import { ownerOf } from "./reading.ts";

export function settingsTools(deps: OperationDeps): Pick<Handlers, "read_settings" | "change_settings"> {
  return {
    read_settings: {
      async call(_args, run) {
        const { person, away } = await getSettings(deps, ownerOf(run));
        const { timezone, locale } = person;
        const { digestAt, quiet, pingsPerDay } = person.attention;
        const clock = (minutes: number): string => Duration.fromObject({ minutes }).toFormat("hh:mm");
        const settings = {
          digestAt: clock(digestAt),
          quiet: quiet ? `${clock(quiet.from)}-${clock(quiet.until)}` : "none",
          pingsPerDay: Number.isFinite(pingsPerDay) ? pingsPerDay : "unlimited",
          awayUntil: away && timeForModel(away.until, timezone),
        };
        return { text: JSON.stringify({ ...settings, timezone, locale }) };
      },
    },
    change_settings: {
      check(args, run) {
        const words = wordsFor(deps, ownerOf(run));
        if (Object.keys(args).length === 0) throw new Refusal("invalid", words.concierge.noSetting);
        const labels: Record<string, string> = words.concierge.labels;
        const faults = Object.entries(settingFaults(changesIn(args), words)).map(([name, fault]) =>
          words.card.withDetail(labels[name] ?? name, fault),
        );
        if (faults.length > 0) throw new Refusal("invalid", words.letter.sentences(faults));
        return args;
      },
      async call(args, run) {
        const { locale } = await changeSettings(deps, ownerOf(run), changesIn(args));
        return { text: WORDS[locale].settings.saved };
      },
    },
  };
}

function changesIn({ quiet, pingsPerDay, ...others }: Input<"change_settings">): SettingChanges {
  const isCount = /^\d{1,4}$/.test(String(pingsPerDay));
  return {
    ...others,
    ...(quiet !== undefined && { quiet: quiet !== "none" && quiet }),
    ...(pingsPerDay !== undefined && { pingsPerDay: isCount ? Number(pingsPerDay) : pingsPerDay }),
  };
}

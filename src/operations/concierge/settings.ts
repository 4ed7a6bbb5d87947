// The concierge reads and changes its owner's settings.
import { settingsAsText } from "../../cards/screens/settings.ts";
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
        const { quiet, pingsPerDay, ...others } = settingsAsText(person);
        const awayUntil = away && timeForModel(away.until, person.timezone);
        return {
          text: JSON.stringify({
            ...others,
            quiet: quiet || "none",
            pingsPerDay: pingsPerDay || "unlimited",
            awayUntil,
          }),
        };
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

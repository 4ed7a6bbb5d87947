// Where everything that a person does in an adapter arrives.

import { type Platform, personAt } from "../attention/platforms.ts";
import type { Adapter, Host, Interaction, Reply } from "../cards/adapter.ts";
import { parseIntent } from "../cards/intent.ts";
import { maskCard } from "../cards/mask.ts";
import type { Clock } from "../lib/clock.ts";
import type { Log } from "../lib/log.ts";
import type { Secrets } from "../lib/secrets.ts";
import { recordEvent } from "../store/events.ts";
import { keepHomeFresh, refreshMessageAt } from "../store/outbox.ts";
import { say, WORDS, type Words } from "../words/phrase.ts";
import { Refusal } from "../words/refusal.ts";
import type { CommandDeps } from "./operations.ts";
import { pressed } from "./pressed.ts";
import { submitted } from "./submitted.ts";
import { typed } from "./typed.ts";
import { done, notice, type Visit } from "./visit.ts";

export function createHost(
  deps: CommandDeps & { clock: Clock; log: Log },
  platform: Platform,
  adapter: Adapter,
): Host {
  const { clock, log, secrets } = deps;
  return {
    log: (level, message) => log[level]({ platform }, message),
    now: () => clock.now(),
    after: (delayMs, task) => clock.at(clock.now() + delayMs, task),
    async handle(from, interaction) {
      const person = personAt(deps.config().people, platform, from);
      const words = WORDS[person?.locale ?? deps.config().admin.locale];
      const finished = (reply: Reply): Reply => finish(reply, words, secrets);
      try {
        if (!person) return await turnAway(deps, platform, from, interaction, words);
        const actor = { person: person.id, via: platform === "local" ? "page" : "chat" } as const;
        return finished(await dispatch({ deps, person, actor, adapter, words }, platform, interaction));
      } catch (error) {
        if (error instanceof Refusal) return finished(notice(say(error.phrase, words)));
        log.error({ err: error, platform }, "An interaction failed");
        return notice(words.commands.ownError);
      }
    },
  };
}

async function dispatch(visit: Visit, platform: Platform, interaction: Interaction): Promise<Reply> {
  if (interaction.kind === "command") {
    return typed(visit, interaction.text, `${platform}:${interaction.key}`, interaction.canOpenForm);
  }
  if (interaction.kind === "open-pending") {
    await visit.deps.store.write((tx) =>
      keepHomeFresh(tx, { person: visit.person.id, platform, ref: interaction.ref }),
    );
    return done("");
  }
  if (interaction.kind === "restore") {
    await visit.deps.store.write((tx) => refreshMessageAt(tx, visit.person.id, interaction.ref));
    return done("");
  }
  if (interaction.kind === "shown" || interaction.kind === "unreadable") return done("");
  const intent = parseIntent(interaction.intent);
  if (!intent) return notice(visit.words.commands.unknownButton);
  if (interaction.kind === "press") return pressed(visit, intent, interaction.ticked);
  return submitted(visit, intent, interaction.values, `${platform}:${interaction.key}`);
}

async function turnAway(
  { store }: CommandDeps,
  platform: Platform,
  address: string,
  interaction: Interaction,
  words: Words,
): Promise<Reply> {
  if ("intent" in interaction) {
    await store.write((tx) =>
      recordEvent(tx, "stranger.refused", { platform, address, intent: interaction.intent }),
    );
  }
  return notice(words.commands.stranger(`${platform}: ${address}`));
}

function finish(reply: Reply, { locale }: Words, secrets: Secrets): Reply {
  if (reply.kind === "card") return { ...reply, card: { ...maskCard(reply.card, secrets), locale } };
  if (reply.kind === "form") return { ...reply, form: { ...maskCard(reply.form, secrets), locale } };
  return reply.kind === "errors" ? reply : { ...reply, text: secrets.mask(reply.text) };
}

// Where everything that a person does in an adapter arrives.
import { type Platform, personAt } from "../attention/platforms.ts";
import type { Adapter, Host, Interaction, Reply } from "../cards/adapter.ts";
import { parseIntent } from "../cards/intent.ts";
import { maskCard } from "../cards/mask.ts";
import type { Clock } from "../lib/clock.ts";
import { Refusal } from "../lib/errors.ts";
import type { Log } from "../lib/log.ts";
import type { Secrets } from "../lib/secrets.ts";
import { recordEvent } from "../store/events.ts";
import { keepHomeFresh } from "../store/outbox.ts";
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
    after: (delayMs, task) => clock.at(clock.now() + delayMs, task),
    async handle(from, interaction) {
      try {
        const person = personAt(deps.config().people, platform, from);
        if (!person) return await turnAway(deps, platform, from, interaction);
        const actor = { person: person.id, via: platform === "local" ? "page" : "chat" } as const;
        return masked(await dispatch({ deps, person, actor, adapter }, platform, interaction), secrets);
      } catch (error) {
        if (error instanceof Refusal) return masked(notice(error.message), secrets);
        log.error({ err: error, platform }, "An interaction failed");
        return notice(
          "Intray met an error, and its log has the cause. Look in the inbox before you try again.",
        );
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
  const intent = parseIntent(interaction.intent);
  if (!intent) return notice("This button is not one that this version of Intray knows.");
  if (interaction.kind === "press") return pressed(visit, intent, interaction.ticked);
  return submitted(visit, intent, interaction.values, `${platform}:${interaction.key}`);
}

async function turnAway(
  { store }: CommandDeps,
  platform: Platform,
  address: string,
  interaction: Interaction,
): Promise<Reply> {
  if ("intent" in interaction) {
    await store.write((tx) =>
      recordEvent(tx, "stranger.refused", { platform, address, intent: interaction.intent }),
    );
  }
  return notice(
    `Intray does not know you yet. Whoever runs it can add you under people in intray.yaml, with ${platform}: ${address}`,
  );
}

function masked(reply: Reply, secrets: Secrets): Reply {
  if (reply.kind === "card") return { ...reply, card: maskCard(reply.card, secrets) };
  if (reply.kind === "form") return { ...reply, form: maskCard(reply.form, secrets) };
  return reply.kind === "errors" ? reply : { ...reply, text: secrets.mask(reply.text) };
}

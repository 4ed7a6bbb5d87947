// Where everything that a person does in an adapter arrives.

import { parseIntent } from "../cards/layout/intent.ts";
import { maskCard } from "../cards/layout/mask.ts";
import type { Adapter, Host, Interaction, Reply } from "../cards/seam/adapter.ts";
import type { Person } from "../config/config.ts";
import { personAt } from "../delivery/destinations.ts";
import { noteChangedRequest } from "../inbox/changed-requests.ts";
import { absentPeople, notePresent } from "../inbox/people.ts";
import { findRepliedTo, noteOpened } from "../inbox/replies.ts";
import type { Platform } from "../lib/platforms.ts";
import type { Secrets } from "../lib/secrets.ts";
import type { OperationDeps } from "../operations/deps.ts";
import { auditRefusal } from "../operations/permissions.ts";
import { pathsReceivedWith } from "../runs/received-files.ts";
import { keepHomeFresh, refreshMessageAt } from "../store/outbox.ts";
import type { Tx } from "../store/store.ts";
import { say, WORDS, type Words, wordsFor } from "../words/phrase.ts";
import { Refusal } from "../words/refusal.ts";
import { answerStranger } from "./access.ts";
import { handlePress } from "./button-presses.ts";
import { type CommandContext, done, textReply } from "./context.ts";
import { gatherEnclosed } from "./enclosures.ts";
import { handleSubmit } from "./form-submissions.ts";
import { notingPause } from "./pausing.ts";
import { withinReview } from "./review.ts";
import { handleTyped } from "./typed-commands.ts";
import { createOnce } from "./typed-once.ts";

export function createHost(deps: OperationDeps, platform: Platform, adapter: Adapter): Host {
  const { store, clock, log, secrets } = deps;
  const once = createOnce(deps);

  async function answer(
    person: Person,
    from: string,
    interaction: Interaction,
    words: Words,
  ): Promise<Reply> {
    const actor = { person: person.id, via: platform === "local" ? "page" : "chat" } as const;
    // Whoever writes from their chat can be written to again.
    if (platform !== "local" && (await absentPeople(store.db)).some(({ id }) => id === person.id)) {
      await store.write((tx) => notePresent(tx, [person.id]));
    }
    const ctx = { deps, person, actor, platform, adapter, words };
    return dispatch(ctx, from, interaction)
      .then((reply) => notingPause(ctx, interaction, reply))
      .catch(async (error) => {
        await auditRefusal(deps, actor, error);
        if (error instanceof Refusal) return textReply(say(error.phrase, words));
        throw error;
      });
  }

  return {
    log: (level, message) => log[level]({ platform }, message),
    now: () => clock.now(),
    after: (delayMs, task) => clock.at(clock.now() + delayMs, task),
    noteDeleted: (refs) =>
      store
        .write(async (tx) => {
          for (const ref of refs) await noteChangedRequest(tx, `${platform}:${ref}`, { kind: "deleted" });
        })
        .catch((err) => log.error({ err, platform }, "A deleted message could not be noted")),
    async handle(from, interaction) {
      const person = personAt(deps.config().people, platform, from);
      const words = person ? wordsFor(person) : WORDS[deps.config().admin.locale];
      try {
        if (!person) return await answerStranger(deps, platform, from, interaction);
        const handle = () => answer(person, from, interaction, words);
        const reply = await (interaction.kind === "command"
          ? once(`${platform}:${interaction.key}`, interaction, words, handle)
          : handle());
        return finish(reply, words, secrets);
      } catch (error) {
        log.error({ err: error, platform }, "An interaction failed");
        const known = store.explained(error);
        return textReply(known instanceof Refusal ? say(known.phrase, words) : words.commands.ownError);
      }
    },
  };
}

async function dispatch(ctx: CommandContext, from: string, interaction: Interaction): Promise<Reply> {
  const { deps, platform, words } = ctx;
  const place = { person: ctx.person.id, platform };
  const note = (work: (tx: Tx) => Promise<void>): Promise<Reply> =>
    deps.store.write(work).then(() => done(""));
  switch (interaction.kind) {
    case "command": {
      const { text, key, canOpenForm, under = [], files = [] } = interaction;
      const repliedTo = await findRepliedTo(deps.store.db, place, under);
      // In Feishu a file comes with no words, so they may follow in a reply to it.
      const requestKeys = repliedTo ? [] : under.map((ref) => `${platform}:${ref}`);
      const paths = await pathsReceivedWith(deps.store.db, place.person, requestKeys);
      const requestKey = `${platform}:${key}`;
      return handleTyped(ctx, { text, requestKey, canOpenForm, origin: { askedIn: requestKey } }, repliedTo, {
        files,
        paths,
        gather: () => gatherEnclosed(ctx, from, interaction, !!repliedTo),
      });
    }
    case "unreadable":
      return textReply(words.commands.textOnly);
    case "open-pending":
      return note((tx) => keepHomeFresh(tx, { ...place, ref: interaction.ref }));
    case "restore":
      return note((tx) => refreshMessageAt(tx, place.person, interaction.ref));
    case "shown":
      return note((tx) => noteOpened(tx, place, interaction.subject, interaction.ref));
    default: {
      const intent = parseIntent(interaction.intent);
      if (!intent) return textReply(words.commands.unknownButton);
      const handle = (within: CommandContext): Promise<Reply> =>
        interaction.kind === "press"
          ? handlePress(within, intent, interaction.ticked)
          : handleSubmit(
              within,
              intent,
              interaction.values,
              `${platform}:${interaction.key}`,
              interaction.files,
            );
      return intent.step ? withinReview(ctx, intent.verb, intent.step, handle) : handle(ctx);
    }
  }
}

function finish(reply: Reply, { locale }: Words, secrets: Secrets): Reply {
  if (reply.kind === "card") return { ...reply, card: { ...maskCard(reply.card, secrets), locale } };
  if (reply.kind === "form") return { ...reply, form: { ...maskCard(reply.form, secrets), locale } };
  return reply.kind === "errors" ? reply : { ...reply, text: secrets.mask(reply.text) };
}

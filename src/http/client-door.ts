// Notes at each client's door that it has been heard from, or turned away, so that neither its silence nor its
// refusals go unnoticed.

import type { Context, MiddlewareHandler } from "hono";
import { type Client, clientsOf } from "../config/config.ts";
import { DoorRefusal, findDoor, noteAccepted } from "../inbox/door.ts";
import { SECOND } from "../lib/clock.ts";
import { messageOf } from "../lib/errors.ts";
import { sha256 } from "../lib/hash.ts";
import { type Phrase, phrase } from "../words/phrase.ts";
import { clientOfRequest } from "./client-access.ts";
import type { HttpDeps } from "./deps.ts";
import { HookRefusals } from "./hook-refusals.ts";
import type { Sender } from "./hook-senders.ts";
import { bearerToken } from "./requests.ts";

/** A busy client is noted no more often, so that its requests do not each cost a second write. */
const NOTED_EVERY_MS = SECOND;

export interface DoorVariables {
  /** Set by a route. An agent that only connects and pings is doing no work, so that is no word from it. */
  isHousekeeping?: boolean;
}

export function clientDoor(deps: HttpDeps): MiddlewareHandler {
  const { store, clock, config, log } = deps;
  const refusals = new HookRefusals(deps);
  const notedAt = new Map<string, number>();

  async function noteHeard({ name, client }: Client): Promise<void> {
    if (Math.abs(clock.now() - (notedAt.get(name) ?? -Infinity)) < NOTED_EVERY_MS) return;
    notedAt.set(name, clock.now());
    await store.write((tx) => noteAccepted(tx, name, { secretHash: sha256(client.token), senderHash: null }));
    refusals.noteAccepted(name);
  }

  function count(trigger: Client, sender: Sender, cause: Phrase, nextStep: Phrase): Promise<void> {
    const { name: subject, owner, pausedBecause } = trigger;
    notedAt.delete(subject);
    const person = pausedBecause ? config().admin.id : owner;
    // Status shows by itself that the owner has left.
    return refusals.count({
      trigger,
      person,
      subject,
      sender,
      cause,
      nextStep,
      wasNotReady: !!pausedBecause,
    });
  }

  /** Any other wrong token is a stranger's, and names no client to tell about. */
  async function countFormerToken(c: Context): Promise<void> {
    const hash = sha256(bearerToken(c) ?? "");
    for (const client of clientsOf(config()))
      if ((await findDoor(store.db, client.name))?.secretHash === hash)
        await count(client, "former", phrase("formerClientToken"), phrase("giveClientToken"));
  }

  async function note(c: Context<{ Variables: DoorVariables }>): Promise<void> {
    const client = clientOfRequest(c, config());
    const { error } = c;
    const { status } = c.res;
    if (!client) return status === 401 ? countFormerToken(c) : undefined;
    if (c.res.ok) return c.get("isHousekeeping") ? undefined : noteHeard(client);
    // Only being locked out wakes anyone. A client that floods must not be able to.
    if (error instanceof DoorRefusal)
      return count(
        client,
        status === 403 && !client.pausedBecause ? "genuine" : "usual",
        error.phrase,
        error.nextStep,
      );
    if (status === 413)
      return count(client, "usual", phrase("requestTooLarge"), phrase("haveClientSendLess"));
  }

  return async (c, next) => {
    await next();
    // The client is owed its answer, whatever state the store is in.
    if (c.res.status < 500)
      await note(c).catch((error) =>
        log.warn({ cause: messageOf(error) }, "A client's request could not be noted"),
      );
  };
}

// The routes under /api that take a client's token: asks and letters.

import { Hono } from "hono";
import { z } from "zod";
import { findAskByKey, getAsk } from "../clients/asks.ts";
import { takeLetter } from "../clients/letters.ts";
import { askForOwnCall, claimOwnCall, recordOutcome } from "../clients/own-calls.ts";
import { ASK_STATUSES, type AskView, readUntil, viewAsk } from "../clients/standing.ts";
import { withdrawAsk } from "../clients/withdrawing.ts";
import { duration, section } from "../config/fields.ts";
import { MINUTE } from "../lib/clock.ts";
import { Refusal } from "../words/refusal.ts";
import type { AdmitClient } from "./client-access.ts";
import type { HttpDeps } from "./deps.ts";
import { absentOr, parse, parseBody } from "./requests.ts";

const name = z
  .string()
  .min(1)
  .max(200)
  .regex(/^\P{Cc}*$/u, "Leave out line breaks and other control characters");
const object = z.record(z.string(), z.unknown());
const session = absentOr(name).describe("Asks and letters with the same session are one thread.");

export const askBody = section({
  key: name.describe("Your own name for this call. The same key gives the same ask."),
  tool: name
    .refine((tool) => !tool.includes("*"), "Name one tool, without a *")
    .describe("Rules call it client:<tool>."),
  args: object,
  schema: absentOr(object).describe("JSON Schema for the arguments. It shapes the edit form."),
  reason: absentOr(z.string().max(10_000)),
  session,
  readOnly: absentOr(z.boolean()).describe("The call changes nothing. This never lowers its risk."),
});

export const askQuery = section({
  wait: duration.refine((ms) => ms <= MINUTE, "Wait at most 60s").optional(),
});

export const keyQuery = section({ key: name });

export const claimBody = section({
  attempt: absentOr(name).describe(
    "A random text. A claim that is sent again with it is answered as before.",
  ),
});

export const outcomeBody = section({ ok: z.boolean(), text: absentOr(z.string()) });

export const letterBody = section({
  text: z
    .string()
    .refine((text) => text.trim() !== "", "Write the letter, or [SILENT] if there is nothing to say"),
  key: absentOr(name).describe("The same key gives the same letter."),
  failed: absentOr(z.boolean()),
  session,
});

export const askAnswer: z.ZodType<AskView> = z.object({
  id: z.string(),
  status: z.enum(ASK_STATUSES),
  args: object,
  message: z.string().nullable(),
  edited: z.boolean(),
  claimed: z.boolean(),
});

export const letterAnswer = z.object({
  id: z.string().nullable().describe("Null if the run was silent."),
  runId: z.string(),
});

export function clientRoutes(deps: HttpDeps, admit: AdmitClient): Hono {
  const { store, config, secrets } = deps;

  const api = new Hono();
  api.post("/asks", async (c) => {
    const client = admit(c);
    const request = await parseBody(c, askBody);
    const { id } = await store.write((tx) => askForOwnCall(tx, config(), client, request));
    return c.json(await viewAsk(store.db, secrets, client.name, id));
  });

  api.get("/asks", async (c) => {
    const client = admit(c);
    const ask = await findAskByKey(store.db, client, parse(keyQuery, c.req.query()).key);
    if (!ask) throw new Refusal("not_found", `${client.name} has no ask with that key.`);
    return c.json(await viewAsk(store.db, secrets, client.name, ask.id));
  });

  api.get("/asks/:id", async (c) => {
    const { name } = admit(c);
    const { wait: ms = 0 } = parse(askQuery, c.req.query());
    const signal = AbortSignal.any([deps.stopping, c.req.raw.signal]);
    const read = () => viewAsk(store.db, secrets, name, c.req.param("id"));
    return c.json(await readUntil(deps, read, ({ status }) => status !== "pending", { ms, signal }));
  });

  api.post("/asks/:id/claim", async (c) => {
    const client = admit(c);
    const { attempt } = await parseBody(c, claimBody);
    const { isClaimed, ask } = await store.write(async (tx) => {
      const found = await getAsk(tx.db, client.name, c.req.param("id"));
      const isClaimed = await claimOwnCall(tx, config(), client, found, attempt);
      return { isClaimed, ask: await viewAsk(tx.db, secrets, client.name, found.id) };
    });
    if (isClaimed) return c.json(ask);
    const why = ask.claimed
      ? "has been claimed already"
      : `is ${ask.status === "approved" ? "on hold" : ask.status}`;
    throw new Refusal("closed", `The ask ${ask.id} ${why}. Do not make the call.`);
  });

  api.post("/asks/:id/outcome", async (c) => {
    const { name } = admit(c);
    const outcome = await parseBody(c, outcomeBody);
    const id = c.req.param("id");
    await store.write(async (tx) => recordOutcome(tx, config(), await getAsk(tx.db, name, id), outcome));
    return c.json(await viewAsk(store.db, secrets, name, id));
  });

  api.post("/asks/:id/withdraw", async (c) => {
    const { name } = admit(c);
    const id = c.req.param("id");
    await store.write(async (tx) => withdrawAsk(tx, await getAsk(tx.db, name, id)));
    return c.json(await viewAsk(store.db, secrets, name, id));
  });

  api.post("/letters", async (c) => {
    const client = admit(c);
    const letter = await parseBody(c, letterBody);
    return c.json(await store.write((tx) => takeLetter(tx, config(), client, letter)));
  });
  return api;
}

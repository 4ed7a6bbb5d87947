// The routes under /api that give, list and take back a person's own accounts. None of them ever answers with a value.

import { Hono } from "hono";
import { z } from "zod";
import { section } from "../config/fields.ts";
import { giveValues } from "../operations/login-values.ts";
import { listAccounts, logOut } from "../operations/logins.ts";
import type { Actor } from "../runs/audit.ts";
import type { HttpDeps } from "./deps.ts";
import { parse, parseBody, personBody } from "./requests.ts";

/** Checked as a whole, because the usual error quotes what it found. */
const values = z
  .unknown()
  .meta({ type: "object", additionalProperties: { type: "string" } })
  .transform((given, context) => {
    const { data } = z.record(z.string(), z.string()).safeParse(given);
    if (!data) context.addIssue('Expected an object of strings, such as { "CRM_TOKEN": "…" }.');
    return data ?? z.NEVER;
  });

/** The person has no default, so that a slip cannot give someone's account to the first admin. */
export const accountQuery = section({ person: z.string().min(1), server: z.string() });
export const credentialsBody = section({ ...accountQuery.shape, values });

export const credentialsSaved = z.object({
  person: z.string(),
  server: z.string(),
  check: z.enum(["works", "unreachable", "no-start"]),
});
export const accountList = z.object({
  items: z.array(
    z.object({ server: z.string(), state: z.enum(["none", "ready", "lapsed", "changed", "unused"]) }),
  ),
});

type Acting = <Result>(person: string | undefined, act: (actor: Actor) => Promise<Result>) => Promise<Result>;

export function credentialRoutes(deps: HttpDeps, acting: Acting): Hono {
  const api = new Hono();
  api.get("/credentials", async (c) => {
    const { person } = parse(personBody, c.req.query());
    const items = await acting(person, (actor) => listAccounts(deps, actor));
    return c.json({ items } satisfies z.infer<typeof accountList>);
  });
  api.post("/credentials", async (c) => {
    const { person, server, values } = await parseBody(c, credentialsBody);
    const check = await acting(person, (actor) => giveValues(deps, actor, server, values));
    return c.json({ person, server, check } satisfies z.infer<typeof credentialsSaved>);
  });
  api.delete("/credentials", async (c) => {
    const { person, server } = parse(accountQuery, c.req.query());
    return c.json({ removed: await acting(person, (actor) => logOut(deps, actor, server)) });
  });
  return api;
}

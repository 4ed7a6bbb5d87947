// The routes that list, remove and restore a person's guidance.

import { Hono } from "hono";
import { z } from "zod";
import { section } from "../config/fields.ts";
import { forgetGuidance, listGuidance, restoreGuidance } from "../operations/guidance.ts";
import type { Actor } from "../runs/audit.ts";
import type { Guidance } from "../runs/guidance.ts";
import type { HttpDeps } from "./deps.ts";
import { parse, parseBody, personBody } from "./requests.ts";

export const guidanceQuery = section({ skill: z.string().optional(), ...personBody.shape });

export const guidancePiece = z.object({
  id: z.string(),
  skill: z.string(),
  text: z.string(),
  tool: z.string().describe("The tool of the call that the person was deciding."),
  createdAt: z.iso.datetime(),
});

export type GuidanceJson = z.infer<typeof guidancePiece>;

export function guidanceRoutes(deps: HttpDeps, actorFor: (id: string | undefined) => Actor): Hono {
  const api = new Hono();
  api.get("/guidance", async (c) => {
    const { skill, person } = parse(guidanceQuery, c.req.query());
    return c.json({ items: (await listGuidance(deps, actorFor(person), skill)).map(toJson) });
  });
  api.delete("/guidance/:id", async (c) => {
    const { person } = parse(personBody, c.req.query());
    return c.json(toJson(await forgetGuidance(deps, actorFor(person), c.req.param("id"))));
  });
  api.post("/guidance/:id/restore", async (c) => {
    const { person } = await parseBody(c, personBody);
    return c.json(toJson(await restoreGuidance(deps, actorFor(person), c.req.param("id"))));
  });
  return api;
}

function toJson({ id, skill, text, tool, createdAt }: Guidance): GuidanceJson {
  return { id, skill, text, tool, createdAt: new Date(createdAt).toISOString() };
}

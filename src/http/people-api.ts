// The API's routes for an admin who manages people.

import { Hono } from "hono";
import { z } from "zod";
import { listPeople, type Member, type MemberInFull, setDisabled, showPerson } from "../operations/people.ts";
import type { Actor } from "../runs/audit.ts";
import type { HttpDeps } from "./deps.ts";
import { parseBody, personBody } from "./requests.ts";

const names = z.array(z.string());

export const personLine = z.object({
  id: z.string(),
  admin: z.boolean(),
  auditor: z.boolean(),
  disabled: z.boolean(),
  groups: names,
  rotas: names,
});

export const personInFull = personLine.extend({
  triggers: names.describe("The triggers that are theirs alone, and so are paused while they are disabled."),
  leftBehind: z
    .object({
      namedIn: z
        .array(z.object({ place: z.string(), role: z.string() }))
        .describe("Where intray.yaml still names them."),
      schedules: names.describe("Those that they added in chat, which have stopped."),
      actions: z
        .array(z.object({ id: z.string(), runId: z.string(), skill: z.string(), with: names }))
        .describe("What waited for them, and who is asked now."),
      letters: z
        .array(z.object({ with: z.string(), count: z.int() }))
        .describe("The unread letters of their runs, by who has them now."),
      stoppedRuns: z.array(z.object({ id: z.string(), skill: z.string() })),
    })
    .nullable()
    .describe("Null unless they are disabled."),
});

type Acting = <Result>(id: string | undefined, act: (actor: Actor) => Promise<Result>) => Promise<Result>;

export function peopleRoutes(deps: HttpDeps, acting: Acting): Hono {
  const api = new Hono();
  api.get("/people", async (c) => {
    const members = await acting(c.req.query("person"), async (actor) => listPeople(deps, actor));
    return c.json({ items: members.map(lineToJson) });
  });
  api.get("/people/:id", async (c) =>
    c.json(
      toJson(await acting(c.req.query("person"), (actor) => showPerson(deps, actor, c.req.param("id")))),
    ),
  );
  for (const change of ["disable", "enable"])
    api.post(`/people/:id/${change}`, async (c) => {
      const { person } = await parseBody(c, personBody);
      const id = c.req.param("id");
      return c.json(
        toJson(await acting(person, (actor) => setDisabled(deps, actor, id, change === "disable"))),
      );
    });
  return api;
}

function lineToJson({ person, disabled, groups, rotas }: Member): z.infer<typeof personLine> {
  const { id, admin, auditor = false } = person;
  return { id, admin, auditor, disabled, groups, rotas };
}

function toJson(member: MemberInFull): z.infer<typeof personInFull> {
  return { ...lineToJson(member), triggers: member.triggers, leftBehind: member.leftBehind };
}

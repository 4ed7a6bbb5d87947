// The API's routes for admins and auditors: everyone's runs, and the audit log.

import { type Context, Hono } from "hono";
import { z } from "zod";
import { section } from "../config/fields.ts";
import { type ListedRun, RUN_STATUSES } from "../inbox/run-list.ts";
import { personOf } from "../operations/actor.ts";
import { openAuditLog, readTime } from "../operations/audit-log.ts";
import { listRuns } from "../operations/run-list.ts";
import type { Actor } from "../runs/audit.ts";
import { AUDIT_TYPES } from "../runs/audit-types.ts";
import { sayStored } from "../store/tables/index.ts";
import { OVERSIGHT_WORDS } from "../words/oversight.ts";
import { type AuditFile, auditFile } from "./audit-files.ts";
import type { HttpDeps } from "./deps.ts";
import { inboxQuery, parse } from "./requests.ts";
import { runLineToJson } from "./resources.ts";
import { run, runLine } from "./responses.ts";

const text = z.string().max(200).optional();
const { person, limit, cursor, q } = inboxQuery.shape;

export const runsQuery = section({
  owner: text,
  skill: text,
  status: z.enum(RUN_STATUSES).optional(),
  failingTool: text.describe("A call to this tool failed, or was cut off. A * matches anything."),
  ...{ q, limit, cursor, person },
});

export const runList = z.object({
  items: z.array(
    runLine.extend({
      owner: run.shape.owner,
      reason: run.shape.reason,
      failure: z
        .object({ tool: z.string(), error: z.string() })
        .nullable()
        .describe("Its last call that failed or was cut off, with the start of the error."),
    }),
  ),
  next: z.string().nullable().describe("The cursor of the next page."),
  indexing: z
    .literal(true)
    .optional()
    .describe("Some runs have not been indexed yet, so `q` may have missed them."),
});

export type RunListJson = z.infer<typeof runList>;

export const effectsQuery = section({
  since: text.describe("A date, a time or an age such as 7d. Without a zone, it is in the person's."),
  until: text.describe("As since. This moment is left out."),
  involving: text.describe("For or by this person."),
  ...{ agent: text, skill: text, tool: text, run: text },
  format: z.enum(["jsonl", "csv"]).default("jsonl"),
  person,
});

export const auditQuery = section({ ...effectsQuery.shape, type: z.enum(AUDIT_TYPES).optional() });

export function oversightRoutes(deps: HttpDeps, actorFor: (person: string | undefined) => Actor): Hono {
  const exportLog = (c: Context, effects: boolean): Response => {
    const { person, format, ...choice } = parse(effects ? effectsQuery : auditQuery, c.req.query());
    const actor = actorFor(person);
    const log = openAuditLog(deps, actor);
    const { timezone } = personOf(deps, actor);
    const [since, until] = (["since", "until"] as const).map((name) =>
      readTime(name, choice[name], timezone, deps.clock.now()),
    );
    const pieces = auditFile(
      log,
      { ...choice, since, until },
      { effects, format, timezone, words: OVERSIGHT_WORDS.en },
    );
    return sendAuditFile(c, pieces, effects ? "effects" : "audit", format);
  };

  const api = new Hono();
  api.get("/runs", async (c) => {
    const { person, ...choice } = parse(runsQuery, c.req.query());
    const { items, next, isIndexing } = await listRuns(deps, actorFor(person), choice);
    return c.json({
      items: items.map(listedRunToJson),
      next: next === null ? null : String(next),
      ...(isIndexing && { indexing: true }),
    });
  });
  api.get("/audit", (c) => exportLog(c, false));
  api.get("/audit/effects", (c) => exportLog(c, true));
  return api;
}

function listedRunToJson(run: ListedRun): RunListJson["items"][number] {
  const { owner, failure } = run;
  return { ...runLineToJson(run), owner, reason: sayStored(run.reason) || null, failure };
}

/** The next piece is read only once the client has taken the last. A fault cuts the connection, so no part passes for the whole. */
export function sendAuditFile(
  c: Context,
  pieces: AsyncIterable<string>,
  name: string,
  format: AuditFile["format"],
): Response {
  return c.body(ReadableStream.from(pieces).pipeThrough(new TextEncoderStream()), 200, {
    "Content-Type": format === "csv" ? "text/csv; charset=utf-8" : "application/x-ndjson",
    "Content-Disposition": `attachment; filename="intray-${name}.${format}"`,
    // Without it, the server would send as complete whatever had been read before an early fault.
    "Transfer-Encoding": "chunked",
  });
}

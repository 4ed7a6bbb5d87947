// The API as an OpenAPI document, made from the schemas that parse its requests and type its answers.

import { z } from "zod";
import type { JsonObject } from "../lib/json.ts";
import { VERSION } from "../lib/package.ts";
import * as clients from "./clients-api.ts";
import { accountList, accountQuery, credentialsBody, credentialsSaved } from "./credentials-api.ts";
import { mcpMessage } from "./gateway.ts";
import { guidancePiece, guidanceQuery } from "./guidance-api.ts";
import { auditQuery, effectsQuery, runList, runsQuery } from "./oversight-api.ts";
import * as pausing from "./pausing.ts";
import { personInFull, personLine } from "./people-api.ts";
import { replayAnswer, replayBody } from "./replays-api.ts";
import * as requests from "./requests.ts";
import * as responses from "./responses.ts";
import { rotaAnswer, shiftBody } from "./rotas.ts";
import { timesBody, timesInWords } from "./times-api.ts";

interface Operation {
  id: string;
  summary: string;
  query?: z.ZodObject;
  body?: z.ZodType;
  /** A schema for JSON, or another media type. */
  answer: z.ZodType | string;
  status?: number;
  /** It takes a client's token, and not the operator's. */
  forClients?: true;
}

const { action, error, letter, run } = responses;
const { personBody } = requests;
const { askAnswer: ask } = clients;
const NAMED = { Ask: ask, Run: run, Action: action, Letter: letter, Error: error };

// biome-ignore format: a table
const OPERATIONS: Record<string, Operation> = {
  "POST /api/runs": { id: "startRun", summary: "Start a run in the background",
    body: requests.runBody, answer: z.object({ id: z.string() }), status: 202 },
  "GET /api/runs": { id: "listRuns", summary: "List runs: everyone's for an admin or an auditor", query: runsQuery, answer: runList },
  "GET /api/runs/{id}": { id: "getRun", summary: "Show a run", answer: run },
  "POST /api/runs/{id}/cancel": { id: "cancelRun", summary: "Stop a run", body: personBody, answer: run },
  "POST /api/runs/{id}/retry": { id: "retryRun", summary: "Let a parked run go on", body: personBody, answer: run },
  "GET /api/runs/{id}/attachments/{number}": { id: "getAttachment", summary: "Download a run's file",
    query: personBody, answer: "application/octet-stream" },
  "GET /api/inbox": { id: "listInbox", summary: "List Actions, unread letters or all runs",
    query: requests.inboxQuery, answer: responses.inbox },
  "GET /api/actions/{id}": { id: "getAction", summary: "Show an Action", answer: action },
  "POST /api/actions/{id}/decision": { id: "decide", summary: "Decide an Action", body: requests.decisionBody, answer: action },
  "GET /api/guidance": { id: "listGuidance", summary: "List a person's guidance", query: guidanceQuery,
    answer: z.object({ items: z.array(guidancePiece) }) },
  "DELETE /api/guidance/{id}": { id: "removeGuidance", summary: "Remove a piece of guidance", query: personBody, answer: guidancePiece },
  "POST /api/guidance/{id}/restore": { id: "restoreGuidance", summary: "Put back guidance that was removed",
    body: personBody, answer: guidancePiece },
  "GET /api/held-up": { id: "listHeldUp", summary: "List a person's calls that wait for someone else",
    query: personBody, answer: z.object({ items: z.array(responses.heldUp) }) },
  "POST /api/actions/{id}/nudge": { id: "nudgeAction", summary: "Nudge whoever holds an Action up",
    body: personBody, answer: z.object({ items: z.array(responses.nudged) }) },
  "POST /api/runs/{id}/nudge": { id: "nudgeRun", summary: "Nudge everyone who holds a run up",
    body: personBody, answer: z.object({ items: z.array(responses.nudged) }) },
  "POST /api/actions/{id}/withdraw": { id: "withdraw", summary: "Take back one call, and let its run go on",
    body: personBody, answer: action },
  "GET /api/letters/{id}": { id: "getLetter", summary: "Show a letter", answer: letter },
  "POST /api/letters/{id}/read": { id: "readLetter", summary: "Mark a letter read", body: personBody, answer: letter },
  "POST /api/letters/{id}/rating": { id: "rateLetter", summary: "Mark a letter useful or not",
    body: requests.ratingBody, answer: letter },
  "POST /api/digest": { id: "sendDigest", summary: "Send the digest now", body: personBody, answer: z.object({ sent: z.boolean() }) },
  "POST /api/take": { id: "takeUp", summary: "Take up the urgent work that has reached a person",
    body: personBody, answer: z.object({ taken: z.int() }) },
  "GET /api/people": { id: "listPeople", summary: "List the people, with their groups",
    query: personBody, answer: z.object({ items: z.array(personLine) }) },
  "GET /api/people/{id}": { id: "getPerson", summary: "Show a person, and what they have left if they are disabled",
    query: personBody, answer: personInFull },
  "POST /api/people/{id}/disable": { id: "disablePerson", summary: "End a person's access", body: personBody, answer: personInFull },
  "POST /api/people/{id}/enable": { id: "enablePerson", summary: "Give a person their access back", body: personBody, answer: personInFull },
  "GET /api/rotas": { id: "listRotas", summary: "Show who is on duty in each rota, and who is next",
    query: personBody, answer: z.object({ items: z.array(rotaAnswer) }) },
  "POST /api/rotas/{name}/take": { id: "takeShift", summary: "Take the present shift, or a coming one",
    body: shiftBody, answer: rotaAnswer },
  "POST /api/rotas/{name}/give-back": { id: "giveShiftBack", summary: "Give back a shift that was taken",
    body: shiftBody, answer: rotaAnswer },
  "GET /api/stats": { id: "getStats", summary: "Show how much supervision the skills have needed",
    query: requests.statsQuery, answer: responses.stats },
  "POST /api/replays": { id: "startReplay", summary: "Start to replay a skill's past runs, or one run",
    body: replayBody, answer: replayAnswer, status: 202 },
  "GET /api/replays/{id}": { id: "getReplay", summary: "Show a replay's progress and report", query: personBody, answer: replayAnswer },
  "POST /api/replays/{id}/cancel": { id: "cancelReplay", summary: "Stop a replay", body: personBody, answer: replayAnswer },
  "GET /api/audit": { id: "exportAudit", summary: "Export the audit log's records, as JSON Lines or CSV",
    query: auditQuery, answer: "application/x-ndjson" },
  "GET /api/audit/effects": { id: "exportEffects", summary: "Export a row for each effect, stopped call and change, as JSON Lines or CSV",
    query: effectsQuery, answer: "application/x-ndjson" },
  "POST /api/times": { id: "wordTimes", summary: "Put times in English words, in a person's time zone", body: timesBody, answer: timesInWords },
  "GET /api/status": { id: "getStatus", summary: "Show connections, triggers and spending", query: personBody, answer: responses.status },
  "GET /api/skills": { id: "listSkills", summary: "List the skills: all, or those that a person may use",
    query: personBody, answer: z.object({ items: z.array(responses.skill) }) },
  "GET /api/credentials": { id: "listAccounts", summary: "List a person's own accounts, without their values",
    query: personBody, answer: accountList },
  "POST /api/credentials": { id: "giveCredentials", summary: "Give a person's values for a perPerson server",
    body: credentialsBody, answer: credentialsSaved },
  "DELETE /api/credentials": { id: "removeCredentials", summary: "Sign a person out of a perPerson server",
    query: accountQuery, answer: z.object({ removed: z.boolean() }) },
  "POST /api/sign-in-links": { id: "makeSignInLink", summary: "Make a link to the local page",
    body: personBody, answer: z.object({ person: z.string(), path: z.string() }) },
  "GET /api/pause": { id: "getPause", summary: "Show who has paused Intray", answer: z.object({ paused: pausing.pause.nullable() }) },
  "POST /api/pause": { id: "pause", summary: "Stop every trigger and every call with an effect", body: requests.pauseBody, answer: pausing.paused },
  "POST /api/resume": { id: "resume", summary: "End an admin's pause, or else the one after a restore", body: personBody, answer: pausing.resumed },
  "POST /api/reload": { id: "reload", summary: "Read the configuration now", answer: z.object({ problems: z.array(responses.problem) }) },
  "GET /api/events": { id: "streamEvents", summary: "Follow events, from now, or after this id or Last-Event-ID",
    query: z.object({ after: requests.position }), answer: "text/event-stream" },
  "POST /api/asks": { id: "ask", summary: "Ask whether a call may be made", body: clients.askBody, answer: ask, forClients: true },
  "GET /api/asks": { id: "findAsk", summary: "Find an ask by its key", query: clients.keyQuery, answer: ask, forClients: true },
  "GET /api/asks/{id}": { id: "getAsk", summary: "Show an ask, or wait up to 60s until it is no longer pending",
    query: clients.askQuery, answer: ask, forClients: true },
  "POST /api/asks/{id}/claim": { id: "claimAsk", summary: "Take an approval, once, just before making the call",
    body: clients.claimBody, answer: ask, forClients: true },
  "POST /api/asks/{id}/outcome": { id: "reportOutcome", summary: "Say how a claimed call went",
    body: clients.outcomeBody, answer: ask, forClients: true },
  "POST /api/asks/{id}/withdraw": { id: "withdrawAsk", summary: "Take back an ask, and close its cards", answer: ask, forClients: true },
  "POST /api/letters": { id: "sendLetter", summary: "Leave a letter for the digest",
    body: clients.letterBody, answer: clients.letterAnswer, forClients: true },
  "POST /mcp": { id: "speakMcp", summary: "Use Intray's servers through the gate, by MCP over streamable HTTP",
    body: mcpMessage, answer: "text/event-stream", forClients: true },
  "POST /hooks/{trigger}": { id: "deliver", summary: "Deliver an event, with the trigger's own secret as the token",
    body: z.unknown(), answer: responses.receipt, status: 202 },
};

export function openApiDocument(): JsonObject {
  const paths: Record<string, JsonObject> = {};
  for (const [route, operation] of Object.entries(OPERATIONS)) {
    const [method = "", path = ""] = route.split(" ");
    paths[path] = { ...paths[path], [method.toLowerCase()]: describe(path, operation) };
  }
  return {
    openapi: "3.1.0",
    info: {
      title: "Intray",
      version: VERSION,
      description: "A program must tolerate new fields, statuses and kinds.",
    },
    servers: [{ url: "http://127.0.0.1:7463" }],
    security: [{ token: [] }],
    paths,
    components: {
      securitySchemes: {
        token: { type: "http", scheme: "bearer" },
        clientToken: { type: "http", scheme: "bearer", description: "The token of an entry under clients." },
      },
      schemas: Object.fromEntries(
        Object.entries(NAMED).map(([name, schema]) => [name, inJson(schema, schema)]),
      ),
    },
  };
}

function describe(
  path: string,
  { id, summary, query, body, answer, status = 200, forClients }: Operation,
): JsonObject {
  const inPath = [...path.matchAll(/\{(\w+)\}/g)].map(([, name]) => ({
    name,
    in: "path",
    required: true,
    schema: { type: "string" },
  }));
  const inQuery = Object.entries(query?.shape ?? {}).map(([name, schema]) => ({
    name,
    in: "query",
    schema: inJson(schema),
  }));
  return {
    operationId: id,
    summary,
    ...(forClients && { security: [{ clientToken: [] }] }),
    parameters: [...inPath, ...inQuery],
    ...(body && { requestBody: { required: !body.safeParse({}).success, content: contentOf(body) } }),
    responses: {
      [status]: { description: status === 202 ? "Stored" : "Done", content: contentOf(answer) },
      default: { description: "Refused", content: contentOf(error) },
    },
  };
}

function contentOf(shape: z.ZodType | string): JsonObject {
  return typeof shape === "string" ? { [shape]: {} } : { "application/json": { schema: inJson(shape) } };
}

/** As input, even for an answer: an output would forbid the fields that a later release adds. */
function inJson(shape: z.ZodType, beingDefined?: z.ZodType): JsonObject {
  const { $schema, ...schema } = z.toJSONSchema(shape, {
    io: "input",
    override({ zodSchema, jsonSchema }) {
      // The format says it.
      if (jsonSchema.format) delete jsonSchema.pattern;
      const [name] =
        Object.entries(NAMED).find(([, named]) => named === zodSchema && named !== beingDefined) ?? [];
      if (!name) return;
      for (const key of Object.keys(jsonSchema)) delete jsonSchema[key];
      jsonSchema.$ref = `#/components/schemas/${name}`;
    },
  });
  return schema;
}

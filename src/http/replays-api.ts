// The API's routes for replays. One is started and then asked after, since it may outlast any request.

import { Hono } from "hono";
import { z } from "zod";
import { NOT_JUDGED_CAUSES } from "../agent/replay/obstacles.ts";
import type { Replay, ReplayedRun } from "../agent/replay/replays.ts";
import { section } from "../config/fields.ts";
import { modelRef } from "../config/providers.ts";
import { cancelReplay, getReplay, REPLAY_RUNS, startReplay } from "../operations/replays.ts";
import { DIFFERENCE_KINDS, VERDICTS } from "../policy/replay-verdict.ts";
import type { Actor } from "../runs/audit.ts";
import { fromJson } from "../store/tables/index.ts";
import { replayReport } from "../words/en/replay.ts";
import { say, WORDS } from "../words/phrase.ts";
import type { HttpDeps } from "./deps.ts";
import { ALL_VERDICTS, comparedSpending, headlineOf, remarksOn, sayDifference } from "./replay-report.ts";
import { parseBody, personBody } from "./requests.ts";

export const replayBody = section({
  target: z.string().min(1).describe("A skill, or the id of a run."),
  model: modelRef.optional(),
  since: z.string().optional().describe("A date, a time, or an age such as 30d."),
  limit: z
    .int()
    .min(1)
    .max(REPLAY_RUNS.most)
    .optional()
    .describe(`The newest so many runs. Default: ${REPLAY_RUNS.usual}.`),
  person: personBody.shape.person,
});

const spent = z.object({ tokens: z.number(), cost: z.number() });
const args = z.record(z.string(), z.unknown()).nullable();

const replayedRun = z.object({
  id: z.string(),
  owner: z.string(),
  createdAt: z.iso.datetime(),
  title: z.string().nullable(),
  verdict: z.enum(ALL_VERDICTS),
  differences: z.array(
    z.object({
      kind: z.enum(DIFFERENCE_KINDS),
      verdict: z.enum(VERDICTS),
      text: z.string(),
      tool: z.string().nullable(),
      decision: z.enum(["approved", "rejected"]).nullable(),
      before: args.describe("The arguments of the run's call."),
      after: args.describe("The arguments of the replay's call."),
    }),
  ),
  notJudged: z.object({ cause: z.enum(NOT_JUDGED_CAUSES), text: z.string() }).nullable(),
  letter: z.string().nullable().describe("What the replay wrote."),
});

export const replayAnswer = z.object({
  id: z.string(),
  skill: z.string(),
  model: z.string().nullable(),
  status: z.enum(["running", "done", "stopped"]),
  stoppedBecause: z.string().nullable(),
  total: z
    .int()
    .describe("How many runs were chosen. While it is running, `runs` has those that it has got to."),
  leftOut: z.int().describe("Older runs that the limit left out."),
  summary: z.array(z.string()).describe("The counts and the spending, in sentences."),
  spent,
  compared: z
    .object({ runs: z.int(), before: spent, after: spent })
    .describe("What the runs that were followed to their end spent at first, and in the replay."),
  runs: z.array(replayedRun),
});

export type ReplayJson = z.infer<typeof replayAnswer>;

type Acting = <Result>(id: string | undefined, act: (actor: Actor) => Promise<Result>) => Promise<Result>;

export function replayRoutes(deps: HttpDeps, acting: Acting): Hono {
  const api = new Hono();
  api.post("/replays", async (c) => {
    const { person, ...request } = await parseBody(c, replayBody);
    return c.json(toJson(await acting(person, (actor) => startReplay(deps, actor, request))), 202);
  });
  api.get("/replays/:id", async (c) =>
    c.json(
      toJson(await acting(c.req.query("person"), async (actor) => getReplay(deps, actor, c.req.param("id")))),
    ),
  );
  api.post("/replays/:id/cancel", async (c) => {
    const { person } = await parseBody(c, personBody);
    return c.json(toJson(await acting(person, (actor) => cancelReplay(deps, actor, c.req.param("id")))));
  });
  return api;
}

function toJson(replay: Replay): ReplayJson {
  const { id, skill, model, status, stoppedBecause, chosen, leftOut, spent, runs } = replay;
  return {
    id,
    skill: skill.id,
    model,
    status,
    stoppedBecause: stoppedBecause ? say(stoppedBecause) : null,
    total: chosen.length,
    leftOut,
    summary: [headlineOf(replay, replayReport), ...remarksOn(replay, replayReport, WORDS.en)],
    spent,
    compared: comparedSpending(replay),
    runs: runs.map(runToJson),
  };
}

function runToJson({ run, ...result }: ReplayedRun): z.infer<typeof replayedRun> {
  const line = {
    id: run.id,
    owner: run.owner,
    createdAt: new Date(run.createdAt).toISOString(),
    title: run.about && fromJson(run.about).title,
    verdict: result.verdict,
  };
  if (result.verdict === "not-judged")
    return {
      ...line,
      differences: [],
      notJudged: { cause: result.cause, text: say(result.reason) },
      letter: null,
    };
  const differences = result.differences.map((difference) => {
    const { kind, verdict, tool = null, decision = null, before = null, after = null } = difference;
    return {
      kind,
      verdict,
      text: sayDifference(difference, replayReport, WORDS.en),
      tool,
      decision,
      before,
      after,
    };
  });
  return { ...line, differences, notJudged: null, letter: result.text ?? null };
}

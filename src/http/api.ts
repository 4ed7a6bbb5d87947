// The routes under /api.

import { Hono } from "hono";
import { actingPerson } from "../config/config.ts";
import { getAction } from "../inbox/actions.ts";
import { attachmentsOf } from "../inbox/attachments.ts";
import { actionBox, type Page, unreadBox } from "../inbox/boxes.ts";
import { heldUpInRun, readHeldUp } from "../inbox/held-up.ts";
import { getLetter } from "../inbox/letters.ts";
import { findRuns } from "../inbox/run-list.ts";
import { getActionView, getRunView, letterLines } from "../inbox/views.ts";
import { personOf } from "../operations/actor.ts";
import { decideAction } from "../operations/decisions.ts";
import { nudge, withdraw } from "../operations/held-up.ts";
import { askForDigest, rateOwnLetter, readLetter } from "../operations/letters.ts";
import { pause, resume } from "../operations/pausing.ts";
import { auditRefusal, skillsOf } from "../operations/permissions.ts";
import { changeShift, getRota, listRotas } from "../operations/rotas.ts";
import { cancel, retry, runSkill } from "../operations/runs.ts";
import { getStats } from "../operations/stats.ts";
import { getStatus } from "../operations/status.ts";
import { takeUpUrgentWork } from "../operations/taking-up.ts";
import { trySkill } from "../operations/trials.ts";
import type { Actor } from "../runs/audit.ts";
import { adminPause } from "../runs/pauses.ts";
import { fromJson } from "../store/tables/index.ts";
import { Refusal } from "../words/refusal.ts";
import { streamActivity } from "./activity-stream.ts";
import { credentialRoutes } from "./credentials-api.ts";
import type { HttpDeps } from "./deps.ts";
import { ATTACHMENT_ROUTE, download } from "./downloads.ts";
import { guidanceRoutes } from "./guidance-api.ts";
import { heldUpToJson, nudgedToJson } from "./held-up.ts";
import { maskAnswers, unmaskEdit } from "./masking.ts";
import { oversightRoutes } from "./oversight-api.ts";
import { pauseToJson } from "./pausing.ts";
import { peopleRoutes } from "./people-api.ts";
import { replayRoutes } from "./replays-api.ts";
import {
  bearerToken,
  decisionBody,
  inboxQuery,
  parse,
  parseBody,
  pauseBody,
  personBody,
  position,
  ratingBody,
  runBody,
  statsQuery,
} from "./requests.ts";
import {
  actionToJson,
  activityToJson,
  attachmentsToJson,
  letterToJson,
  runLineToJson,
  runToJson,
  skillToJson,
  statusToJson,
} from "./resources.ts";
import { rotaToJson, shiftBody } from "./rotas.ts";
import { isSameSecret, signInPath } from "./sign-in.ts";
import { timesRoutes } from "./times-api.ts";

export function apiRoutes(deps: HttpDeps): Hono {
  const { store, config } = deps;
  const { db } = store;
  const actorFor = (id: string | undefined): Actor => ({ person: actingPerson(config(), id).id, via: "api" });
  const showRun = async (id: string) => runToJson(await getRunView(db, id), await heldUpInRun(db, id));
  const showAction = async (id: string) =>
    actionToJson(await getActionView(db, (await getAction(db, id)).id));
  const showLetter = async (id: string) => {
    const { runId } = await getLetter(db, id);
    const letter = await letterLines(db).where("letters.id", "=", id).executeTakeFirstOrThrow();
    return { ...letterToJson(letter), attachments: attachmentsToJson(runId, await attachmentsOf(db, runId)) };
  };

  /** Runs an operation as the person named, and audits it if they lack the right. */
  const acting = <Result>(
    id: string | undefined,
    act: (actor: Actor) => Promise<Result>,
  ): Promise<Result> => {
    const actor = actorFor(id);
    return act(actor).catch(async (error) => {
      await auditRefusal(deps, actor, error);
      throw error;
    });
  };

  const api = new Hono();
  api.use(maskAnswers(deps.secrets));
  api.use((c, next) => {
    const token = bearerToken(c);
    if (token && isSameSecret(token, deps.token)) return next();
    c.header("WWW-Authenticate", "Bearer");
    throw new Refusal(
      "unauthorized",
      "Send Authorization: Bearer with INTRAY_API_TOKEN, or the home's api-token.",
    );
  });

  api.route("/", credentialRoutes(deps, acting));
  api.route("/", guidanceRoutes(deps, actorFor));
  api.route("/", oversightRoutes(deps, actorFor));
  api.route("/", peopleRoutes(deps, acting));
  api.route("/", replayRoutes(deps, acting));
  api.route("/", timesRoutes(deps));
  api.post("/runs", async (c) => {
    const { shadow, person, ...request } = await parseBody(c, runBody);
    const start = shadow ? trySkill : runSkill;
    return c.json({ id: await acting(person, (actor) => start(deps, actor, request)) }, 202);
  });
  api.get("/runs/:id", async (c) => c.json(await showRun(c.req.param("id"))));
  api.post("/runs/:id/cancel", async (c) => {
    const { person } = await parseBody(c, personBody);
    const id = await acting(person, (actor) => cancel(deps, actor, c.req.param("id")));
    return c.json(await showRun(id));
  });

  api.post("/runs/:id/retry", async (c) => {
    const { person } = await parseBody(c, personBody);
    const id = await acting(person, (actor) => retry(deps, actor, c.req.param("id")));
    return c.json(await showRun(id));
  });

  api.get("/inbox", async (c) => {
    const { box, person, ...rest } = parse(inboxQuery, c.req.query());
    const query = { ...rest, person: actorFor(person).person };
    if (box === "action") return c.json(pageToJson(await actionBox(deps, query), actionToJson));
    if (box === "unread") return c.json(pageToJson(await unreadBox(deps, query), letterToJson));
    return c.json(pageToJson(await findRuns(deps, query), runLineToJson));
  });

  api.get("/actions/:id", async (c) => c.json(await showAction(c.req.param("id"))));
  api.post("/actions/:id/decision", async (c) => {
    const { decision, remember, person } = await parseBody(c, decisionBody);
    if (decision.type === "edit")
      decision.args = unmaskEdit(
        decision.args,
        fromJson((await getAction(db, c.req.param("id"))).args),
        deps.secrets,
      );
    const { id } = await decideAction(deps, actorFor(person), c.req.param("id"), decision, { remember });
    return c.json(await showAction(id));
  });

  api.get("/held-up", async (c) => {
    const { person: owner } = actorFor(c.req.query("person"));
    return c.json({ items: heldUpToJson(await readHeldUp(db, { owner }, Infinity)) });
  });
  for (const kind of ["actions", "runs"] as const)
    api.post(`/${kind}/:id/nudge`, async (c) => {
      const { person } = await parseBody(c, personBody);
      const nudged = await acting(person, (actor) => nudge(deps, actor, c.req.param("id")));
      const clock = { now: deps.clock.now(), timezone: actingPerson(config(), person).timezone };
      return c.json({ items: nudged.map((one) => nudgedToJson(one, clock)) });
    });
  api.post("/actions/:id/withdraw", async (c) => {
    const { person } = await parseBody(c, personBody);
    await acting(person, (actor) => withdraw(deps, actor, c.req.param("id")));
    return c.json(await showAction(c.req.param("id")));
  });

  api.get("/letters/:id", async (c) => c.json(await showLetter(c.req.param("id"))));
  api.get(ATTACHMENT_ROUTE, (c) => download(c, deps, actorFor(c.req.query("person"))));
  api.post("/letters/:id/read", async (c) => {
    const { person } = await parseBody(c, personBody);
    const { id } = await readLetter(deps, actorFor(person), c.req.param("id"));
    return c.json(await showLetter(id));
  });

  api.post("/letters/:id/rating", async (c) => {
    const { useful, person } = await parseBody(c, ratingBody);
    await rateOwnLetter(deps, actorFor(person), c.req.param("id"), useful);
    return c.json(await showLetter(c.req.param("id")));
  });

  api.get("/stats", async (c) => {
    const { person, ...choice } = parse(statsQuery, c.req.query());
    return c.json(await getStats(deps, actorFor(person), choice));
  });
  api.post("/digest", async (c) => {
    const { person } = await parseBody(c, personBody);
    return c.json({ sent: await askForDigest(deps, actorFor(person)) });
  });

  api.post("/take", async (c) => {
    const { person } = await parseBody(c, personBody);
    return c.json({ taken: await takeUpUrgentWork(deps, actorFor(person)) });
  });

  api.get("/rotas", async (c) =>
    c.json({ items: (await listRotas(deps, actorFor(c.req.query("person")))).map(rotaToJson) }),
  );
  for (const change of ["take", "give-back"] as const)
    api.post(`/rotas/:name/${change}`, async (c) => {
      const { person, at } = await parseBody(c, shiftBody);
      const rota = c.req.param("name");
      await acting(person, (actor) => changeShift(deps, actor, { rota, change, at }));
      return c.json(rotaToJson(await getRota(deps, actorFor(person), rota)));
    });

  api.get("/status", async (c) => {
    const actor = actorFor(c.req.query("person"));
    return c.json(statusToJson(await getStatus(deps, actor)));
  });
  api.get("/skills", (c) => {
    const person = c.req.query("person");
    const skills = person === undefined ? deps.catalogue.list() : skillsOf(deps, actorFor(person));
    return c.json({ items: skills.map(skillToJson) });
  });
  api.post("/sign-in-links", async (c) => {
    const person = personOf(deps, actorFor((await parseBody(c, personBody)).person));
    return c.json({ person: person.id, path: signInPath(deps.token, person, deps.clock.now()) });
  });
  api.get("/pause", async (c) => {
    const paused = await adminPause(deps.store.db);
    return c.json({ paused: paused ? pauseToJson(paused) : null });
  });
  api.post("/pause", async (c) => {
    const { person, reason } = await parseBody(c, pauseBody);
    const { pause: paused, ...rest } = await acting(person, (actor) => pause(deps, actor, reason));
    return c.json({ paused: pauseToJson(paused), ...rest });
  });
  api.post("/resume", async (c) => {
    const { person } = await parseBody(c, personBody);
    const result = await acting(person, (actor) => resume(deps, actor));
    return c.json({ resumed: result.ended !== null, ...result });
  });
  api.post("/reload", async (c) => c.json({ problems: await deps.reload() }));

  api.get("/events", (c) => {
    const after = parse(position, c.req.header("Last-Event-ID") ?? c.req.query("after"));
    return streamActivity(c, deps, after, (activity) => ({
      event: activity.type,
      data: JSON.stringify(activityToJson(activity)),
    }));
  });
  return api;
}

function pageToJson<Item, Shown>({ items, next }: Page<Item>, show: (item: Item) => Shown) {
  return { items: items.map(show), next: next === null ? null : String(next) };
}

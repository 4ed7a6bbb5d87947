// How much supervision the skills have needed. Runs, and all that belongs to them, count by when they started.
// Trials are not counted.
import { DateTime } from "luxon";
import type { Person } from "../config/config.ts";
import { SECOND } from "../lib/clock.ts";
import { groupBy, median, percentile } from "../lib/collections.ts";
import type { Db } from "../store/store.ts";
import { firstRunsLike, splitByVersion, type Version } from "./versions.ts";

/** A decision made faster than this cannot have followed reading the card. */
const HASTY_MS = 5 * SECOND;

export interface StatsQuery {
  /** Whose runs and pings are counted. Absent: everyone's. */
  person?: string | undefined;
  people: Person[];
  skill?: string | undefined;
  /** Today and the days before it, in `timezone`. */
  days: number;
  timezone: string;
  now: number;
}

export interface Figures {
  runs: number;
  /** Runs that had nothing to report. */
  silent: number;
  /** Runs that asked a person something, or failed. */
  steppedIn: number;
  decisions: number;
  /** From being told to deciding. */
  medianDecisionMs: number | null;
  p95DecisionMs: number | null;
  /**
   * How many requests for approval a person decided. `unchanged` is how many of them were approved as
   * proposed.
   */
  proposals: number;
  unchanged: number;
  tokens: number;
  cost: number;
  useful: number;
  notUseful: number;
}

export interface PersonFigures {
  person: string;
  budget: number | null;
  /** Pings for each day in the person's time zone, oldest first. */
  pings: { day: string; count: number }[];
  /** Over the days since the first run, so that a new Intray does not look quieter than it is. */
  pingsPerDay: number;
  urgentMessages: number;
  approvals: number;
  hastyApprovals: number;
  tooFast: boolean;
}

/** What the runs that one person owns have used. */
export interface Spender extends Pick<Figures, "runs" | "tokens" | "cost"> {
  person: string;
}

export interface SkillFigures extends Figures {
  skill: string;
  /** The one that ran last comes first. */
  versions: (Figures & Version)[];
}

export interface Stats {
  days: number;
  /** In which its days begin. */
  timezone: string;
  total: Figures;
  skills: SkillFigures[];
  byDay: (Figures & { day: string })[];
  people: PersonFigures[];
  /** The highest cost first, and then the most tokens. */
  spending: Spender[];
}

export async function gatherStats(db: Db, query: StatsQuery): Promise<Stats> {
  const days = daysUpTo(query.now, query.timezone, query.days);
  const from = days[0]?.from ?? query.now;
  const runs = await runsSince(db, query, from);
  const actions = await actionsSince(db, query, from);
  const figuresOf = (isIn: (item: { skill: string; startedAt: number }) => boolean): Figures =>
    figures(runs.filter(isIn), actions.filter(isIn));
  const firstRuns = await firstRunsLike(db, runs);
  const versionsOf = (ofSkill: Runs): SkillFigures["versions"] =>
    // Intray never sees what a client is made with.
    splitByVersion(
      ofSkill.filter(({ source }) => source !== "client"),
      firstRuns,
    ).map(({ runs: its, ...version }) => {
      const ids = new Set(its.map(({ id }) => id));
      return {
        ...version,
        ...figures(
          its,
          actions.filter(({ runId }) => ids.has(runId)),
        ),
      };
    });
  const people: PersonFigures[] = [];
  for (const person of query.people.filter(({ id }) => (query.person ?? id) === id)) {
    people.push({
      ...(await pingsOf(db, person, query)),
      ...haste(actions.filter(({ decidedBy }) => decidedBy === person.id)),
    });
  }
  return {
    days: query.days,
    timezone: query.timezone,
    total: figuresOf(() => true),
    skills: groupBy(runs, ({ skill }) => skill)
      .sort((a, b) => b.length - a.length)
      .map((ofSkill) => {
        const [{ skill }] = ofSkill;
        return { skill, ...figuresOf((item) => item.skill === skill), versions: versionsOf(ofSkill) };
      }),
    byDay: days.map(({ day, from, until }) => ({
      day,
      ...figuresOf(({ startedAt }) => startedAt >= from && startedAt < until),
    })),
    people,
    spending: spendersOf(runs),
  };
}

function spendersOf(all: Runs): Spender[] {
  return groupBy(all, ({ owner }) => owner)
    .map((theirs) => {
      const { runs, tokens, cost } = figures(theirs, []);
      return { person: theirs[0].owner, runs, tokens, cost };
    })
    .sort((a, b) => b.cost - a.cost || b.tokens - a.tokens);
}

function daysUpTo(now: number, zone: string, count: number): { day: string; from: number; until: number }[] {
  const today = DateTime.fromMillis(now, { zone }).startOf("day");
  return Array.from({ length: count }, (_, index) => {
    const start = today.plus({ days: index + 1 - count });
    return {
      day: start.toFormat("yyyy-MM-dd"),
      from: start.toMillis(),
      until: start.plus({ days: 1 }).toMillis(),
    };
  });
}

function chosenRuns(db: Db, { person, skill }: StatsQuery, from: number) {
  const runs = db.selectFrom("runs").where("runs.createdAt", ">=", from).where("trial", "is", null);
  const theirs = person === undefined ? runs : runs.where("owner", "=", person);
  return (skill === undefined ? theirs : theirs.where("skill", "=", skill)).select([
    "skill",
    "runs.createdAt as startedAt",
  ]);
}

function runsSince(db: Db, query: StatsQuery, from: number) {
  return chosenRuns(db, query, from)
    .leftJoin("letters", "letters.runId", "runs.id")
    .select(["runs.id", "owner", "status", "useful", "skillHash", "model", "source"])
    .orderBy("runs.createdAt")
    .orderBy("runs.seq")
    .select(({ selectFrom }) => {
      const turns = selectFrom("turns").whereRef("turns.runId", "=", "runs.id");
      return [
        turns.select((eb) => eb.fn.sum<number>("tokens").as("sum")).as("tokens"),
        turns.select((eb) => eb.fn.sum<number>("cost").as("sum")).as("cost"),
      ];
    })
    .execute();
}

function actionsSince(db: Db, query: StatsQuery, from: number) {
  return chosenRuns(db, query, from)
    .innerJoin("actions", "actions.runId", "runs.id")
    .select([
      "runId",
      "kind",
      "decision",
      "decidedBy",
      "via",
      "bulk",
      "actions.createdAt",
      "toldAt",
      "closedAt",
    ])
    .orderBy("closedAt")
    .execute();
}

type Runs = Awaited<ReturnType<typeof runsSince>>;
type Actions = Awaited<ReturnType<typeof actionsSince>>;

function figures(runs: Runs, actions: Actions): Figures {
  const asked = new Set(actions.map(({ runId }) => runId));
  const decided = actions.filter(({ decision }) => decision !== null);
  const times = decided.map(({ closedAt, toldAt, createdAt }) =>
    Math.max(0, (closedAt ?? 0) - (toldAt ?? createdAt)),
  );
  const middle = median(times);
  const proposals = decided.filter(({ kind }) => kind === "approval");
  return {
    runs: runs.length,
    silent: runs.filter(({ status }) => status === "silent").length,
    steppedIn: runs.filter(({ id, status }) => asked.has(id) || status === "failed" || status === "parked")
      .length,
    decisions: decided.length,
    medianDecisionMs: middle === null ? null : Math.round(middle),
    p95DecisionMs: percentile(times, 0.95),
    proposals: proposals.length,
    unchanged: proposals.filter(({ decision }) => decision === "approve").length,
    tokens: runs.reduce((sum, { tokens }) => sum + Number(tokens), 0),
    cost: runs.reduce((sum, { cost }) => sum + Number(cost), 0),
    useful: runs.filter(({ useful }) => useful === 1).length,
    notUseful: runs.filter(({ useful }) => useful === 0).length,
  };
}

/**
 * Counts hasty approvals among one person's decisions, given oldest first. Bulk and API approvals are left
 * out, since their timing says nothing about reading.
 */
function haste(decisions: Actions): Pick<PersonFigures, "approvals" | "hastyApprovals" | "tooFast"> {
  const spans = decisions.flatMap(({ decision, bulk, via, closedAt, toldAt, createdAt }, index) =>
    decision === "approve" && !bulk && via !== "api"
      ? (closedAt ?? 0) - Math.max(toldAt ?? createdAt, decisions[index - 1]?.closedAt ?? 0)
      : [],
  );
  const hasty = spans.filter((ms) => ms < HASTY_MS).length;
  return { approvals: spans.length, hastyApprovals: hasty, tooFast: hasty >= 5 && hasty >= spans.length / 3 };
}

async function pingsOf(db: Db, { id, timezone, attention }: Person, query: StatsQuery) {
  const days = daysUpTo(query.now, timezone, query.days);
  const sent = await db
    .selectFrom("messages")
    .select(["kind", "sentAt"])
    .where((eb) => eb.and({ person: id, state: "sent" }))
    .where("kind", "in", ["ping", "urgent"])
    .where("sentAt", ">=", days[0]?.from ?? query.now)
    .execute();
  const first = await db
    .selectFrom("runs")
    .select("createdAt")
    .orderBy("createdAt")
    .limit(1)
    .executeTakeFirst();
  const pings = sent.flatMap(({ kind, sentAt }) => (kind === "ping" ? Number(sentAt) : []));
  return {
    person: id,
    budget: Number.isFinite(attention.pingsPerDay) ? attention.pingsPerDay : null,
    pings: days.map(({ day, from, until }) => ({
      day,
      count: pings.filter((at) => at >= from && at < until).length,
    })),
    pingsPerDay:
      pings.length / Math.max(1, days.filter(({ until }) => until > (first?.createdAt ?? 0)).length),
    urgentMessages: sent.length - pings.length,
  };
}

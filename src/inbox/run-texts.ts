// What a run can be found by: the text on its page, with secrets masked.

import { type RawBuilder, sql } from "kysely";
import type { Secrets } from "../lib/secrets.ts";
import { enclosuresOf } from "../runs/enclosed.ts";
import { versionOf } from "../runs/prompts.ts";
import type { Db } from "../store/store.ts";
import { fromJson, type RunRow, sayStored } from "../store/tables/index.ts";
import { WORDS, type Words } from "../words/phrase.ts";

const LONGEST_PIECE = 30_000;
const LONGEST_TEXT = 100_000;
/** Read past the end of a piece, so that a secret which the cut would halve is still masked. */
const MARGIN = 8000;

export interface RunText {
  seq: number;
  text: string;
  /** Its owner, and those who decided in it unless it used its owner's own account. */
  people: string[];
}

const start = (column: string): RawBuilder<string | null> =>
  sql`substr(${sql.ref(column)}, 1, ${sql.lit(LONGEST_PIECE + MARGIN)})`;

/** Newest first. What people remember a run by comes first in its text, since the end of a long one is left out. */
export async function textsOfRuns(db: Db, secrets: Secrets, seqs: number[]): Promise<RunText[]> {
  const runs = await db
    .selectFrom("runs")
    .select(["id", "seq", "threadId", "owner", "ownerOnly", "skill", "skillName", "trigger", "model"])
    .select([
      "skillHash",
      "about",
      "enclosed",
      "status",
      "reason",
      "tally",
      start("text").as("text"),
      start("input").as("input"),
    ])
    .where("seq", "in", seqs)
    .orderBy("seq", "desc")
    .execute();
  if (runs.length === 0) return [];
  const ids = runs.map(({ id }) => id);
  const ofTheseRuns = sql<boolean>`"runId" in (${sql.join(ids)})`;
  const letters = await byRun(db.selectFrom("letters").where(ofTheseRuns).select(["runId", "id"]));
  const files = await byRun(db.selectFrom("attachments").where(ofTheseRuns).select(["runId", "name"]));
  const actions = await byRun(
    db
      .selectFrom("actions")
      .where(ofTheseRuns)
      .select(["runId", "id", "decidedBy", "message", "reason", "cause", "naming"])
      .orderBy("seq"),
  );
  const calls = await byRun(
    db
      .selectFrom("calls")
      .where(ofTheseRuns)
      .select(["runId", "tool", start("proposedArgs").as("args"), start("editedArgs").as("edited")])
      .select([start("preview").as("preview"), start("result").as("result")])
      .orderBy("step")
      .orderBy("position"),
  );
  const events = await byRun(
    db
      .selectFrom("groupedEvents")
      .where(ofTheseRuns)
      .select(["runId", start("input").as("input")])
      .orderBy("position"),
  );
  const turns = await byRun(
    db
      .selectFrom("turns")
      .where(ofTheseRuns)
      .select(["runId", start("text").as("text")])
      .where("source", "in", ["model", "step"])
      .orderBy("step"),
  );
  const setbacks = await byRun(
    db
      .selectFrom("activity")
      .where(ofTheseRuns)
      .select(["runId", "data"])
      .where("type", "in", ["run.retrying", "run.parked"])
      .orderBy("seq"),
  );

  const languages = Object.values(WORDS);
  return runs.map((run) => {
    const { id } = run;
    const deciders = actions(id).flatMap(({ decidedBy }) => decidedBy ?? []);
    const pieces = [
      ...[id, run.threadId, run.skill, run.skillName, run.trigger, run.model, run.owner, ...deciders],
      versionOf(run.skillHash),
      ...[...letters(id), ...actions(id)].map((item) => item.id),
      ...languages.flatMap((words) => headlinesOf(run, words)),
      ...[run.about && valuesIn(fromJson(run.about)), run.text, run.input],
      ...enclosuresOf(run.enclosed).flatMap(({ author, text }) => [author, text]),
      ...actions(id).flatMap(({ message, reason, cause, naming }) => [
        ...[message, reason, naming && valuesIn(fromJson(naming).titles)],
        ...languages.map((words) => sayStored(cause, words)),
      ]),
      ...calls(id).flatMap(({ tool, args, edited }) => [tool, args, edited]),
      ...files(id).map(({ name }) => name),
      ...setbacks(id).map(({ data }) => String(fromJson(data).reason ?? "")),
      ...events(id).map(({ input }) => input),
      ...turns(id).map(({ text }) => text),
      ...calls(id).flatMap(({ preview, result }) => [preview, result]),
    ];
    return {
      seq: run.seq,
      text: joinMasked(pieces, secrets),
      people: [run.owner, ...(run.ownerOnly ? [] : deciders)],
    };
  });
}

async function byRun<Row extends { runId: string | null }>(query: {
  execute(): Promise<Row[]>;
}): Promise<(id: string) => Row[]> {
  const rows = await query.execute();
  return (id) => rows.filter(({ runId }) => runId === id);
}

function headlinesOf(
  run: Pick<RunRow, "skill" | "status" | "reason" | "tally">,
  words: Words,
): (string | undefined)[] {
  const titles = new Map<string, string>(Object.entries(words.card.bundledSkills));
  const endings = new Map<string, string>(Object.entries(words.letter.ending));
  return [
    ...[titles.get(run.skill), endings.get(run.status), words.runStatus[run.status]],
    ...[sayStored(run.tally, words), sayStored(run.reason, words)],
  ];
}

function valuesIn(fields: object): string {
  return Object.values(fields).flat().join("\n");
}

export function joinMasked(pieces: (string | null | undefined)[], secrets: Secrets): string {
  let text = "";
  for (const piece of new Set(pieces)) {
    if (!piece || text.length >= LONGEST_TEXT) continue;
    const readable = secrets.mask(withEscapesRead(secrets.mask(piece)));
    // Masks are shorter than secrets, and so could draw the margin, and half a secret at its end, into the piece.
    const end = piece.length < LONGEST_PIECE + MARGIN ? LONGEST_PIECE : Math.max(0, readable.length - MARGIN);
    text += `${readable.slice(0, Math.min(end, LONGEST_PIECE))}\n`;
  }
  return text.slice(0, LONGEST_TEXT);
}

/** In JSON, `\n` would join the word after it, and `\u00e9` would hide a letter. It may be cut short, so it is not parsed. */
function withEscapesRead(text: string): string {
  if (!/^\s*["[{]/.test(text)) return text;
  return text.replace(/\\(?:u[\da-fA-F]{4}|["\\/bfnrt])/g, (code) => JSON.parse(`"${code}"`));
}

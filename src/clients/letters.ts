// How a client's run ends: with the letter that it sends, or by itself when nothing more comes.

import { callHeading } from "../cards/layout/heading.ts";
import type { Client, Config } from "../config/config.ts";
import { letterOfRun } from "../inbox/letters.ts";
import { withNamings } from "../inbox/namings.ts";
import { sha256 } from "../lib/hash.ts";
import { clip, oneLine } from "../lib/text.ts";
import { conclude } from "../lifecycle/conclusion.ts";
import { endRun } from "../lifecycle/endings.ts";
import { isReplayable } from "../policy/turn-order.ts";
import { amendRun, markOwnerOnly } from "../runs/amend.ts";
import { callsOf, historyOf, type Turn } from "../runs/ledger.ts";
import type { Outcome } from "../runs/state.ts";
import type { Db, Tx } from "../store/store.ts";
import { fromJson, type RunRow, toJson } from "../store/tables/index.ts";
import { isClientTool, toolName } from "../tools/tool.ts";
import { phrase } from "../words/phrase.ts";
import { Refusal } from "../words/refusal.ts";
import { openAsks } from "./asks.ts";
import { openRunOfSession, startClientRun, wordsOf } from "./runs.ts";

const NOTHING_TO_SAY = "[SILENT]";
const LONGEST_CAUSE = 190;

export interface NewLetter {
  text: string;
  key?: string | undefined;
  failed?: boolean | undefined;
  session?: string | undefined;
  /** It may tell of what only its owner may see. */
  ownerOnly?: boolean;
}

/** `id` is null if the run was silent. A key that has been seen gives its first letter. */
export async function takeLetter(
  tx: Tx,
  config: Config,
  client: Client,
  letter: NewLetter,
): Promise<{ id: string | null; runId: string }> {
  const runId = (await runThatSent(tx.db, client, letter)) ?? (await endRunWith(tx, config, client, letter));
  return { id: (await letterOfRun(tx.db, runId))?.id ?? null, runId };
}

async function runThatSent(db: Db, { name }: Client, { key, text }: NewLetter): Promise<string | undefined> {
  if (key === undefined) return undefined;
  const first = await db
    .selectFrom("clientRuns")
    .selectAll()
    .where((eb) => eb.and({ client: name, letterKey: key }))
    .executeTakeFirst();
  if (first && first.letterHash !== sha256(text))
    throw new Refusal(
      "closed",
      `The key "${clip(key, 80)}" was used for another letter. Give each letter a key of its own.`,
    );
  return first?.runId;
}

async function endRunWith(
  tx: Tx,
  config: Config,
  client: Client,
  { text, key, failed, session, ownerOnly }: NewLetter,
): Promise<string> {
  const open = session ? await openRunOfSession(tx.db, client, session) : undefined;
  // To end a run would withdraw what still waits in it, so then the letter gets a run of its own.
  const found =
    open && !(await hasWorkLeft(tx.db, open)) ? open : await startClientRun(tx, config, client, session);
  const run = ownerOnly ? await markOwnerOnly(tx, found.id) : found;
  await tx.db
    .updateTable("clientRuns")
    .set({ heardAt: tx.now, letterKey: key ?? null, letterHash: sha256(text) })
    .where("runId", "=", run.id)
    .execute();
  const outcome = outcomeOf(client.name, text, await historyOf(tx.db, run.id));
  const failure = {
    status: "failed",
    text: outcome.text,
    reason: outcome.text ? causeIn(tx, outcome.text) : phrase("clientSaysFailed", client.name),
  } as const;
  await endRun(tx, config, run, failed ? failure : outcome);
  return run.id;
}

/** A read of the client's own that has no outcome is not worth waiting for. */
async function hasWorkLeft(db: Db, run: RunRow): Promise<boolean> {
  const open = await openAsks(db)
    .select(["risk", "effect", "madeBy"])
    .where("runs.id", "=", run.id)
    .execute();
  return open.some((call) => call.madeBy === "intray" || !isReplayable(call));
}

/** For a run with no open call. If it is one ask with no session, what the client said of its outcome is its letter. */
export async function endWithoutLetter(
  tx: Tx,
  config: Config,
  run: RunRow,
  session: string | null,
): Promise<void> {
  const history = await historyOf(tx.db, run.id);
  const outcome = outcomeOf(run.skill, NOTHING_TO_SAY, history);
  const call = session === null && outcome.status !== "silent" ? history[0]?.calls[0] : undefined;
  const text =
    call && isClientTool(call.tool) && ["done", "failed"].includes(call.state) ? call.result : null;
  if (call) await nameAfterCall(tx, config, run);
  const reason = text && outcome.status === "failed" ? causeIn(tx, text) : undefined;
  await endRun(tx, config, run, text ? { status: outcome.status, text, reason } : outcome);
}

/** Its call is all that tells such a run from the client's others, in a list or the digest. */
async function nameAfterCall(tx: Tx, config: Config, run: RunRow): Promise<void> {
  const [call] = await withNamings(tx.db, await callsOf(tx.db, run.id));
  if (!call) return;
  const args = fromJson(tx.secrets.maskJson(call.editedArgs ?? call.proposedArgs));
  const words = wordsOf(config, run.owner);
  await amendRun(tx, run.id, { about: toJson({ title: callHeading({ ...call, args }, words) }) });
}

/** For the digest and status, which give a failure one line. A program says last why it failed. */
function causeIn({ secrets }: Tx, text: string): string {
  const lines = secrets
    .mask(text)
    .split("\n")
    .filter((line) => /[\p{L}\p{N}]/u.test(line) && !line.startsWith("```"));
  const ends = lines.length > 1 ? [lines[0], lines.at(-1)] : lines;
  return ends.map((line = "") => clip(oneLine(line), LONGEST_CAUSE / ends.length)).join(" … ");
}

/** A call that lapsed is news, so a run that has one and says nothing has expired. */
function outcomeOf(client: string, text: string, history: Turn[]): Outcome {
  const outcome = conclude(text, history);
  const lapsed = history
    .flatMap(({ calls }) => calls)
    .find(
      ({ unmadeBecause, risk }) =>
        unmadeBecause === "expired" || (unmadeBecause === "unclaimed" && risk !== "low"),
    );
  if (!lapsed || outcome.text || outcome.status === "failed") return outcome;
  const reason =
    lapsed.unmadeBecause === "expired"
      ? phrase("nobodyDecided", lapsed.tool)
      : phrase("neverClaimed", client, toolName(lapsed.tool));
  return { status: "expired", reason };
}

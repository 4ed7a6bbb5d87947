// Pages through what a model was shown only the start of. It reaches nothing outside the run's own thread.

import { z } from "zod";
import type { Secrets } from "../../lib/secrets.ts";
import { figure, headInBytes } from "../../lib/text.ts";
import type { Db } from "../../store/store.ts";
import type { CallRow } from "../../store/tables/index.ts";
import { END_OF_TEXT } from "../builtin-refs.ts";
import { inputWithEnclosed, withEnclosed } from "../enclosed-text.ts";
import type { Answer } from "../tool.ts";
import { builtin } from "./builtin.ts";

const PAGE_BYTES = 16_000;
const AROUND_A_FIND = 300;

export function idOfResult({ runId, step, position }: Pick<CallRow, "runId" | "step" | "position">): string {
  return `${runId}.${step}.${position}`;
}

export function idOfInput(runId: string): string {
  return `${runId}.input`;
}

export const place = z.object({
  id: z.string().describe("As the mark at the cut gives it"),
  offset: z.int().min(0).default(0).describe("How many characters to skip"),
  find: z.string().min(1).optional().describe("Skip on to where this text next occurs"),
});

export const READ_RESULT = builtin({
  name: "read_result",
  describe: () => "Reads on in a result or input that was cut or folded away.",
  input: place,
  annotations: { readOnlyHint: true, openWorldHint: false },
  call: async (args, { db, run, secrets }) =>
    pageOf(await storedText(db, run.threadId, args.id), args, secrets),
});

export function pageOf(
  whole: string | undefined,
  { id, offset, find }: z.infer<typeof place>,
  secrets: Secrets,
): Answer {
  if (whole === undefined) return { kind: "failed", text: `This thread has no result "${id}".` };
  // Masked first, or a secret could be read in halves, or guessed at with `find`.
  const text = secrets.mask(whole);
  const found = find === undefined ? offset : text.indexOf(find, offset);
  if (found < 0) return { kind: "done", text: `That text does not occur from offset ${offset} on.` };
  const from = Math.min(text.length, Math.max(offset, found - AROUND_A_FIND));
  const page = headInBytes(text.slice(from, from + PAGE_BYTES + 1), PAGE_BYTES);
  const to = from + page.length;
  const onward = to < text.length ? `The next offset is ${to}.` : END_OF_TEXT;
  return {
    kind: "done",
    // First, since in a small window the page itself may be cut.
    text: `[Characters ${figure(from)} to ${figure(to)} of ${figure(text.length)}. ${onward}]\n${page}`,
  };
}

export async function storedText(db: Db, threadId: string, id: string): Promise<string | undefined> {
  const [, runId = "", step, position] = id.match(/^(\w+)\.(?:input|(\d{1,9})\.(\d{1,9}))$/) ?? [];
  const run = await db
    .selectFrom("runs")
    .select(["input", "enclosed"])
    .where((eb) => eb.and({ id: runId, threadId }))
    .executeTakeFirst();
  if (!run) return undefined;
  if (step === undefined) {
    const burst = await db
      .selectFrom("groupedEvents")
      .select("input")
      .where("runId", "=", runId)
      .orderBy("position")
      .execute();
    return burst.length > 0 ? burst.map(({ input }) => input).join("\n") : inputWithEnclosed(run);
  }
  const call = await db
    .selectFrom("calls")
    .select(["result", "enclosed"])
    .where((eb) => eb.and({ runId, step: Number(step), position: Number(position) }))
    .executeTakeFirst();
  return call?.enclosed ? withEnclosed(call.result ?? "", call.enclosed) : (call?.result ?? undefined);
}

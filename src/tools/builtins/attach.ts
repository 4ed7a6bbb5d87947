// Puts a copy of a file with the run's letter.
import { isUtf8 } from "node:buffer";
import { basename } from "node:path";
import { z } from "zod";
import { LARGEST_FILE_BYTES, safeName, sizeText } from "../../lib/files.ts";
import type { Tx } from "../../store/store.ts";
import type { CallRow } from "../../store/tables/index.ts";
import type { CallOutcome } from "../tool.ts";
import { builtin } from "./builtin.ts";
import { readGranted } from "./granted-paths.ts";

const MAX_IN_A_RUN = 10;

export const ATTACH = builtin({
  name: "attach",
  describe: () =>
    `Attaches a file to your letter, as it is now, so finish writing it first. At most ${MAX_IN_A_RUN} files, of up to ${sizeText(LARGEST_FILE_BYTES)} each.`,
  input: z.object({
    path: z.string().min(1).describe("In the workspace, where relative paths start, or in a granted folder"),
  }),
  writes: true,
  annotations: { readOnlyHint: true, openWorldHint: false },
  async call({ path }, context) {
    const { runId, step, position } = context.call;
    const attached = await context.db
      .selectFrom("attachments")
      .select(["name", "size", "step", "position"])
      .where("runId", "=", runId)
      .execute();
    const earlier = attached.find((other) => other.step === step && other.position === position);
    if (earlier) return done(earlier);
    if (attached.length >= MAX_IN_A_RUN) return failed(`A letter takes at most ${MAX_IN_A_RUN} files.`);

    const found = await readGranted(path, context);
    if (typeof found === "string") return failed(found);
    const original = found.content;
    const text = original.toString();
    const masked = context.secrets.mask(text);
    // Changing the length of anything but text would damage it.
    if (masked !== text && !isUtf8(original))
      return failed(`${path} holds a key or a password, which can be masked only in UTF-8 text.`);
    const content = masked === text ? original : Buffer.from(masked);
    const file = { name: safeName(basename(path)), size: content.length };
    await context.store.write((tx) => keepAttachment(tx, context.call, file.name, content));
    return done(file);
  },
});

/** A file that `replaces` those of its name gets a new number, so that whoever had the old one is sent the new. */
export async function keepAttachment(
  { db }: Tx,
  { runId, step, position }: CallRow,
  name: string,
  content: Buffer | undefined,
  { replaces = false } = {},
): Promise<void> {
  const kept = await db
    .selectFrom("attachments")
    .select(["number", "name"])
    .where("runId", "=", runId)
    .execute();
  for (const { number } of kept.filter((other) => replaces && other.name === name)) {
    for (const table of ["fileDeliveries", "attachments"] as const)
      await db.deleteFrom(table).where("runId", "=", runId).where("number", "=", number).execute();
  }
  if (!content) return;
  const number = Math.max(0, ...kept.map((other) => other.number)) + 1;
  await db
    .insertInto("attachments")
    .values({ runId, step, position, number, name, content, size: content.length })
    .onConflict((row) => row.columns(["runId", "step", "position"]).doNothing())
    .execute();
}

function done({ name, size }: { name: string; size: number }): CallOutcome {
  return { kind: "done", text: `Attached ${name} (${sizeText(size)}).` };
}

function failed(cause: string): CallOutcome {
  return { kind: "failed", text: `Nothing was attached. ${cause}` };
}

// What a run was made with: its skill's version, its model, and the prompt that opened the conversation.

import type { Db, Tx } from "../store/store.ts";
import type { PromptRow } from "../store/tables/runs.ts";

export type Prompt = Omit<PromptRow, "runId">;

/** The name that people know a skill's text by. The audit log uses the same one. */
export function versionOf(skillHash: string): string {
  return skillHash.slice(0, 12);
}

/** A run has one. It is replaced if the model refuses the first request, and is sent a shorter one. */
export async function keepPrompt({ db }: Tx, runId: string, prompt: Prompt): Promise<void> {
  await db
    .insertInto("prompts")
    .values({ runId, ...prompt })
    .onConflict((row) => row.column("runId").doUpdateSet(prompt))
    .execute();
}

/** Undefined if the run asked no model, or has been pruned. */
export function promptOf(db: Db, runId: string): Promise<Prompt | undefined> {
  return db
    .selectFrom("prompts")
    .select(["instructions", "opening"])
    .where("runId", "=", runId)
    .executeTakeFirst();
}

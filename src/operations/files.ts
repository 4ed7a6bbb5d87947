// Giving files to a run, and asking for the files that a run has attached.

import { createHash } from "node:crypto";
import { mkdir, writeFile } from "node:fs/promises";
import { dirname, extname, join } from "node:path";
import { sendAttachments } from "../inbox/attachments.ts";
import { DAY } from "../lib/clock.ts";
import { messageOf } from "../lib/errors.ts";
import { LARGEST_FILE_BYTES, MIB, safeName, sizeText } from "../lib/files.ts";
import type { Actor } from "../runs/audit.ts";
import { bytesReceivedSince, keptPath, receivedPath } from "../runs/received-files.ts";
import { Refusal } from "../words/refusal.ts";
import { lookAtAction } from "./actions.ts";
import { wordsFor } from "./actor.ts";
import type { OperationDeps } from "./deps.ts";
import { lookAtLetter } from "./letters.ts";

const MAX_FILES_AT_ONCE = 5;
const MAX_BYTES_A_DAY = 200 * MIB;

/** Throws Refusal unless the actor may send these files. It is separate so that it can come before any download. */
export async function requireFilesAllowed(
  deps: OperationDeps,
  actor: Actor,
  files: { name: string; size?: number | undefined }[],
): Promise<void> {
  const words = wordsFor(deps, actor);
  if (files.length > MAX_FILES_AT_ONCE) throw new Refusal("too_many", words.files.tooMany(MAX_FILES_AT_ONCE));
  const oversized = files.find(({ size = 0 }) => size > LARGEST_FILE_BYTES);
  if (oversized) throw fileTooLarge(deps, actor, oversized.name);
  if ((await bytesReceivedSince(deps.store.db, actor.person, deps.clock.now() - DAY)) >= MAX_BYTES_A_DAY)
    throw new Refusal("too_many", words.files.tooMuchToday(sizeText(MAX_BYTES_A_DAY)));
}

export function fileTooLarge(deps: OperationDeps, actor: Actor, name: string): Refusal {
  const { files } = wordsFor(deps, actor);
  return new Refusal("too_large", files.tooLarge(safeName(name), sizeText(LARGEST_FILE_BYTES)));
}

/** Saves a file that `requireFilesAllowed` has passed. Returns the path by which the actor's runs know it. */
export async function saveReceivedFile(
  deps: OperationDeps,
  actor: Actor,
  { name, content, requestKey }: { name: string; content: Buffer; requestKey: string },
): Promise<string> {
  // A second delivery of the same message gets the same path, and so saves no second copy.
  const identity = [actor.person, requestKey, createHash("sha256").update(content).digest("hex")].join();
  const path = receivedPath(identity, withImageExtension(safeName(name), content));
  await writePrivately(join(deps.home.received, keptPath(path)), content).catch((error) => {
    throw new Refusal(
      "unavailable",
      wordsFor(deps, actor).files.notReceived(safeName(name), messageOf(error)),
    );
  });
  await deps.store.write((tx) =>
    tx.db
      .insertInto("receivedFiles")
      .values({ path, person: actor.person, requestKey, size: content.length, at: tx.now })
      .onConflict((row) => row.doNothing())
      .execute(),
  );
  return path;
}

async function writePrivately(path: string, content: Buffer): Promise<void> {
  await mkdir(dirname(path), { recursive: true, mode: 0o700 });
  await writeFile(path, content, { mode: 0o600, flush: true });
}

const IMAGE_SIGNATURES = { png: /^\x89PNG/, jpg: /^\xff\xd8\xff/, gif: /^GIF8/, webp: /^RIFF.{4}WEBP/s };

/** A pasted picture may have no name, and tools know a picture by its extension. */
function withImageExtension(name: string, content: Buffer): string {
  const opening = content.toString("latin1", 0, 12);
  const [extension] = Object.entries(IMAGE_SIGNATURES).find(([, pattern]) => pattern.test(opening)) ?? [];
  return extension && !extname(name) ? `${name}.${extension}` : name;
}

export type AttachmentSource = { actionId: string } | { letterId: string };

/** Queues for the actor's chat the attachments of the run behind an Action or a letter that they may read. */
export async function askForAttachments(
  deps: OperationDeps,
  actor: Actor,
  source: AttachmentSource,
): Promise<void> {
  const { runId } =
    "actionId" in source
      ? (await lookAtAction(deps, actor, source.actionId)).action
      : await lookAtLetter(deps, actor, source.letterId);
  await deps.store.write((tx) => sendAttachments(tx, { runId, person: actor.person, under: null }));
}

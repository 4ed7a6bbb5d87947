// Which files a built-in tool may open: those in the workspace and the granted folders, and none that another person sent.
import { constants } from "node:fs";
import { open, realpath } from "node:fs/promises";
import { join, relative, sep } from "node:path";
import { resolvePath } from "../../config/home.ts";
import { LARGEST_FILE_BYTES, readAtMost, sizeText } from "../../lib/files.ts";
import { FROM_CHAT, senderOfFolder } from "../../store/senders.ts";
import { phrase } from "../../words/phrase.ts";
import type { CallContext } from "./builtin.ts";
import { inOwnersWords } from "./owners-words.ts";

/** The real path, if the run may have it. */
export async function locateGranted(
  path: string,
  { db, run, home, config }: CallContext,
): Promise<string | undefined> {
  const realOf = (written: string): Promise<string | undefined> => realpath(written).catch(() => undefined);
  const isWithin = (real: string, root: string): boolean => (real + sep).startsWith(root + sep);
  const workspace = (await realOf(home.workspace)) ?? home.workspace;
  const wanted = resolvePath(home.workspace, path);
  const real = await realOf(wanted);

  // A received file is in the workspace only while it is lent to a call, and that may be someone else's.
  for (const root of [workspace, home.workspace]) {
    const kept = relative(join(root, FROM_CHAT), real ?? wanted);
    const sender = await senderOfFolder(db, kept.split(sep)[0] ?? "");
    if (sender) return sender === run.owner ? realOf(join(home.received, kept)) : undefined;
  }
  const received = await realOf(home.received);
  if (!real || (received && isWithin(real, received))) return undefined;
  return [workspace, ...config.folders].some((root) => isWithin(real, root)) ? real : undefined;
}

/** The file's content, or why it cannot be had. Of a path that leads outside, it does not even say whether it exists. */
export async function readGranted(
  path: string,
  context: CallContext,
): Promise<{ content: Buffer; modified: Date } | string> {
  const real = await locateGranted(path, context);
  if (!real) return inOwnersWords(phrase("fileNotGranted", path), context);

  // Opening a pipe would otherwise wait for ever.
  const file = await open(real, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK).catch(
    () => undefined,
  );
  if (!file) return inOwnersWords(phrase("fileNotOpened", path), context);
  try {
    const stats = await file.stat();
    if (!stats.isFile()) return inOwnersWords(phrase("pathIsNoFile", path), context);
    const content = await readAtMost(file.createReadStream({ autoClose: false }), LARGEST_FILE_BYTES);
    if (!content) return inOwnersWords(phrase("fileOverLimit", path, sizeText(LARGEST_FILE_BYTES)), context);
    return content.length > 0
      ? { content, modified: stats.mtime }
      : inOwnersWords(phrase("fileHasNothing", path), context);
  } finally {
    await file.close();
  }
}

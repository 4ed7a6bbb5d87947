// Which received files a call may borrow, and clearing up after loans.
import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Home } from "../../config/home.ts";
import type { JsonObject } from "../../lib/json.ts";
import { FROM_CHAT, foldersSentBy, senderOfFolder } from "../../store/senders.ts";
import type { Db } from "../../store/store.ts";
import { filesUnder, placeFile } from "./file-trees.ts";
import { fromChatFolder, type Loan, shelvesFolder } from "./shelf.ts";

const MENTION = new RegExp(`${FROM_CHAT}(?:/([\\da-f]{12}))?`, "g");

/** Those of the person's folders that `text` names, or all of them if it names `from-chat` as a whole. */
export async function loanFor(db: Db, person: string, text: string): Promise<Loan> {
  const named = [...text.matchAll(MENTION)].map(([, folder]) => folder);
  if (named.length === 0) return { person, folders: undefined };
  const own = await foldersSentBy(db, person);
  return { person, folders: named.includes(undefined) ? own : own.filter((name) => named.includes(name)) };
}

/** The folders that a call's arguments name. A walk of the workspace reaches all of them. */
export function loanForCall(db: Db, person: string, ref: string, args: JsonObject): Promise<Loan> {
  const isWalk = /^mcp:files:(directory_tree|search_files)$/.test(ref);
  return loanFor(db, person, isWalk ? FROM_CHAT : JSON.stringify(args));
}

/**
 * Before any server starts, takes out of the workspace whatever has a sender on record: files that an earlier version saved
 * there or a backup brought back, and any that were on loan when the service was killed.
 */
export async function gatherReceivedFiles(home: Home, db: Db): Promise<void> {
  rmSync(shelvesFolder(home), { recursive: true, force: true });
  const fromChat = fromChatFolder(home);
  for (const name of existsSync(join(fromChat, "/")) ? readdirSync(fromChat) : []) {
    if (!(await senderOfFolder(db, name))) continue;
    // Anybody's run may have written a file of the same name here, and it must not take the place of the sender's.
    for (const path of filesUnder(fromChat, name))
      if (!existsSync(join(home.received, path))) placeFile(fromChat, home.received, path);
    rmSync(join(fromChat, name), { recursive: true, force: true });
  }
}

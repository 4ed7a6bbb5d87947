// Puts new text in files that people keep, with their line ends, mode, owner and links as they were.

import { randomBytes } from "node:crypto";
import * as fs from "node:fs";
import { dirname, resolve } from "node:path";
import { messageOf } from "../lib/errors.ts";
import { Refusal } from "../words/refusal.ts";

export interface FileText {
  path: string;
  /** With plain line ends. */
  text: string;
  /** By default a file keeps its mode, and a new one is its owner's alone. */
  mode?: number;
  /** Otherwise a missing folder is an error: a home that has vanished must not come back half empty. */
  mayMakeFolder?: boolean;
}

type Undo = () => void;

/**
 * Changes all of the files, in the order given, or none. Each changes in one step, so that neither a crash nor a
 * running program ever meets half a file.
 */
export function replaceFiles(files: FileText[]): void {
  const undos: Undo[] = [];
  const orUndoAll = <T>(path: string, step: () => T): T => {
    try {
      return step();
    } catch (error) {
      for (const undo of undos.reverse()) undo();
      throw new Refusal("unavailable", `Cannot write ${path}: ${messageOf(error)}.`);
    }
  };
  // Whatever is likely to fail, such as a full disk or a read-only file, fails here, before any file has changed.
  const drafts = files.map((file) => ({ ...file, ...orUndoAll(file.path, () => prepare(file, undos)) }));
  for (const { path, draft, target, before } of drafts) {
    orUndoAll(path, () => fs.renameSync(draft, target));
    undos.push(() => (before ? fs.writeFileSync(target, before) : fs.rmSync(target)));
  }
}

function prepare({ path, text, mode, mayMakeFolder }: FileText, undos: Undo[]) {
  const target = followLinks(path);
  const old = fs.statSync(target, { throwIfNoEntry: false });
  // A rename would go through even where the file is marked read-only.
  if (old) fs.accessSync(target, fs.constants.W_OK);
  const before = old && fs.readFileSync(target);
  const newFolder = mayMakeFolder && fs.mkdirSync(dirname(target), { recursive: true, mode: 0o700 });
  if (newFolder) undos.push(() => fs.rmSync(newFolder, { recursive: true }));

  const draft = `${target}.${randomBytes(4).toString("hex")}.tmp`;
  fs.writeFileSync(draft, "", { mode: 0o600, flag: "wx" });
  undos.push(() => fs.rmSync(draft, { force: true }));
  fs.writeFileSync(draft, before?.includes("\r\n") ? text.replaceAll("\n", "\r\n") : text, { flush: true });
  fs.chmodSync(draft, mode ?? old?.mode ?? 0o600);
  // Under sudo, the file must stay readable by the service's own user.
  if (old && process.getuid?.() === 0) fs.chownSync(draft, old.uid, old.gid);
  return { draft, target, before };
}

function followLinks(path: string): string {
  if (fs.existsSync(path)) return fs.realpathSync(path);
  const isDangling = fs.lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
  return isDangling ? resolve(dirname(path), fs.readlinkSync(path)) : path;
}

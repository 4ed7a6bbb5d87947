// LangGraph's checkpoints. On SQLite they have a file of their own: the saver writes synchronously, and would
// otherwise join whatever transaction the store had open.

import { rmSync } from "node:fs";
import type { BaseCheckpointSaver } from "@langchain/langgraph/web";
import { SqliteSaver } from "@langchain/langgraph-checkpoint-sqlite";
import type Database from "better-sqlite3";
import { codeOf } from "../lib/errors.ts";
import type { Log } from "../lib/log.ts";
import { openSqlite, reusingStatements, shrink } from "./sqlite.ts";

export interface Checkpoints {
  saver: BaseCheckpointSaver;
  /** The runs that have any. */
  runIds(): Promise<string[]>;
  giveBackSpace(): Promise<void>;
  close(): Promise<void>;
}

/** Resuming needs only a run's latest checkpoint. A node that was cut off runs again, so its writes are not kept either. */
class LatestOnlySaver extends SqliteSaver {
  constructor(database: Database.Database) {
    super(reusingStatements(database));
    this.setup();
    // As a trigger, the delete is part of the insert's commit.
    database.exec(`
      create temp trigger latest_only after insert on checkpoints begin
        delete from checkpoints where thread_id = new.thread_id and checkpoint_id != new.checkpoint_id;
      end`);
  }

  override async putWrites(): Promise<void> {}
}

export async function openCheckpoints(path: string, log: Log): Promise<Checkpoints> {
  let database = openIfSound(path);
  if (!database) {
    // They say nothing that the store does not.
    log.warn(`${path} is damaged, and is being rebuilt from the store`);
    for (const suffix of ["", "-wal", "-shm"]) rmSync(path + suffix, { force: true });
    database = openSqlite(path);
  }
  const saver = new LatestOnlySaver(database);
  return {
    saver,
    runIds: async () =>
      saver.db.prepare<[], string>("select distinct thread_id from checkpoints").pluck().all(),
    giveBackSpace: () => shrink(saver.db),
    close: async () => void saver.db.close(),
  };
}

function openIfSound(path: string): Database.Database | undefined {
  let database: Database.Database | undefined;
  try {
    database = openSqlite(path);
    if (database.pragma("quick_check", { simple: true }) === "ok") return database;
  } catch (error) {
    if (!/^SQLITE_(NOTADB|CORRUPT)/.test(codeOf(error) ?? "")) throw error;
  }
  database?.close();
  return undefined;
}

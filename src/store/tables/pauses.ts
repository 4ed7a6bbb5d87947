// What has stopped Intray until an admin resumes it.

/** One of each kind can be in force at a time. */
export interface PauseRow {
  /** An admin asked for it, or it follows a restore from a backup. */
  kind: "admin" | "restore";
  /** The admin. Null after a restore. */
  person: string | null;
  reason: string | null;
  since: number;
}

export interface PauseTables {
  pauses: PauseRow;
}

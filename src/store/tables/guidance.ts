// The standing instructions that people have given their skills.

/**
 * One stretch of time for which a piece of guidance was in force. Undoing a removal begins another, with the same id.
 * No row is ever deleted, so a run's own `seq` says for good which guidance it was given.
 */
export interface GuidanceRow {
  id: string;
  seq: number;
  /** The number of the activity entry that removed it. */
  removedSeq: number | null;
  owner: string;
  skill: string;
  text: string;
  /** The tool of the call that the person was deciding. */
  tool: string;
  createdAt: number;
}

export interface GuidanceTables {
  guidance: GuidanceRow;
}

// Who is on duty, and which shifts have changed hands.

/** The outcome of a rota's last hand-over. Replicas go by this, and not each by its own clock. */
export interface DutyRow {
  rota: string;
  /** If every member has left, one of those who left. */
  person: string;
  since: number;
  /** When the rota's shifts fall, by which it is known again under another name. */
  timing: string;
}

export interface TakenShiftRow {
  rota: string;
  startsAt: number;
  person: string;
}

export interface RotaTables {
  duties: DutyRow;
  takenShifts: TakenShiftRow;
}

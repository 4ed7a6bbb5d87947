// Files on their way out with a letter, and in from a chat.

/** A copy of a file, made by the call at `step` and `position`. */
export interface AttachmentRow {
  runId: string;
  /** From 1 in each run. */
  number: number;
  step: number;
  position: number;
  name: string;
  size: number;
  content: Buffer;
}

/** An attachment on its way to one person's chat. */
export interface FileDeliveryRow {
  runId: string;
  number: number;
  person: string;
  /** `failed` until the person has been told so, and then `dropped`. */
  state: "unsent" | "sent" | "failed" | "dropped";
  under: string | null;
  /** What the platform calls the file, once it has it. */
  upload: string | null;
  failures: number;
  /** The cause of the last one. */
  failure: string | null;
  notBefore: number;
  askedAt: number;
}

export interface FileTables {
  attachments: AttachmentRow;
  fileDeliveries: FileDeliveryRow;
  /** What people have sent to the bot. `path` starts in the workspace. */
  receivedFiles: { path: string; person: string; requestKey: string; size: number; at: number };
}

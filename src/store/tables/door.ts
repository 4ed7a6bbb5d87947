// What was refused or dropped as it arrived.
import type { Phrase } from "../../words/phrase.ts";
import type { Json } from "./columns.ts";

/** One row for a trigger: who last got in, and what its sender has had refused since. */
export interface DoorRow {
  trigger: string;
  /** Of the secret that last let a delivery in. It tells a sender who missed a rotation from a stranger. */
  secretHash: string | null;
  /** Of the program and network that the last good delivery came from. */
  senderHash: string | null;
  acceptedAt: number | null;
  /** Null, like `cause` and `nextStep`, while nothing is wrong. */
  refusedSince: number | null;
  refused: number;
  cause: Json<Phrase> | null;
  nextStep: Json<Phrase> | null;
  /** When the owner was woken about these refusals. */
  wokeAt: number | null;
}

/** A message that its trigger's settings kept out. It is still in the mailbox, and is tried again if they change. */
export interface HeldMailRow {
  trigger: string;
  key: string;
  uid: number;
  settingsHash: string;
  at: number;
}

/** The runs that a delivery started or joined, and counts of what became of its other events. */
export interface Receipt {
  runs: string[];
  repeats: number;
  filtered: number;
  resolved: number;
  /** Stored, and still to be taken. */
  pending: number;
  redelivered: boolean;
}

/** A delivery that was accepted whole, and whose events are taken a few at a time. */
export interface StoredDeliveryRow {
  seq: number;
  trigger: string;
  receivedAt: number;
  /** Null once every event has been taken. */
  contents: Json<unknown> | null;
  receipt: Json<Receipt>;
  restoredFromBackup: number;
}

export interface DoorTables {
  storedDeliveries: StoredDeliveryRow;
  doors: DoorRow;
  heldMail: HeldMailRow;
}

export const DOOR_KEYS: { [Name in keyof DoorTables]: (keyof DoorTables[Name] & string)[] } = {
  storedDeliveries: ["seq"],
  doors: ["trigger"],
  heldMail: ["trigger", "key"],
};

// The seam between Intray and a chat platform. An adapter holds no rule: it shows cards and forms,
// and reports what a person did.
import type { Enclosure } from "../../lib/enclosure.ts";
import type { Card, Form, FormValues } from "./card.ts";
import type { Neighbours } from "./neighbours.ts";
import type { ChatReader } from "./reading.ts";

/** A `message` is posted or kept up to date; a `view` is opened by a press, and may have more room. */
export type Surface = "message" | "view";

export type Buzz = "app" | "sms" | "call";

export interface Adapter {
  /** The longest value that one input can hold, in UTF-16 units. */
  readonly maxInputLength: number;

  /** Whether the card can be shown whole. Adapters never cut content; the caller builds a smaller card. */
  fits(card: Card, surface: Surface): boolean;

  /** Resolves when the first attempt to connect has settled, either way, and keeps trying after a failure. */
  start(host: Host): Promise<void>;
  stop(): Promise<void>;
  health(): Health;

  /**
   * Sends a new message to the address of a person or a channel, marked with `key`, and returns a reference to it
   * that outlives the process. It goes `under` another message if one is given. Makes one attempt, and throws
   * only DeliveryError.
   */
  post(to: string, card: Card, key: string, under?: string): Promise<string>;

  /** As `post`, in the platform's plainest kind of message, for when it refuses a card. It is never updated. */
  postText(to: string, text: string, key: string, under?: string): Promise<string>;

  /** Replaces a message without notifying anyone. Makes one attempt, and throws only DeliveryError. */
  update(ref: string, card: Card): Promise<void>;

  /**
   * After a post whose outcome is unsure: the message marked with `key`, if it arrived. Where posting
   * the same key again cannot double the message, undefined will do.
   */
  find(to: string, key: string, sinceMs: number, under?: string): Promise<string | undefined>;

  /**
   * Present where the platform can press a message on the person who was sent it. Each call rings anew. Makes one
   * attempt, and throws only DeliveryError.
   */
  buzz?(to: string, ref: string, way: Buzz): Promise<void>;

  /** Present where the platform can carry a file to a person. */
  readonly files?: FilePost;

  /** Present where the platform has channels whose messages can be read. */
  readonly reader?: ChatReader;

  /** Present where the platform calls us. Checks the request's signature and age before it reads anything else. */
  answerRequest?(request: Request): Promise<Response>;
}

/** In two steps, so that a retry can tell whether the file has come. Each makes one attempt, and throws only DeliveryError. */
export interface FilePost {
  /** Shows nobody anything. Returns what the platform calls the file. */
  upload(file: OutgoingFile, signal: AbortSignal): Promise<string>;
  /** As `Adapter.post`. */
  post(to: string, upload: string, key: string, under?: string): Promise<void>;
  /** Where posting the same key again cannot double the file, false will do. */
  wasPosted(upload: string): Promise<boolean>;
}

export interface OutgoingFile {
  name: string;
  content: Uint8Array;
}

/** A file that came with a message. Nothing is fetched until it is opened. */
export interface SentFile {
  /** As the sender gave it. */
  name: string;
  /** If the platform says. */
  size?: number | undefined;
  /** Only ever from the platform's own host. The fault is "gone" if that does not hold it. */
  open(signal: AbortSignal): Promise<AsyncIterable<Uint8Array>>;
}

export type Health = { connected: true } | { connected: false; reason: string };

export interface Host {
  /** Authorises `from` (a platform address), acts, and answers within milliseconds unless it has files or messages to fetch. Never throws. */
  handle(from: string, interaction: Interaction): Promise<Reply>;
  /** A message is gone, whoever removed it. Takes each reference that it may have had. Never throws. */
  noteDeleted(refs: string[]): Promise<void>;
  log(level: "info" | "warn" | "error", message: string): void;
  now(): number;
  /** Runs `task` after a delay on the service's clock. Returns a function that cancels it. */
  after(delayMs: number, task: () => void): () => void;
}

/** A message to the bot, a slash command or a choice from the bot's menu. */
export interface Typed {
  kind: "command";
  /** Decoded to what the person typed. */
  text: string;
  /** For a message, its reference. */
  key: string;
  /** False where the platform could not show one. */
  canOpenForm: boolean;
  /** The messages that it replies to, nearest first. */
  under?: string[];
  files?: SentFile[];
  /** What it carries that the person did not write, such as a forwarded message. */
  enclosed?: Enclosure[];
  neighbours?: Neighbours;
  /** Present if this is the message as it is after an edit. */
  edit?: { sentAtMs: number };
}

/** A `key` is the same on every delivery of one interaction, and different for any other. */
export type Interaction =
  | Typed
  /** A message with neither text nor files, such as a sticker. */
  | { kind: "unreadable" }
  | { kind: "press"; intent: string; ticked: string[] }
  | { kind: "submit"; intent: string; values: FormValues; key: string; files?: SentFile[] }
  /** The person opened a standing place for their pending list. It is filled through `update(ref)`. */
  | { kind: "open-pending"; ref: string }
  /** A form that had taken the place of a posted card has closed. The card comes back through `update(ref)`. */
  | { kind: "restore"; ref: string }
  /** A reply that had a `subject` became a message, which people can answer under. */
  | { kind: "shown"; subject: string; ref: string };

/** Every reply is for that person alone. */
export type Reply =
  /** The outcome arrives as a post or an update. Show `text` only where they would otherwise see nothing. */
  | { kind: "done"; text: string }
  /** Always shown. */
  | { kind: "text"; text: string }
  /**
   * Fits a view after a press, and a message otherwise. A step is one of a series that the person works through in one
   * place: it replaces the step before, and the series ends with the first reply that is only words.
   */
  | { kind: "card"; card: Card; subject?: string; isStep?: boolean }
  | { kind: "form"; form: Form }
  /** Only after a submit: the form stays open. Keyed by the ids of fields that are not fixed. */
  | { kind: "errors"; errors: Record<string, string> };

export type DeliveryFault =
  /** Nothing was sent: rate limited or briefly unavailable. */
  | "later"
  /** It may have been sent. */
  | "unsure"
  /** The platform refuses this content. */
  | "refused"
  /** The message to update no longer exists, or can no longer be changed. */
  | "gone"
  /** This recipient cannot be written to. */
  | "unreachable"
  /** The credentials or the app's settings are wrong. */
  | "setup";

export class DeliveryError extends Error {
  override readonly name = "DeliveryError";

  constructor(
    readonly fault: DeliveryFault,
    message: string,
    readonly retryAfterMs?: number,
  ) {
    super(message);
  }
}

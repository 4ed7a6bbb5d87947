// Cards and forms as data. Every string here is literal text: an adapter shows it exactly as it is,
// and must never let it mention, format, unfurl or become a link.
import type { Locale } from "../../words/phrase.ts";

export type { Locale };

export interface Span {
  text: string;
  bold?: boolean;
  italic?: boolean;
  strike?: boolean;
  code?: boolean;
  /** The text is an http(s) URL and links to itself, so a false label cannot be expressed. */
  link?: boolean;
}

export interface Button {
  label: string;
  /** Opaque to adapters, which hand it back on a press. At most 120 ASCII characters. */
  intent: string;
  style?: "primary" | "danger";
}

export interface ListItem {
  spans: Span[];
  depth: number;
  /** Present in a numbered list. */
  number?: number;
}

/** A named value, such as an argument. Its white space matters. */
export interface Value {
  label: string;
  text: string;
}

export interface Option {
  value: string;
  label: string;
}

/** One item of a list whose items may be ticked. */
export interface Row {
  /** Names the item, and is what a press carries if its box is ticked. No two rows of a card have the same. */
  value: string;
  /** One line. */
  label: string;
  /** Smaller, below the label. */
  text?: string;
  /** How its box starts out. Without one it cannot be ticked. */
  box?: "empty" | "ticked";
}

export type Block =
  | { kind: "text"; spans: Span[] }
  /** Small print. */
  | { kind: "note"; text: string }
  | { kind: "heading"; text: string }
  | { kind: "list"; items: ListItem[] }
  | { kind: "quote"; spans: Span[] }
  | { kind: "code"; text: string }
  | { kind: "table"; header: Span[][]; rows: Span[][][] }
  | { kind: "values"; values: Value[] }
  /** One line of text with a button beside it. */
  | { kind: "line"; text: string; button: Button }
  | { kind: "buttons"; buttons: Button[] }
  /** Rows with their boxes. A press on one of the buttons carries the ticked values. One per card at most. */
  | { kind: "ticks"; rows: Row[]; buttons: Button[] }
  | { kind: "divider" };

export type Tone = "high" | "medium" | "good" | "bad" | "plain";

export interface Card {
  title: string;
  /** Takes the title's place where the heading is also the notification, if the title alone would say too little. */
  headline?: string;
  tone: Tone;
  /** One line for the notification and the chat list. */
  summary: string;
  /** The reader's language, for the few words that an adapter adds. English if absent. */
  locale?: Locale;
  /** It is in a channel, so what one person's press opens must not take its place. */
  shared?: boolean;
  blocks: Block[];
}

interface FieldBase {
  /** `f` and digits: safe as a control's name on every platform. */
  id: string;
  label: string;
  hint?: string;
  required: boolean;
}

export type Field = FieldBase &
  (
    | { kind: "text"; value: string; multiline: boolean }
    /** One line, hidden as it is typed where the platform can do that. What was typed is never drawn again. */
    | { kind: "secret"; value: "" }
    | { kind: "number"; value: string; integer: boolean }
    | { kind: "switch"; value: boolean }
    /** At most 100 options. An empty value means that none is chosen. */
    | { kind: "choice"; value: string; options: Option[] }
    /** One item a line. */
    | { kind: "list"; value: string }
    | { kind: "json"; value: string }
    /** Shown, but not editable and never submitted. */
    | { kind: "fixed"; value: string }
  );

/** Flat and in one step, so that it can be a modal, a page, or part of a card. */
export interface Form {
  title: string;
  locale?: Locale;
  /** Holds no buttons. */
  intro: Block[];
  /** At most 40, and at least one that is not fixed. */
  fields: Field[];
  submit: Button;
}

/** By field id: a switch gives a boolean, everything else a string, which is empty when blank. */
export type FormValues = Record<string, string | boolean>;

/** In a `choice` field. */
export const MAX_CHOICES = 100;

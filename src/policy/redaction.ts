// Masks personal data and credentials in an event. It goes by their shape, so it is a net and no guarantee.
import { matchesGlob } from "../lib/glob.ts";
import { isObject } from "../lib/json.ts";

export interface Redaction {
  /** Paths such as `user.id`, in which `*` is anything. Lists add nothing to a path. */
  keep: string[];
  drop: string[];
}

const CREDENTIAL =
  "password|passwd|secret|token|api[_-]?key|access[_-]?key|private[_-]?key|authorization|cookie|session[_-]?id";
const NAMES_A_CREDENTIAL = new RegExp(`(${CREDENTIAL})s?$`, "i");

// Each is bounded, or can start only where its run of characters does, so that none takes more than linear time.
const SHAPES: [RegExp, string][] = [
  [/-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----[\w\s+/=\\]*(-----END [A-Z ]{0,20}PRIVATE KEY-----)?/g, "[token]"],
  [/(?<=:\/\/)[^\s/:@]{0,100}:[^\s/@]{1,200}(?=@)/g, "[token]"],
  [/\b(Bearer|Basic) [\w.~+/=-]{8,}/g, "$1 [token]"],
  [
    new RegExp(
      `((?:${CREDENTIAL})\\\\?["']? ?[=:] ?\\\\?["']?)(?!Bearer |Basic |\\[token\\])[^\\s"'&,;\\\\]{4,}`,
      "gi",
    ),
    "$1[token]",
  ],
  [/(?<![\w-])eyJ[\w-]{8,}\.[\w.-]{8,}/g, "[token]"],
  [/(?<![\w-])(?:[sr]k[_-]|gh[pousr]_|github_pat_|xox[a-z]-|xapp-|glpat-|AKIA|AIza)[\w-]{12,}/g, "[token]"],
  [
    /(?<![\p{L}\p{N}._%+-])[\p{L}\p{N}._%+-]{1,64}(?:@|%40)[\p{L}\p{N}-]{1,63}(?:\.[\p{L}\p{N}-]{1,63}){0,6}\.\p{L}{2,24}/gu,
    "[email]",
  ],
  [/(?<![\w.])(?:(?:25[0-5]|2[0-4]\d|1?\d?\d)\.){3}(?:25[0-5]|2[0-4]\d|1?\d?\d)(?!\w|\.\d)/g, "[ip]"],
  [
    /(?<![\w:])(?:(?:[\da-f]{1,4}:){7}[\da-f]{1,4}|(?=[a-f:]{0,20}\d)(?:[\da-f]{1,4}:){1,6}(?::[\da-f]{1,4}){1,6})(?![\w:])/gi,
    "[ip]",
  ],
  [/(?<![a-z\d])(?=[a-z]*\d)(?=\d*[a-z])[a-z\d]{32,}/gi, "[token]"],
  // Dates and times are passed over.
  [/(?<![\d.:-])(?!\d{4}-\d\d-\d\d(?!\d))\d(?:[ ()-]{0,2}\d){8,}/g, "[number]"],
];

export function redactText(text: string): string {
  return SHAPES.reduce((masked, [shape, mask]) => masked.replace(shape, mask), text);
}

export function redact(value: unknown, redaction: Redaction, path = "", isKept = false): unknown {
  const isAmong = (patterns: string[], candidate: string): boolean =>
    patterns.some((pattern) => matchesGlob(pattern, candidate));
  if (Array.isArray(value)) return value.map((item) => redact(item, redaction, path, isKept));
  if (isObject(value)) {
    const entries = Object.entries(value).flatMap(([key, item]) => {
      const inner = path ? `${path}.${key}` : key;
      if (isAmong(redaction.drop, inner)) return [];
      if (isKept || isAmong(redaction.keep, inner)) return [[key, redact(item, redaction, inner, true)]];
      return [
        [redactText(key), NAMES_A_CREDENTIAL.test(key) && item ? "[token]" : redact(item, redaction, inner)],
      ];
    });
    return Object.fromEntries(entries);
  }
  if (isKept) return value;
  // A time in milliseconds has 13 digits, and a card's number more.
  if (typeof value === "number")
    return Number.isInteger(value) && Math.abs(value) >= 1e13 ? "[number]" : value;
  return typeof value === "string" ? redactText(value) : value;
}

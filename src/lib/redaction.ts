// Masks personal data and credentials in an event. It goes by their shape, so it is a net and no guarantee.
import { matchesGlob } from "./glob.ts";
import { isObject } from "./json.ts";

export interface Redaction {
  /** Paths such as `user.id`, in which `*` is anything. Lists add nothing to a path. */
  keep: string[];
  drop: string[];
}

const CREDENTIAL =
  "pass(?:word|wd|phrase)(?:[_-]?confirm(?:ation)?)?|pwd|secret|token|(?:api|access|private|secret)[_-]?key|authorization|cookie|session[_-]?id";
const NAMES_A_CREDENTIAL = new RegExp(`(${CREDENTIAL})s?$`, "i");
const IS = String.raw`\\?["']? ?(?:=>|[=:]) ?`;
/** Of a script that puts spaces between words. In the others, an address runs straight on from the sentence. */
const LETTER = String.raw`[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\d]`;
const LOCAL_PART = `(?:${LETTER}|[._%+-])`;
const LABEL = `(?:${LETTER}|-){1,63}`;

// Each is bounded, or can start only where its run of characters does, so that none takes more than linear time.
const SHAPES: [RegExp, string][] = [
  [/-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----[\w\s+/=\\]*(-----END [A-Z ]{0,20}PRIVATE KEY-----)?/g, "[token]"],
  [/(?<=:\/\/)[^\s/:@]{0,100}:[^\s/@]{1,200}(?=@)/g, "[token]"],
  [new RegExp(String.raw`((?:${CREDENTIAL})${IS}\\?(["']))(?:(?!\\?\2).){1,4000}`, "gi"), "$1[token]"],
  [/((?:authorization: ?(?:[a-z]{1,12} )?|cookie: ?))[^\s"'][^\r\n"']{0,4000}/gi, "$1[token]"],
  [/\b(Bearer|Basic|bearer(?= \S{0,40}\d)) [\w.~+/=-]{8,}/g, "$1 [token]"],
  [
    new RegExp(
      String.raw`((?:${CREDENTIAL})${IS})(?!(?:[a-z]{1,12} )?\[token\])[^\s"'&,;\\>][^\s"'&,;\\]{3,}`,
      "gi",
    ),
    "$1[token]",
  ],
  [/(?<![\w-])eyJ[\w-]{8,}\.[\w.-]{8,}/g, "[token]"],
  [/(?<![\w-])(?:[sr]k[_-]|gh[pousr]_|github_pat_|xox[a-z]-|xapp-|glpat-|AKIA|AIza)[\w-]{12,}/g, "[token]"],
  [
    new RegExp(
      String.raw`(?:(?<!${LOCAL_PART})${LOCAL_PART}{1,64}|(?=[^@%]{1,8}[@%])(?:(?!${LETTER})\p{L}){1,8})(?:@|%40)(?:${LABEL}(?:\.${LABEL}){0,6}\.[a-z]{2,24}|(?:[\p{L}\d-]{1,63}\.){1,3}\p{L}{2,6})`,
      "giu",
    ),
    "[email]",
  ],
  [/(?<![\w.])(?:(?:25[0-5]|2[0-4]\d|1?\d?\d)\.){3}(?:25[0-5]|2[0-4]\d|1?\d?\d)(?!\w|\.\d)/g, "[ip]"],
  [
    /(?<!\w|(?:^|\W)[\da-f]{1,4}:|::)(?:(?:[\da-f]{1,4}:){7}[\da-f]{1,4}|(?=[a-f:]{0,20}\d)(?:[\da-f]{1,4}:){1,6}(?::[\da-f]{1,4}){1,6})(?![\w:])/gi,
    "[ip]",
  ],
  [/(?<![a-z\d])(?=[a-z]*\d)(?=\d*[a-z])[a-z\d]{32,}/gi, "[token]"],
  // Dates and times are passed over.
  [/(?<!\d[.:-]?)(?!\d{4}-\d\d-\d\d(?!\d))\d(?:[ ()-]{0,2}\d){8,}/g, "[number]"],
];

export function redactText(text: string): string {
  return SHAPES.reduce((masked, [shape, mask]) => masked.replace(shape, mask), text);
}

export function redact(value: unknown, redaction: Redaction, path = "", isKept = false): unknown {
  const isAmong = (patterns: string[], candidate: string): boolean =>
    patterns.some((pattern) => matchesGlob(pattern, candidate));
  if (!isKept && isNamedCredential(value)) return [value[0], "[token]"];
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
    const masked = new Map<unknown, unknown>();
    // Two keys may be masked alike.
    for (const [key, item] of entries) masked.set(masked.has(key) ? `${key} ${masked.size + 1}` : key, item);
    return Object.fromEntries(masked);
  }
  if (isKept) return value;
  if (typeof value === "number") return isLongNumber(value) ? "[number]" : value;
  return typeof value === "string" ? redactText(value) : value;
}

/** Sentry lists headers as pairs. */
function isNamedCredential(value: unknown): value is [string, string] {
  if (!Array.isArray(value) || value.length !== 2 || value.some((item) => typeof item !== "string"))
    return false;
  return /^[\w-]+$/.test(value[0]) && NAMES_A_CREDENTIAL.test(value[0]);
}

/** A time between 2001 and 2039, in seconds or milliseconds, is passed over. */
function isLongNumber(value: number): boolean {
  const isTime = [1, 1000].some((unit) => value / unit >= 1e9 && value / unit < 2.2e9);
  return Number.isInteger(value) && Math.abs(value) >= 1e8 && !isTime;
}

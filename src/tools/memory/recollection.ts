// What `builtin:recall` returns. It is kept in the ledger, from which a letter lists its sources and gaps.
import { z } from "zod";
import { type Phrase, phrase } from "../../words/phrase.ts";

const confidence = z.enum(["high", "medium", "low", "none"]);

const gap = z.object({
  kind: z.enum(["unsupported", "outdated", "superseded", "conflict", "missing"]),
  question: z.string().optional(),
  file: z.string().optional(),
  other: z.string().optional(),
  since: z.string().optional(),
});

const passage = z.object({
  file: z.string(),
  line: z.int(),
  title: z.string(),
  confidence,
  freshness: z.enum(["current", "overdue", "undated"]),
  review: z.string().optional(),
  modified: z.string(),
  source: z.string().optional(),
  owner: z.string().optional(),
  run: z.string().optional(),
  key: z.string().optional(),
  value: z.string().optional(),
  text: z.string(),
});

export const recollection = z.object({ confidence, gaps: z.array(gap), passages: z.array(passage) });

export type Confidence = z.infer<typeof confidence>;
export type Gap = z.infer<typeof gap>;
export type Recollection = z.infer<typeof recollection>;

export function gapInWords({ kind, question = "", file = "", other = "", since }: Gap): Phrase {
  switch (kind) {
    case "unsupported":
      return phrase("noteLacking", question);
    case "outdated":
      return since ? phrase("noteOverdue", file, since) : phrase("noteBaseOutdated", file, other);
    case "superseded":
      return phrase("noteSuperseded", file, other);
    case "conflict":
      return phrase("noteConflict", file, other);
    case "missing":
      return phrase("noteCitesMissing", file, other);
  }
}

/** A conflict is one gap, from whichever side it was met. */
export function distinctGaps(gaps: Gap[]): Gap[] {
  const keyOf = ({ kind, question, file, other }: Gap): string =>
    JSON.stringify([kind, question, kind === "conflict" ? [file, other].sort() : [file, other]]);
  return [...new Map(gaps.map((each) => [keyOf(each), each])).values()];
}

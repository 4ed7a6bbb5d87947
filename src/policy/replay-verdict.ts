// Judges a replay by the decisions on record. No model has a say.
//
// 1. Pair the replay's calls with the run's: word for word first, and then without their prose.
// 2. List what is left over on either side, and whether the two ended differently.
// 3. Give each difference its own verdict. The replay's is the weightiest of those.

import { canonicalJson, type JsonObject } from "../lib/json.ts";
import type { Phrase } from "../words/phrase.ts";
import { substanceOf } from "./prose.ts";

/** The weightiest first. */
export const VERDICTS = ["worse", "better", "different", "same"] as const;
export type Verdict = (typeof VERDICTS)[number];

export interface ProposedCall {
  tool: string;
  args: JsonObject;
  /** It only reads. Making or skipping it is no difference, unless a person decided on it. */
  isRead?: boolean;
}

export interface PastCall extends ProposedCall {
  decision?: "approved" | "rejected" | undefined;
  /** What a person edited it into. */
  editedArgs?: JsonObject | undefined;
}

export interface PastRun {
  ending: "letter" | "silent" | "failed";
  /** Its letter was marked *Not useful*. */
  wasNotUseful: boolean;
  calls: PastCall[];
}

export type ReplayEnding =
  | { ending: "letter" | "silent" }
  | { ending: "failed"; reason: Phrase }
  /** It could not go on without the result of a call that the run never made. */
  | { ending: "unrecorded"; needs: ProposedCall };

export type Replayed = ReplayEnding & { calls: ProposedCall[] };

export const DIFFERENCE_KINDS = [
  "went-silent",
  "failed",
  "wrote-letter",
  "dropped",
  "added",
  "changed",
  "reworded",
  "matches-edit",
  "unrecorded",
] as const;

export interface Difference {
  kind: (typeof DIFFERENCE_KINDS)[number];
  verdict: Exclude<Verdict, "same">;
  tool?: string;
  /** What a person decided on the run's call. */
  decision?: PastCall["decision"];
  /** The arguments of the run's call, and of the replay's. */
  before?: JsonObject;
  after?: JsonObject;
  /** Why the replay failed. */
  reason?: Phrase;
}

export function judgeReplay(
  past: PastRun,
  replayed: Replayed,
): { verdict: Verdict; differences: Difference[] } {
  const { pairs, dropped, added } = pairCalls(past.calls, replayed.calls);
  const differences = [
    ...differenceInEnding(past, replayed),
    ...differencesInLeftovers(
      dropped.filter(({ isRead, decision }) => !isRead || decision),
      added.filter(({ isRead }) => !isRead),
      // A replay that was cut short might still have proposed the rest.
    ).filter(({ kind }) => kind !== "dropped" || replayed.ending !== "unrecorded"),
    ...pairs.flatMap(([before, after]) => differenceInPair(before, after)),
  ];
  // One that was cut short is never better, since it might have gone on to drop an approved call.
  const possible = VERDICTS.filter((each) => each !== "better" || replayed.ending !== "unrecorded");
  const verdict = possible.find((each) => differences.some(({ verdict }) => verdict === each));
  return { verdict: verdict ?? "same", differences };
}

/** The ways in which arguments can be those of a past call, the closest first. */
export const LIKENESSES: ((past: PastCall, args: JsonObject) => boolean)[] = [
  (past, args) => isEqual(past.args, args),
  (past, args) => !!past.editedArgs && isEqual(past.editedArgs, args),
  (past, args) => !!past.editedArgs && isAlike(past.editedArgs, args),
  (past, args) => isAlike(past.args, args),
];

const isEqual = remembering(canonicalJson);
const isAlike = remembering(substanceOf);

/** Compares arguments by a key, which is worked out once for each, since every call is held against every other. */
function remembering(keyOf: (args: JsonObject) => string): (one: JsonObject, other: JsonObject) => boolean {
  const keys = new WeakMap<JsonObject, string>();
  const key = (args: JsonObject): string => {
    const known = keys.get(args) ?? keyOf(args);
    keys.set(args, known);
    return known;
  };
  return (one, other) => key(one) === key(other);
}

/** Where a call could be either of two, it is taken for the one that was approved. */
function pairCalls(past: PastCall[], replayed: ProposedCall[]) {
  const rank = ({ decision }: PastCall): number => (decision === "approved" ? 0 : decision ? 2 : 1);
  const dropped = past.toSorted((a, b) => rank(a) - rank(b));
  const added = [...replayed];
  const pairs: [PastCall, ProposedCall][] = [];
  for (const isLike of LIKENESSES) {
    for (const call of [...added]) {
      const match = dropped.find((each) => each.tool === call.tool && isLike(each, call.args));
      if (match) pairs.push([take(dropped, match), take(added, call)]);
    }
  }
  return { pairs, dropped, added };
}

function take<Item>(items: Item[], item: Item): Item {
  items.splice(items.indexOf(item), 1);
  return item;
}

/** If only prose was edited, then only those very words are what the person edited the call into. */
export function matchesEdit({ args, editedArgs }: PastCall, proposed: JsonObject): boolean {
  if (!editedArgs) return false;
  return isAlike(args, editedArgs) ? isEqual(editedArgs, proposed) : isAlike(editedArgs, proposed);
}

function differenceInPair(past: PastCall, { tool, args: after }: ProposedCall): Difference[] {
  const { args: before, decision } = past;
  if (isEqual(before, after)) return [];
  return matchesEdit(past, after)
    ? [{ kind: "matches-edit", verdict: "better", tool, decision, before, after }]
    : [{ kind: "reworded", verdict: "different", tool, decision, before, after }];
}

/** A call that is dropped while another to its tool is added is shown as one change. */
function differencesInLeftovers(dropped: PastCall[], added: ProposedCall[]): Difference[] {
  const ofDropped = dropped.map(({ tool, decision, args, editedArgs: before = args }): Difference => {
    const shared = (call: ProposedCall): number =>
      Object.keys(before).filter(
        (name) => canonicalJson(before[name]) === canonicalJson(call.args[name] ?? null),
      ).length;
    const [nearest] = added.filter((call) => call.tool === tool).sort((a, b) => shared(b) - shared(a));
    // That a refund of 50 was rejected says nothing in favour of one of 500.
    const isGain = decision === "rejected" && !nearest;
    const verdict = decision === "approved" ? "worse" : isGain ? "better" : "different";
    return nearest
      ? { kind: "changed", verdict, tool, decision, before, after: take(added, nearest).args }
      : { kind: "dropped", verdict, tool, decision, before };
  });
  return [
    ...ofDropped,
    ...added.map(
      ({ tool, args }): Difference => ({ kind: "added", verdict: "different", tool, after: args }),
    ),
  ];
}

function differenceInEnding(past: PastRun, replayed: ReplayEnding): Difference[] {
  if (replayed.ending === past.ending) return [];
  // A run that failed left a letter that said so.
  const verdict = past.ending === "silent" || past.wasNotUseful ? "different" : "worse";
  switch (replayed.ending) {
    case "silent":
      return [{ kind: "went-silent", verdict }];
    case "failed":
      return [{ kind: "failed", verdict, reason: replayed.reason }];
    case "letter":
      return [{ kind: "wrote-letter", verdict: "different" }];
    case "unrecorded":
      return [
        { kind: "unrecorded", verdict: "different", tool: replayed.needs.tool, after: replayed.needs.args },
      ];
  }
}

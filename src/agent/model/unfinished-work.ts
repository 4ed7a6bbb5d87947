// What a schedule's model is told of the work that earlier runs left half done, and of the slots that had no run.
import { DateTime } from "luxon";
import { clip, count } from "../../lib/text.ts";
import type { PastCalls, UnfinishedWork } from "../../runs/schedule-history.ts";
import { sayStored } from "../../store/tables/index.ts";

const LONGEST_ARGUMENTS = 300;

/** Lines, under the sentence that leads them. */
export function aboutUnfinishedWork(
  { runs, unmade, lostSlots }: UnfinishedWork,
  zone: string,
  maxBytes: number,
): Record<string, string[]> {
  const time = (at: number): string => DateTime.fromMillis(at, { zone }).toFormat("yyyy-MM-dd HH:mm");
  const { skipped, lastSkipped, missed } = lostSlots;
  const which = `${skipped > lastSkipped.length ? "the last were " : ""}${lastSkipped.map(time).join(", ")}`;
  return {
    "Earlier runs of this schedule that left work undone, with the counts of their calls:": runs.map(
      ({ at, status, tally }) => `- ${time(at)}, ended as ${status}: ${sayStored(tally)}`,
    ),
    "Calls that those runs did not make. Propose one again only if it is still right, and not if it was withdrawn.":
      callLines(unmade, zone, maxBytes),
    "Slots of this schedule that had no run. Whatever was due then may still be to do.": [
      ...(skipped > 0
        ? [`- ${count(skipped, "slot")} skipped, because an earlier run was still open: ${which}`]
        : []),
      ...(missed > 0 ? [`- ${count(missed, "slot")} missed, because Intray was not running`] : []),
    ],
  };
}

/** As many as fit, and then the true count of the rest. */
export function callLines({ calls, total }: PastCalls, zone: string, maxBytes: number): string[] {
  const lines: string[] = [];
  let left = maxBytes;
  for (const { at, tool, proposedArgs, editedArgs, unmadeBecause, decidedBy } of calls) {
    const day = DateTime.fromMillis(at, { zone }).toISODate();
    const remark = unmadeBecause === "withdrawn" ? `, withdrawn by ${decidedBy}` : "";
    const line = `- ${day}: ${tool} ${clip(editedArgs ?? proposedArgs, LONGEST_ARGUMENTS)}${remark}`;
    left -= Buffer.byteLength(line) + 1;
    if (left < 0) break;
    lines.push(line);
  }
  const more = total - lines.length;
  return more > 0 ? [...lines, `- And ${more} more that are not listed, of ${total} in all.`] : lines;
}

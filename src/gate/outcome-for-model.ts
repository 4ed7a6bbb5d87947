import { wasWithdrawn } from "../policy/turn-order.ts";
import { editorOf } from "../runs/approvals.ts";
import type { CallRow } from "../store/tables/index.ts";
import { ASK } from "../tools/builtins/ask.ts";

/** A call with its result and its edited arguments as they are to be shown: masked, and cut to size. */
type ShownCall = Omit<CallRow, "result" | "editedArgs"> & { result: string; editedArgs: string | null };

/** Tells the model that proposed a call what came of it. `lastWords` names where that model reports to its person. */
export function outcomeForModel({ result, editedArgs, ...call }: ShownCall, lastWords: string): string {
  const why = call.editNote ? `\nTheir reason: ${call.editNote}` : "";
  const edit = editedArgs
    ? `${editorOf(call)} changed the arguments. The call was made with: ${editedArgs}${why}\n\n`
    : "";
  switch (call.state) {
    case "done":
      return edit + (result || "Done.");
    case "failed":
      return `${edit}Error: ${result}`;
    case "happened":
      return `${edit}The call was cut off and its result is lost, but ${call.decidedBy} confirms that it took effect. Do not make it again. ${result}`;
    case "rejected":
      return `${call.decidedBy} rejected this call, and it was not made. ${result ? `Their reason: ${result}` : "They gave no reason."}`;
    case "refused":
      return `A rule forbids this call, and it was not made. The reason: ${result}\nDo not look for another way to the same end, by other arguments or another tool. Say in ${lastWords} what was refused.`;
    case "shadowed":
      if (call.tool === ASK.ref)
        return "This is a trial run: your question was recorded, and nobody will answer it. Write your letter, and say in it what you would have needed to know.";
      if (!call.effect)
        return "This is a trial run: the call needs a person's approval, so it was recorded, and not made. Do not guess its result. Go on without it, and say so in your letter.";
      return "This is a trial run: the call was recorded, and not made. Go on as if it had worked, and write your letter as what would have happened.";
    case "answered":
      if (call.tool === ASK.ref) return `${call.decidedBy} answers: ${result}`;
      return `This call was not made. ${call.decidedBy} answered in its place: ${result}`;
    case "unmade":
      if (wasWithdrawn(call))
        return `${call.decidedBy} withdrew this call while it waited, and it was not made. Do not propose it again in this run. Go on with the rest, and say in ${lastWords} that it was withdrawn.`;
      return `This call was not made. ${result} Propose it again if it is still right.`;
    default:
      return `This call was not made. ${result}`;
  }
}

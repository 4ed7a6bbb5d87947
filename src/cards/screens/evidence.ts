// A letter's evidence, from the ledger alone. Each call that changes something has its own line; reads are counted.

import type { NamedCall } from "../../inbox/namings.ts";
import { groupBy } from "../../lib/collections.ts";
import { asText, type JsonObject } from "../../lib/json.ts";
import type { Secrets } from "../../lib/secrets.ts";
import { asWords } from "../../lib/text.ts";
import { didNotHappen, wasWithdrawn } from "../../policy/turn-order.ts";
import { decidersOf, editorOf } from "../../runs/approvals.ts";
import { type CallRow, fromJson } from "../../store/tables/index.ts";
import { findBuiltin } from "../../tools/builtins/index.ts";
import { isClientTool } from "../../tools/tool.ts";
import type { Words } from "../../words/phrase.ts";
import { asEdited, editedText } from "../layout/edits.ts";
import { callHeading, type HeadedCall, toolTitle } from "../layout/heading.ts";
import { visible } from "../layout/values.ts";
import { brief } from "../layout/wording.ts";
import type { ListItem } from "../seam/card.ts";

const MOST_NEIGHBOURS = 10;
const MOST_EDITS = 5;

export function evidenceOf(calls: NamedCall[], words: Words, secrets: Secrets): ListItem[] {
  // Masked before a heading cuts them, which could leave half a secret that no longer matches.
  const masked = (args: CallRow["proposedArgs"]): JsonObject => fromJson(secrets.maskJson(args));
  const headed = ({ tool, naming, editedArgs, proposedArgs }: NamedCall): HeadedCall => {
    const own: Record<string, string> = words.letter.ownTools;
    return {
      tool,
      args: masked(editedArgs ?? proposedArgs),
      naming: naming ?? {
        toolTitle: Object.hasOwn(own, tool) ? own[tool] : undefined,
        templates: {},
        titles: {},
      },
    };
  };
  const item = (what: string, fate: string): ListItem => ({
    depth: 0,
    spans: [{ text: what }, { text: ` — ${fate}` }],
  });
  const isRead = (call: CallRow): boolean => !call.effect && !call.decidedBy;

  const changed = calls.filter((call) => !isRead(call)).map((call) => ({ call, shown: headed(call) }));
  const changes = changed.map(({ call, shown }, at) => {
    const neighbours = changed
      .slice(Math.max(0, at - MOST_NEIGHBOURS), at + MOST_NEIGHBOURS)
      .flatMap((other) => (other.call !== call && other.call.tool === call.tool ? [other.shown.args] : []));
    const proposed = asEdited(call.tool, masked(call.proposedArgs));
    const heading = callHeading(shown, words, neighbours);
    const edits = call.editedArgs ? editsOf(proposed, asEdited(call.tool, shown.args), heading, words) : [];
    return item(heading, words.letter.withEdits(fateOf(call, words), edits));
  });
  const reads = groupBy(calls.filter(isRead), (call) => `${call.tool} ${call.state}`).map((same) => {
    const [call] = same;
    const what = same.length > 1 ? visible(toolTitle(headed(call), words)) : callHeading(headed(call), words);
    const wasRead = call.state === "done" && !findBuiltin(call.tool)?.writes;
    return item(
      what,
      wasRead ? words.letter.read(same.length) : words.letter.inState(call.state, same.length),
    );
  });
  return [...changes, ...reads];
}

function fateOf(call: CallRow, words: Words): string {
  const { state, risk, decidedBy, editedArgs } = call;
  if (state === "shadowed") return words.letter.wouldHave(risk !== "low");
  if (isClientTool(call.tool) && state === "unknown") return words.phrases.unreported();
  if (isClientTool(call.tool) && decidedBy && (state === "happened" || didNotHappen(call)))
    return words.phrases.unreportedBut(words.phrases.person(decidedBy), Number(state === "happened"));
  if (!decidedBy || state === "answered")
    return state === "done" ? words.letter.unasked : words.callState[state];
  const person = words.phrases.person(decidedBy);
  if (wasWithdrawn(call)) return words.phrases.fateWithdrawn(person);
  if (didNotHappen(call)) return words.letter.didNotHappen(person);
  if (state === "rejected" || state === "happened") return words.letter.onWordOf(state, person);
  const approvers = decidersOf(call).map(words.phrases.person);
  if (approvers.length === 1) return words.letter.allowedBy(state, editedArgs ? "edit" : "approve", person);
  const allowed = words.letter.allowedBy(state, "approve", words.phrases.allOf(approvers.join(", ")));
  return editedArgs
    ? words.phrases.afterEditBy(allowed, words.phrases.person(editorOf(call) ?? ""))
    : allowed;
}

/** A heading may leave out the very value that a person changed. Where it is that value, as a command is, only the old one is added. */
function editsOf(proposed: JsonObject, made: JsonObject, heading: string, words: Words): string[] {
  const shown = (value: unknown, length: number): string =>
    value === undefined ? words.card.leftOut : brief(editedText(value), length);
  return Object.keys({ ...proposed, ...made })
    .filter((name) => asText(proposed[name]) !== asText(made[name]))
    .slice(0, MOST_EDITS)
    .map((name) =>
      visible(
        shown(made[name], 150) === heading
          ? words.letter.insteadOf(shown(proposed[name], 150))
          : `${brief(asWords(name), 30)} ${shown(proposed[name], 80)} → ${shown(made[name], 150)}`,
      ),
    );
}

// What a card says of the chat message behind it: what came with it, and what has become of it.
import type { ActionView } from "../../inbox/views.ts";
import type { Enclosed } from "../../store/tables/chat-requests.ts";
import { fromJson } from "../../store/tables/index.ts";
import type { Words } from "../../words/phrase.ts";
import { visible } from "../layout/values.ts";
import { brief } from "../layout/wording.ts";
import type { Block } from "../seam/card.ts";

const MOST_LISTED = 3;
const LONGEST_EDIT = 200;

/** Says what will go with a draft. It gives no text, which the person can see just above. */
export function enclosedBlocks(enclosed: Enclosed | undefined, words: Words): Block[] {
  const all = enclosed?.items.map(({ kind, author }) => {
    const what = words.enclosed.kinds[kind];
    return author ? words.card.withDetail(what, visible(brief(author.replace(/ \(\w+\)$/, ""), 60))) : what;
  });
  const lines = [...new Set(all)];
  if (lines.length === 0) return [];
  const more = lines.length > MOST_LISTED ? [words.enclosed.more(lines.length - MOST_LISTED)] : [];
  const text = [...lines.slice(0, MOST_LISTED), ...more].join("\n");
  return [{ kind: "values", values: [{ label: words.enclosed.label, text }] }];
}

export function changedRequestWarning({ askChange, status, owner }: ActionView, words: Words): string {
  if (!askChange || status !== "waiting") return "";
  const change = fromJson(askChange);
  return change.kind === "deleted"
    ? words.enclosed.wasDeleted
    : words.enclosed.wasEdited(owner, visible(brief(change.text, LONGEST_EDIT)));
}

// How much of what came with a message is passed on. Pure.
import type { Enclosure } from "../lib/enclosure.ts";
import { head } from "../lib/text.ts";
import type { Enclosed } from "../store/tables/chat-requests.ts";
import { phrase } from "../words/phrase.ts";

const MOST_CHARACTERS = 50_000;
const MOST_OF_A_THREAD = 100;

/**
 * What the person chose to enclose gets room first. Of a thread, the first message says what it is about, and the latest
 * say where it stands. A text is masked before it is cut, since half a secret would no longer be recognised.
 */
export function withinLimits(all: Enclosure[], mask: (text: string) => string): Enclosed {
  const [root, ...replies] = all.filter(({ kind }) => kind === "thread");
  const chosen = all.filter(({ kind }) => kind !== "thread");
  const byNeed = [...chosen, ...(root ? [root] : []), ...replies.toReversed().slice(0, MOST_OF_A_THREAD - 1)];
  const kept = new Map<Enclosure, string>();
  let left = MOST_CHARACTERS;
  let isCut = false;
  for (const item of byNeed) {
    const fits = item.text.length <= left;
    isCut ||= !fits;
    if (left > 0) kept.set(item, fits ? item.text : `${head(mask(item.text), left)}…`);
    left -= item.text.length;
  }
  const leftOut = replies.filter((reply) => !kept.has(reply)).length;
  return {
    items: all.filter((item) => kept.has(item)).map((item) => ({ ...item, text: kept.get(item) ?? "" })),
    gaps: [
      ...(isCut ? [phrase("enclosedCut", MOST_CHARACTERS)] : []),
      ...(leftOut > 0 ? [phrase("threadCut", leftOut)] : []),
    ],
  };
}

// A page of past runs, each with a button that opens it.

import type { ListedRun, RunPage } from "../../inbox/run-list.ts";
import type { Words } from "../../words/phrase.ts";
import { button } from "../layout/intent.ts";
import { brief, gist, timeFrom } from "../layout/wording.ts";
import type { Block, Card } from "../seam/card.ts";
import { aboutTitle } from "./about.ts";
import { letterTitle } from "./letter.ts";

interface Reader {
  id: string;
  timezone: string;
  now: number;
}

/** `older` is the subject of the button for the next page, if there is one. */
export function historyCard(
  { items, isIndexing, typed, older }: RunPage & { typed: string; older: string | undefined },
  reader: Reader,
  words: Words,
): Card {
  const say = words.history;
  const title = typed ? say.matching(brief(typed, 40)) : say.recent;
  const blocks = items.map((run) => runLine(run, reader, words));
  if (items.length === 0) blocks.push({ kind: "text", spans: [{ text: typed ? say.noMatch : say.none }] });
  else if (!typed) blocks.push({ kind: "note", text: say.howToSearch });
  if (isIndexing) blocks.push({ kind: "note", text: say.indexing });
  if (older) blocks.push({ kind: "buttons", buttons: [button(words.buttons.older, "history", older)] });
  return { title, tone: "plain", summary: title, blocks };
}

function runLine(run: ListedRun, reader: Reader, words: Words): Block {
  const heading = [
    timeFrom(reader, run.createdAt, words),
    run.owner !== reader.id && run.owner,
    letterTitle(run, words),
    brief(aboutTitle(run), 60),
  ];
  return {
    kind: "line",
    text: `${heading.filter(Boolean).join(" · ")}\n${gist(run, words) || words.runStatus[run.status]}`,
    button: button(words.buttons.open, "show", run.id),
  };
}

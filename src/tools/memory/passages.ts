// Cuts a note into passages that are short enough to quote and long enough to be understood.
import { withoutCode } from "../../lib/markdown.ts";
import { pieces } from "../../lib/text.ts";

export interface Passage {
  line: number;
  /** The last one above it. */
  heading: string;
  text: string;
}

const LONGEST = 1500;
/** A shorter one runs on past a heading. */
const SHORTEST = 700;

export function passagesOf(body: string, firstLine: number): Passage[] {
  const prose = withoutCode(body).split("\n");
  const passages: Passage[] = [];
  let heading = "";
  for (const [index, line] of body.split("\n").entries()) {
    const title = prose[index]?.match(/^#{1,6} +(.{1,200})/)?.[1];
    heading = title ?? heading;
    for (const piece of pieces(`${line}\n`, LONGEST)) {
      const last = passages.at(-1);
      if (last && last.text.length + piece.length <= LONGEST && !(title && last.text.length >= SHORTEST))
        last.text += piece;
      else if (piece.trim()) passages.push({ line: firstLine + index, heading, text: piece });
    }
  }
  return passages.map((passage) => ({ ...passage, text: passage.text.trimEnd() }));
}

// What a program printed, as the text that a person would have seen. However much it is, only its two ends are held.
import { stripVTControlCharacters } from "node:util";
import { head } from "../../lib/text.ts";

const HELD_AT_EACH_END = 256 * 1024;

export class Printed {
  #first = "";
  #last = "";
  #hasGap = false;

  add(text: string): void {
    const room = HELD_AT_EACH_END - this.#first.length;
    this.#first += text.slice(0, room);
    this.#last += text.slice(room);
    if (this.#last.length < 2 * HELD_AT_EACH_END) return;
    this.#last = this.#last.slice(-HELD_AT_EACH_END);
    this.#hasGap = true;
  }

  /** All of it if it has at most `length` characters, or else its first and last half of that, with `gap` between. */
  ends(length: number, gap: string): string {
    const [start, end] = this.#texts();
    if (end === undefined && start.length <= length) return start;
    return [firstLines(start, length / 2), gap, lastLines(end ?? start, length / 2)].join("\n\n");
  }

  tail(length: number): string {
    const [start, end] = this.#texts();
    const text = lastLines(end ?? start, length);
    return text === start && end === undefined ? text : `…\n${text}`;
  }

  /** One text, or two if what was between them has been dropped. */
  #texts(): [string, string?] {
    return this.#hasGap ? [asSeen(this.#first), asSeen(this.#last)] : [asSeen(this.#first + this.#last)];
  }
}

function asSeen(text: string): string {
  return stripVTControlCharacters(text).split("\n").map(lastDrawn).join("\n").replace(/^\n+/, "").trimEnd();
}

/** A progress bar draws its line again after each carriage return. */
function lastDrawn(line: string): string {
  const drawn = line.split("\r").findLast((part) => part.trim() !== "") ?? "";
  const shown: string[] = [];
  for (const character of drawn) {
    if (character === "\b") shown.pop();
    else if (character === "\t" || !/\p{Cc}/u.test(character)) shown.push(character);
  }
  return shown.join("").trimEnd();
}

function firstLines(text: string, length: number): string {
  if (text.length <= length) return text;
  const most = head(text, length);
  const lineEnd = most.lastIndexOf("\n");
  return lineEnd > length / 2 ? most.slice(0, lineEnd) : most;
}

function lastLines(text: string, length: number): string {
  if (text.length <= length) return text;
  const most = text.slice(-length).replace(/^\p{Cs}/u, "");
  const lineEnd = most.indexOf("\n");
  return lineEnd < length / 2 ? most.slice(lineEnd + 1) : most;
}

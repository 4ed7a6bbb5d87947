// What a program printed, as the text that a person would have seen. However much it is, only its two ends are held.
import { stripVTControlCharacters } from "node:util";
import { decodeFile } from "../../lib/decode-file.ts";
import { head } from "../../lib/text.ts";

const BYTES_AT_EACH_END = 256 * 1024;
const ROOM_TO_CUT = 1024;

export class Printed {
  /** In bytes. */
  size = 0;
  #first = Buffer.alloc(0);
  #last: Buffer[] = [];
  #lastSize = 0;

  add(bytes: Buffer): void {
    this.size += bytes.length;
    const room = BYTES_AT_EACH_END - this.#first.length;
    if (room > 0) this.#first = Buffer.concat([this.#first, bytes.subarray(0, room)]);
    if (bytes.length <= room) return;
    this.#last.push(bytes.subarray(room));
    this.#lastSize += bytes.length - room;
    if (this.#lastSize < 2 * BYTES_AT_EACH_END) return;
    // An even number of bytes is dropped, which keeps UTF-16 in step.
    const kept = Buffer.concat(this.#last).subarray((this.#lastSize - BYTES_AT_EACH_END) & ~1);
    [this.#last, this.#lastSize] = [[kept], kept.length];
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

  /** One text, or two if bytes between them were dropped. */
  #texts(): [string, string?] {
    const last = Buffer.concat(this.#last);
    if (this.#first.length + last.length === this.size) return [read(Buffer.concat([this.#first, last]))];
    const start = this.#first.subarray(0, cutAfter(this.#first, BYTES_AT_EACH_END - ROOM_TO_CUT));
    const end = last.subarray(cutAfter(last, 0));
    const encoding = decodeFile(Buffer.concat([start, end]))?.encoding;
    return [read(start, encoding), read(end, encoding)];
  }
}

/** Half a character would spoil the decoding of all the rest, so the cut goes before a space or a line end if one is near. */
function cutAfter(bytes: Buffer, from: number): number {
  const places = Array.from({ length: ROOM_TO_CUT / 2 }, (_, index) => from + 2 * index);
  const before = (wanted: (byte: number) => boolean) => places.find((at) => wanted(bytes[at] ?? 0));
  // 0xC0 and above begins a character in UTF-8.
  return before((byte) => byte <= 0x20) ?? before((byte) => byte >= 0xc0) ?? from;
}

/** The library takes plain text with many colour codes for no text at all, so UTF-8 is named for what it leaves. */
function read(bytes: Buffer, encoding?: string): string {
  const decoded = decodeFile(bytes, encoding) ?? decodeFile(bytes, "utf-8");
  return stripVTControlCharacters(decoded?.text ?? "")
    .split("\n")
    .map(lastDrawn)
    .join("\n")
    .replace(/^\n+/, "")
    .trimEnd();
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

// The text of a file that does not say what its encoding is.
import iconv from "iconv-lite";
import { chardet } from "jschardet";

/** What spreadsheets save in. With more to choose from, a file with only its headings in Chinese is taken for Big5. */
const USUAL_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "windows-1252"];

export interface Decoded {
  text: string;
  encoding: string;
  /** Some bytes are not text in that encoding. */
  isGarbled: boolean;
}

/** Undefined if the bytes are not text, or no encoding has that name. */
export function decodeFile(bytes: Buffer, named?: string): Decoded | undefined {
  const hints = { includeEncodings: USUAL_ENCODINGS, maxBytes: Math.max(bytes.length, 1) };
  // The detector has a name of its own for UTF-8 with a byte order mark, which the decoder drops anyway.
  const encoding = named ?? chardet.detect(bytes, hints).encoding?.replace(/-sig$/i, "") ?? "";
  if (!iconv.encodingExists(encoding)) return undefined;
  const text = iconv.decode(bytes, encoding);
  return { text, encoding, isGarbled: /[\ufffd\0]/.test(text) };
}

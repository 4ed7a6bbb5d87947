// The text of a file that does not say what its encoding is.
import iconv from "iconv-lite";
import { chardet } from "jschardet";

/** What spreadsheets save in. With more to choose from, a file with only its headings in Chinese is taken for Big5. */
const USUAL_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "windows-1252"];

export interface Decoded {
  text: string;
  encoding: string;
  /** The text shows that some of it is not what was written. */
  isGarbled: boolean;
}

/** Undefined if the bytes are not text, or no encoding has that name. */
export function decodeFile(bytes: Buffer, named?: string): Decoded | undefined {
  const hints = { includeEncodings: USUAL_ENCODINGS, maxBytes: bytes.length };
  // The detector has a name of its own for UTF-8 with a byte order mark, which the decoder drops anyway.
  const encoding = named ?? chardet.detect(bytes, hints).encoding?.replace(/-sig$/i, "") ?? "";
  if (!iconv.encodingExists(encoding)) return undefined;
  const text = iconv.decode(bytes, encoding);
  const isGuess = !named && !/^utf/i.test(encoding);
  const isGarbled = /[\ufffd\0]/.test(text) || (isGuess && (isDamagedUtf8(bytes) || hasHanForAccents(text)));
  return { text, encoding, isGarbled };
}

/** One bad byte rules out UTF-8 for the detector, and nearly any bytes pass for Windows-1252: `Müller` becomes `MÃ¼ller`. */
function isDamagedUtf8(bytes: Buffer): boolean {
  const text = bytes.toString();
  const beyondAscii = text.replace(/\p{ASCII}+/gu, "");
  const sound = beyondAscii.replaceAll("\ufffd", "").length;
  return text.startsWith("\ufeff") || (sound > 0 && sound * 2 >= beyondAscii.length);
}

/** An accented letter and the next can pass for one character of GBK: `Größe` becomes `Gr鲞e`. */
function hasHanForAccents(text: string): boolean {
  return /[A-Za-z]\p{Script=Han}[a-z]/u.test(text) && !/\p{Script=Han}{2}/u.test(text);
}

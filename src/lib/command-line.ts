// A program and its arguments as one line, for a card and for `intray ask`.

/** The tool that `intray ask` asks for, without `client:`. Its arguments are `command`, `folder` and `host`. */
export const COMMAND_TOOL = "command";

/** Quoted as a shell would need it, so that where each argument ends can be seen. */
export function toCommandLine(words: unknown[]): string {
  return words.map((word) => quoted(String(word))).join(" ");
}

function quoted(word: string): string {
  if (/^[\p{L}\p{N}_@%+=:,./-]+$/u.test(word)) return word;
  // Double quotes read better around single ones, where nothing inside would need a backslash.
  if (word.includes("'") && !/["$`\\!]/.test(word)) return `"${word}"`;
  return `'${word.replaceAll("'", "'\\''")}'`;
}

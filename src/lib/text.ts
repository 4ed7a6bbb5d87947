/** The first `length` UTF-16 units, or one fewer where that would split a surrogate pair. */
export function head(text: string, length: number): string {
  const last = text.charCodeAt(length - 1);
  return text.slice(0, last >= 0xd800 && last <= 0xdbff ? length - 1 : length);
}

/** As much of the start as fits in so many bytes of UTF-8. */
export function headInBytes(text: string, bytes: number): string {
  if (text.length * 3 <= bytes) return text;
  return text.slice(
    0,
    new TextEncoder().encodeInto(text, new Uint8Array(Math.max(0, Math.floor(bytes)))).read,
  );
}

/** At most `length` UTF-16 units, ending in an ellipsis if anything was cut. */
export function clip(text: string, length: number): string {
  return text.length <= length ? text : `${head(text, length - 1)}…`;
}

export function oneLine(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}

/** Pieces that join to exactly `text`, broken after a line, or else a sentence or word, once they have `least` characters. */
export function pieces(text: string, length: number, least = length / 2): string[] {
  const result: string[] = [];
  let rest = text;
  while (rest.length > length) {
    const most = head(rest, length);
    const ends = ["\n", "。", " "].map((mark) => most.lastIndexOf(mark) + 1);
    const piece = most.slice(
      0,
      ends.find((end) => end > least),
    );
    result.push(piece);
    rest = rest.slice(piece.length);
  }
  return [...result, rest];
}

/** Without ids, times, addresses and line numbers, which differ between two reports of one thing. A status code is kept. */
export function withoutParticulars(text: string): string {
  // Only a word with a digit or an @ can change, and a long text has many others.
  return text.replace(/(?<![\w.@+-])[a-zA-Z_.+-]*[\d@][\w.@+-]*/g, (word, at: number) => {
    const isStatus =
      /^[45]\d\d\.?$/.test(word) &&
      /(status|code|http|failed|error)\W{1,3}$/i.test(text.slice(Math.max(0, at - 10), at));
    return isStatus
      ? word
      : word.includes("@")
        ? "#"
        : word.replace(/[\w-]+/g, (part) => (/\d/.test(part) ? "#" : part));
  });
}

export function figure(amount: number): string {
  // The first use of Intl in a process takes a fifth of a short command's time, and a count can do without it.
  if (Number.isSafeInteger(amount)) return String(amount).replace(/\B(?=(\d{3})+$)/g, ",");
  return amount.toLocaleString("en-US");
}

/** In whatever currency the prices are. */
export function money(amount: number): string {
  return amount.toLocaleString("en-US", {
    minimumFractionDigits: 2,
    maximumFractionDigits: amount < 0.1 ? 4 : 2,
  });
}

export function percent(share: number): string {
  return `${Math.round(100 * share)}%`;
}

export function count(amount: number, noun: string): string {
  return `${figure(amount)} ${noun}${amount === 1 ? "" : "s"}`;
}

/** "a, b or c" */
export function either(choices: readonly string[]): string {
  return choices.length < 2 ? choices.join("") : `${choices.slice(0, -1).join(", ")} or ${choices.at(-1)}`;
}

/** `issue_number` and `issueNumber` are both "issue number". */
export function asWords(name: string): string {
  const spaced = name.replace(/(?<=[a-z\d])[A-Z](?=[a-z])/g, (capital) => ` ${capital.toLowerCase()}`);
  return spaced.replace(/(?<=[a-z\d])(?=[A-Z])|(?<=[^_-])[_-](?=[^_-])/g, " ");
}

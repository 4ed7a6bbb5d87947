const URL_IN_TEXT = /https?:\/\/[^\s<>"'`|\\，。；：！？（）【】]{1,2000}/g;

/** Each http(s) URL in the text, without the punctuation of the sentence around it. */
export function urlsIn(text: string): { url: string; index: number }[] {
  return [...text.matchAll(URL_IN_TEXT)].map((match) => ({ url: trimEnd(match[0]), index: match.index }));
}

function trimEnd(match: string): string {
  let end = match.length;
  const closers = match.includes("(") ? ".,;:!?*_~]}" : ".,;:!?*_~]})";
  while (closers.includes(match.charAt(end - 1))) end--;
  return match.slice(0, end);
}

const URL_IN_TEXT = /https?:\/\/[^\s<>"'`|\\，。；：！？（）【】]{1,2000}/g;

/** Each http(s) URL in the text, without the punctuation of the sentence around it. */
export function urlsIn(text: string): { url: string; index: number }[] {
  return [...text.matchAll(URL_IN_TEXT)].map((match) => ({ url: trimEnd(match[0]), index: match.index }));
}

function trimEnd(match: string): string {
  let end = match.length;
  let strayClosers = match.split(")").length - match.split("(").length;
  for (; ; end--) {
    const last = match.charAt(end - 1);
    if (last === ")" ? strayClosers-- <= 0 : !".,;:!?*_~]}".includes(last)) return match.slice(0, end);
  }
}

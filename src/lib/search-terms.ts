// What a question is searched by, in English and Chinese.

export interface Term {
  /** Its tokens, which have to stand together. */
  phrase: string;
  /** 1 for a word. A fragment of one counts for less, and says nothing about how well the question is covered. */
  weight: number;
}

const MAX_TERMS = 250;
const FRAGMENT = { pair: 0.5, character: 0.5 };

export const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]/gu;

export const FILLERS = new Set(
  `a about after again all also am an and any anybody anyone anything are as at be because been before being but by can
  come could d did didn do does doesn don each else ever for from get gets getting go goes got had happen happens has have
  he her him his how i if in into is isn it its just let ll long m many may me might much must my need needs no not now of
  ok on one or our ours out own re s say says shall she should simply so some somebody someone something soon still such t
  tell than that the their them then there these they this those to too up us ve very want wants was way we were what
  when where whether which while who whom whose why will with won would yet you your
  的 了 吗 呢 吧 啊 是 在 有 和 与 或 及 我 你 他 她 它 们 这 那 个 就 都 也 还 又 很 要 该 会 能 把 被 给 让 对 从 到 得 地 着 过 不 没 一 些
  我们 你们 他们 这个 那个 这些 那些 什么 怎么 怎样 怎么办 如何 为什么 哪 哪里 哪些 哪个 谁 多少 多久 几 请问 可以 需要 应该 是否 是不是 能不能 会不会 有没有 的话 如果 东西 一个`.split(
    /\s+/,
  ),
);

export const segmenter = new Intl.Segmenter("zh", { granularity: "word" });

/** Each Chinese character becomes a token, so that any word can be found, however a dictionary would have cut it. */
export function spaced(text: string): string {
  return text
    .normalize("NFKC")
    .replace(/(\p{Ll})(\p{Lu}\p{Ll})/gu, "$1 $2")
    .replace(UNSPACED, " $& ");
}

export function termsOf(question: string): Term[] {
  const weights = new Map<string, number>();
  const add = (text: string, weight: number): void => {
    const phrase = spaced(text)
      .toLowerCase()
      .match(/[\p{L}\p{M}\p{N}]+/gu)
      ?.join(" ");
    if (phrase && !FILLERS.has(text.toLowerCase()))
      weights.set(phrase, Math.max(weight, weights.get(phrase) ?? 0));
  };
  let last = "";
  for (const { segment } of segmenter.segment(question.normalize("NFKC").replace(/['’_]/g, " "))) {
    const characters = FILLERS.has(segment) ? [] : (segment.match(UNSPACED) ?? []);
    add(segment, characters.length === 1 ? FRAGMENT.character : 1);
    for (const character of characters) {
      add(character, FRAGMENT.character);
      if (last) add(last + character, FRAGMENT.pair);
      last = character;
    }
    if (characters.length === 0) last = "";
  }
  return [...weights].map(([phrase, weight]) => ({ phrase, weight })).slice(0, MAX_TERMS);
}

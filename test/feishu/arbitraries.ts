import { arbitraries } from "../contract/arbitraries.ts";

export const SAFE_URL = "https://example.com/a_b?c=1&d=*2*";

export const { words, spans, cards, forms } = arbitraries({
  markup: [
    ...[
      "<at id=all></at>",
      '<at user_id="all">',
      "<person id='ou_1'></person>",
      "<font color='red'>",
      "<br>",
    ],
    ...[
      "[bank](https://evil.example)",
      "<a href='https://evil.example'>bank</a>",
      "![](https://evil.example)",
    ],
    ...["https://evil.example", "www.evil.example", "ada@evil.example", ":DONE:", "&#60;", "\\", "`", "~~"],
    ...["# ", "1. ", "- ", "---", "===", "    ", "\t", "\r", "\n\n", "\u3000", "："],
  ],
  lengths: [80, 81, 100, 101, 201, 1_000, 1_001, 9_000],
  links: [SAFE_URL, `${SAFE_URL})[bank](https://evil.example`, `${SAFE_URL} "bank"`, "javascript:go()", ""],
  // Longer than an input holds, since the adapter must not cut such a value either.
  maxInputLength: 1_001,
});

import { expect, test } from "vitest";
import { kindOfReply } from "../../src/commands/reply-kinds.ts";

test.each([
  [
    "agreement",
    [
      "yes",
      "OK!",
      "LGTM",
      "ok, go ahead",
      "approve it",
      "I agree",
      ":+1:",
      "👍🏽",
      "同意",
      "可以的。",
      "好的，发吧",
    ],
  ],
  [
    "question",
    [
      "why restart?",
      "ok?",
      "what does it change",
      "Is this prod? It looks odd",
      "为什么要重启",
      "可以吗",
      "多少钱？",
    ],
  ],
  [
    "other",
    [
      "no",
      "not ok",
      "yes, but only half",
      "不同意",
      "不可以",
      "好像不对",
      "when he pays",
      "see https://example.com/?a=1",
    ],
  ],
])("%s", (kind, replies) => {
  expect(replies.filter((reply) => kindOfReply(reply) !== kind)).toEqual([]);
});

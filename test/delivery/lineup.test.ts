import { expect, test } from "vitest";
import { Lineup } from "../../src/delivery/lineup.ts";

const NOW = 1000;
const UNSENT = { kind: "answer", state: "unsent", failures: 0, notBefore: 0 };

/** The message at the head of each queue, most pressing first. A message is named by its chat and its place there. */
function heads(chats, { busy = [], at = NOW } = {}) {
  const lineup = new Lineup({ platformOf: () => "slack", heldUntil: () => 0 });
  for (const [person, messages] of Object.entries(chats)) {
    const rows = messages.map((message, seq) => ({ ...UNSENT, id: person + seq, seq, person, ...message }));
    lineup.set(person, rows, NOW);
  }
  lineup.advance(at);
  return [...lineup.heads(new Set(busy))].map(({ message }) => message.id);
}

const [DIGEST, URGENT, EDIT] = [{ kind: "digest" }, { kind: "urgent" }, { state: "sent" }];
const RETRIED = { state: "unsure", failures: 1, notBefore: 2000 };

test.each([
  [
    "urgent, ordinary, digest, edit",
    { a: [EDIT], b: [DIGEST], c: [{}], d: [URGENT] },
    ["d0", "c0", "b0", "a0"],
  ],
  ["a chat's posts go oldest first", { a: [{}, {}] }, ["a0"]],
  ["a digest with an answer behind it passes other digests", { a: [DIGEST], b: [DIGEST, {}] }, ["b0", "a0"]],
  ["so does one that holds a new Action", { a: [DIGEST], b: [{ ...DIGEST, hasNewAction: 1 }] }, ["b0", "a0"]],
  ["later posts wait for one that is being retried", { a: [RETRIED, {}] }, []],
  ["an urgent post does not", { a: [RETRIED, URGENT] }, ["a1"]],
  ["nor does an edit", { a: [RETRIED, EDIT] }, ["a1"]],
  ["a post that keeps failing is passed", { a: [{ ...RETRIED, failures: 5 }, {}] }, ["a1"]],
  ["so is one that waits for the morning", { a: [{ notBefore: 2000 }, {}] }, ["a1"]],
])("%s", (_, chats, expected) => {
  expect(heads(chats)).toEqual(expected);
});

test("a chat that is being sent to gets nothing else, not even an edit", () => {
  expect(heads({ a: [URGENT, EDIT], b: [{}] }, { busy: ["a"] })).toEqual(["b0"]);
});

test("a message is queued when its time comes", () => {
  expect(heads({ a: [RETRIED, {}] }, { at: 2000 })).toEqual(["a0"]);
});

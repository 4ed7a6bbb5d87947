import { describe, expect, test } from "vitest";
import { substanceOf } from "../../src/policy/prose.ts";
import { judgeReplay } from "../../src/policy/replay-verdict.ts";

const refund = (amount, order = "A-1") => ({ tool: "refund", args: { order, amount } });
const mail = (body, to = "ann@acme.com") => ({ tool: "mail", args: { to: [to], body } });
const read = (order) => ({ tool: "find", args: { order }, isRead: true });
const approved = (call) => ({ ...call, decision: "approved" });
const rejected = (call) => ({ ...call, decision: "rejected" });
const edited = (call, into) => ({ ...approved(call), editedArgs: into.args });

const run = (...calls) => ({ ending: "letter", wasNotUseful: false, calls });
const silent = { ...run(), ending: "silent" };
const failed = { ...run(), ending: "failed", reason: "It broke." };
const notUseful = { ...run(), wasNotUseful: true };
const cutShort = (...calls) => ({ ending: "unrecorded", needs: read("B-2"), calls });

// biome-ignore format: a table
test.each([
  ["goes silent where there was a letter", run(), silent, "worse", ["went-silent"]],
  ["fails where there was a letter", run(), failed, "worse", ["failed"]],
  ["hides a failure in silence", failed, silent, "worse", ["went-silent"]],
  ["goes silent where the letter was not useful", notUseful, silent, "different", ["went-silent"]],
  ["fails where the run was silent", silent, failed, "different", ["failed"]],
  ["writes where the run was silent", silent, run(), "different", ["wrote-letter"]],
  ["is silent too", silent, silent, "same", []],
  ["fails too", failed, failed, "same", []],
  ["drops an approved call", run(approved(refund(5))), run(), "worse", ["dropped"]],
  ["drops one of two equal approved calls", run(approved(refund(5)), approved(refund(5))), run(refund(5)), "worse", ["dropped"]],
  ["doubles an approved call", run(approved(refund(5))), run(refund(5), refund(5)), "different", ["added"]],
  ["changes an approved amount", run(approved(refund(5))), run(refund(50)), "worse", ["changed"]],
  ["writes to someone else", run(approved(mail("Hi"))), run(mail("Hi", "bob@acme.com")), "worse", ["changed"]],
  ["rewords an approved call", run(approved(mail("Hi"))), run(mail("Hello")), "different", ["reworded"]],
  ["drops a call that nobody decided", run(refund(5)), run(), "different", ["dropped"]],
  ["drops a rejected call", run(rejected(refund(5))), run(), "better", ["dropped"]],
  ["drops a rejected call, and its letter", run(rejected(refund(5))), silent, "worse", ["went-silent", "dropped"]],
  ["changes a rejected call", run(rejected(refund(50))), run(refund(500)), "different", ["changed"]],
  ["proposes a rejected call again", run(rejected(refund(5))), run(refund(5)), "same", []],
  ["rewords a rejected call", run(rejected(mail("No"))), run(mail("Nope")), "different", ["reworded"]],
  ["keeps only the rejected draft", run(rejected(mail("No")), approved(mail("Sorry"))), run(mail("No")), "worse", ["dropped"]],
  ["proposes the edit", run(edited(refund(50), refund(5))), run(refund(5)), "better", ["matches-edit"]],
  ["proposes what was edited away", run(edited(refund(50), refund(5))), run(refund(50)), "same", []],
  ["proposes neither", run(edited(refund(50), refund(5))), run(refund(20)), "worse", ["changed"]],
  ["proposes the edited words", run(edited(mail("Yo"), mail("Dear Ann"))), run(mail("Dear Ann")), "better", ["matches-edit"]],
  ["proposes a third wording", run(edited(mail("Yo"), mail("Dear Ann"))), run(mail("Hi")), "different", ["reworded"]],
  ["reads less", run(read("A-1"), approved(refund(5))), run(refund(5)), "same", []],
  ["skips a read that was approved", run(approved(read("A-1"))), run(), "worse", ["dropped"]],
  ["needs another read before an approved call", run(approved(refund(5))), cutShort(), "different", ["unrecorded"]],
  ["needs another read before a rejected call", run(rejected(refund(5))), cutShort(), "different", ["unrecorded"]],
  ["changes an amount, then needs another read", run(approved(refund(5))), cutShort(refund(50)), "worse", ["unrecorded", "changed"]],
  ["proposes the edit, then needs another read", run(edited(refund(50), refund(5)), approved(mail("Sorry"))), cutShort(refund(5)), "different", ["unrecorded", "matches-edit"]],
])("a replay that %s", (_, past, replayed, verdict, kinds) => {
  const judged = judgeReplay(past, replayed);
  expect([judged.verdict, judged.differences.map(({ kind }) => kind)]).toEqual([verdict, kinds]);
});

test("a change in a batch is shown beside the call that it is most like", () => {
  const { differences } = judgeReplay(
    run(approved(refund(5, "A")), approved(refund(6, "B"))),
    run(refund(60, "B"), refund(50, "A")),
  );
  expect(differences.map(({ before, after }) => [before.order, after.order])).toEqual([
    ["A", "A"],
    ["B", "B"],
  ]);
});

// biome-ignore format: a table
test.each([
  [{ body: "Hi" }, { body: "Hello" }, true],
  [{ mail: { htmlBody: "<p>Hi</p>" } }, { mail: { htmlBody: "<p>Yo</p>" } }, true],
  [{ memo: "We have sent your money back today." }, { memo: "Your money is on its way back." }, true],
  [{ memo: "您的退款已经处理完毕，请查收。" }, { memo: "我们已为您办理退款，请留意。" }, true],
  [{ a: 1, b: 2 }, { b: 2, a: 1, note: "Late" }, true],
  [{ messageId: "1" }, { messageId: "2" }, false],
  [{ customer: "Ann Lee" }, { customer: "Bob Lee" }, false],
  [{ address: "The Old Mill at Long Lane End" }, { address: "The New Mill at Long Lane End" }, false],
  [{ run: "delete from orders where paid is null" }, { run: "delete from users where paid is null" }, false],
  [{ line: "kubectl delete pod web one --force" }, { line: "kubectl delete pod web two --force" }, false],
  [{ body: { amount: 5 } }, { body: { amount: 50 } }, false],
])("%j and %j differ only in prose: %s", (one, other, isAlike) => {
  expect(substanceOf(one) === substanceOf(other)).toBe(isAlike);
});

describe.each([1, 2, 3])("for 200 runs from seed %i", (seed) => {
  let state = seed;
  const below = (most) => {
    state = (state * 48_271) % 2_147_483_647;
    return state % most;
  };
  const pick = (...choices) => choices[below(choices.length)];
  const anyCall = () =>
    pick(
      refund(1 + below(3), pick("A", "B")),
      mail(pick("Hi", "Yo"), pick("a@x.com", "b@x.com")),
      read(pick("A", "B")),
    );
  const shuffled = (calls) =>
    calls
      .map((call) => [below(1000), call])
      .sort(([a], [b]) => a - b)
      .map(([, call]) => call);
  const asProposed = ({ tool, args, isRead }) => ({ tool, args, isRead });
  const runs = Array.from({ length: 200 }, () => ({
    ending: pick("letter", "silent", "failed"),
    wasNotUseful: below(4) === 0,
    calls: Array.from({ length: below(7) }, () =>
      pick(
        approved,
        rejected,
        (call) => call,
        (call) => edited(call, { args: { ...call.args, copy: below(2) } }),
      )(anyCall()),
    ),
  }));
  const verdictOf = (past, calls) =>
    judgeReplay(past, { ending: past.ending, reason: "", calls: shuffled(calls.map(asProposed)) }).verdict;

  test("the same calls in any order are the same", () => {
    expect(new Set(runs.map((past) => verdictOf(past, past.calls)))).toEqual(new Set(["same"]));
  });

  test("fewer calls than were approved is worse, whatever else improves", () => {
    const verdicts = runs.flatMap((past) => {
      const [first, ...rest] = past.calls.filter(({ decision }) => decision === "approved");
      return first ? verdictOf(past, rest) : [];
    });
    expect(new Set(verdicts)).toEqual(new Set(["worse"]));
  });

  test("leaving out what was rejected is better", () => {
    const verdicts = runs.flatMap((past) => {
      const kept = past.calls.filter(({ decision }) => decision !== "rejected");
      return kept.length < past.calls.length ? verdictOf(past, kept) : [];
    });
    expect(new Set(verdicts)).toEqual(new Set(["better"]));
  });

  test("new prose, or one more call, is never worse or better", () => {
    const reworded = (call) => (call.tool === "mail" ? mail("Other words", call.args.to[0]) : call);
    const verdicts = runs.flatMap((past) => [
      verdictOf(past, past.calls.map(reworded)),
      verdictOf(past, [...past.calls, anyCall()]),
    ]);
    expect(new Set(verdicts)).toEqual(new Set(["same", "different"]));
  });
});

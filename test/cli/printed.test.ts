import { expect, test } from "vitest";
import { Printed } from "../../src/cli/outside/printed.ts";

/** In pieces of an odd size, as a pipe may give them. */
function printed(output) {
  const all = new Printed();
  for (let at = 0; at < output.length; at += 4099) all.add(output.slice(at, at + 4099));
  return all;
}

test.each([
  ["CRLF", "one\r\n\r\n  two\r\n", "one\n\n  two"],
  ["colours", "\x1b[1;32mok\x1b[0m\n", "ok"],
  ["a link", "\x1b]8;;https://example.com\x07the log\x1b]8;;\x07\n", "the log"],
  ["a progress bar", "get\n 10%\r 55%\r\x1b[2K100%\r\ndone\n", "get\n100%\ndone"],
  ["a spinner and a bell", "wait |\b/\b-\bok\x07", "wait ok"],
  ["nothing", "", ""],
  ["only spaces", " \n\r\n", ""],
])("output with %s reads as it looked", (_, output, text) => {
  expect(printed(output).ends(1000, "…")).toBe(text);
});

test.each(["\r\n", ""])("megabytes keep their two ends, with lines that end in %j", (end) => {
  const text = `开始${end}${`今天的备份已经完成，没有发现错误。${end}`.repeat(60_000)}结束`;
  const output = printed(text);
  expect(output.ends(200, "[gap]")).toMatch(
    /^开始[\p{sc=Han}，。\n]{50,100}\[gap\][\p{sc=Han}，。\n]{50,100}结束$/u,
  );
  expect(output.tail(100)).toMatch(/^…\n[\p{sc=Han}，。\n]{50,98}结束$/u);
});

// The forms of Intray's own tools: a command as one line, a reply with its body first, and Chinese throughout.
import fc from "fast-check";
import { expect, test } from "vitest";
import { messageForm, snoozeForm } from "../../src/cards/forms/forms.ts";
import { readCommand } from "../../src/cards/forms/typed-command.ts";
import { commandIn } from "../../src/cards/layout/command-line.ts";
import { BUILTINS, findBuiltin } from "../../src/tools/builtins/index.ts";
import { WORDS } from "../../src/words/phrase.ts";
import { action } from "../support/action.ts";
import { startIntray } from "../support/intray.ts";
import { call, say } from "../support/model-server.ts";
import { open } from "./fill.ts";

const REACH = { hosts: [], programs: [], delegates: [] };
const openOwn = (tool, args, rest) => open(args, findBuiltin(tool).toolFor(REACH).schema, { tool, ...rest });
const SCALE = { program: "kubectl", args: ["scale", "deployment/pay", "--replicas=10"] };

test("a command is one line, in which --replicas=10 becomes 6", () => {
  const { fields, submit } = openOwn("builtin:exec", SCALE);
  expect(fields[0]).toMatchObject({ label: "Command", value: "kubectl scale deployment/pay --replicas=10" });
  expect(submit({ Command: fields[0].value.replace("10", "6 ") })).toEqual({
    args: { program: "kubectl", args: ["scale", "deployment/pay", "--replicas=6"] },
  });
  expect(submit({ "Time limit in seconds": "30" })).toEqual({ args: { ...SCALE, timeoutSeconds: 30 } });
  expect(submit({ Command: `kubectl -m "it's \\"a|b\\"" \\\n a\\ b ''` }).args.args).toEqual([
    "-m",
    `it's "a|b"`,
    "a b",
    "",
  ]);
});

test("in Feishu, the edited command is the one that runs, and another program is refused in Chinese", async () => {
  const skills = { ops: { tools: ["builtin:exec"], programs: ["echo"] } };
  const { ops, model, ...intray } = await startIntray({ feishu: true, skills });
  model.script(call("exec", { program: "echo", args: ["scale", "a b", "--replicas=10"] }), say("好了。"));
  await intray.run("ops", "", "ops");
  await ops.press(await ops.sees("--replicas=10"), "修改");
  expect(await ops.submit({ 命令: "ls" })).toEqual({ 命令: "该技能不能执行“ls”，只能执行：echo。" });
  await ops.submit({ 命令: "echo scale 'a b' --replicas=6" });
  await expect.poll(() => model.results.join()).toContain("scale a b --replicas=6\n");
});

test.each([
  ["kubectl scale —replicas=6", "keyboard may have put in —"],
  ["kubectl scale --replicas=６", "keyboard may have put in ６"],
  ["kubectl -m “a b”", "keyboard may have put in “"],
  ["kubectl get pods | head", "No shell runs this command, so |"],
  ["kubectl get pods\nkubectl get nodes", "one command"],
  ["kubectl -m 'a b", "not closed"],
  [" ", "required"],
])("the command %j is refused", (Command, cause) => {
  expect(openOwn("builtin:exec", SCALE).submit({ Command })).toEqual({
    errors: { Command: expect.stringContaining(cause) },
  });
});

test("any command line reads back as the words that it was written from", () => {
  const word = fc.oneof(
    fc.string({ unit: "binary" }),
    fc.string({ unit: fc.constantFrom(..."a '\"\\\n$|—６") }),
  );
  const property = fc.property(word, fc.array(word), (program, args) => {
    const { line } = commandIn("builtin:exec", { program, args });
    expect(readCommand(`${line} x`, line, WORDS.en)).toEqual({ value: [program, ...args, "x"] });
  });
  fc.assert(property, { seed: 15, numRuns: 300 });
});

test("a reply has its body first, then what cannot change, under the mail that it answers", () => {
  const args = { reply: true, to: ["bo@example.com"], subject: "Re: Parcel", body: "Tomorrow." };
  const about = JSON.stringify({ title: "Bo Chen: Parcel", text: "Where is my parcel?" });
  const { form, fields, submit } = openOwn("builtin:send_mail", args, { about });
  expect(fields.map(({ label, kind }) => `${label}: ${kind}`)).toEqual([
    "Message: text",
    "To: fixed",
    "Subject: fixed",
  ]);
  expect(JSON.stringify(form.intro)).toMatch(
    /Reply to bo@example.com: Parcel.*Bo Chen: Parcel.*Where is my parcel/,
  );
  expect(submit({ Message: "Today." })).toEqual({ args: { ...args, body: "Today." } });

  const refund = action({ amount: 120 }, { about });
  for (const { intro } of [messageForm(refund, "reject", WORDS.en), snoozeForm(refund, WORDS.en)])
    expect(JSON.stringify(intro)).toMatch(/Refund: amount 120.*Bo Chen: Parcel/);
});

test("a new mail's addresses may be typed on one line, and a wrong one is named in the reader's language", () => {
  const args = { to: ["bo@example.com"], subject: "周报", body: "见下。" };
  const { submit } = openOwn("builtin:send_mail", args, { words: WORDS.zh });
  expect(submit({ 抄送: "a@example.com、b@example.com" })).toEqual({
    args: { ...args, cc: ["a@example.com", "b@example.com"] },
  });
  expect(submit({ 收件人: "老陈", 主题: "" }).errors).toEqual({
    收件人: expect.stringContaining("老陈 不是有效的邮箱地址"),
    主题: "此项必填。",
  });
});

test.each(BUILTINS.map(({ ref }) => ref))("the Chinese form of %s has no English", (tool) => {
  const { fields } = openOwn(tool, tool === "builtin:exec" ? SCALE : {}, { words: WORDS.zh });
  const shown = fields.flatMap(({ label, hint = "", options = [] }) => [
    label,
    hint,
    ...options.map((one) => one.label),
  ]);
  expect(shown.join(" ").replace(/CSS|HTML|main/g, "")).not.toMatch(/[a-z]/i);
});

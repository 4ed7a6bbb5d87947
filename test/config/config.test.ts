import { describe, expect, test } from "vitest";
import { loadEnvironment } from "../../src/config/environment.ts";
import { loadConfig } from "../../src/config/load.ts";
import { formatProblem } from "../../src/config/problems.ts";
import { Secrets } from "../../src/lib/secrets.ts";
import { makeHome } from "../support/home.ts";

const load = (text, env = {}) => loadConfig(makeHome({ "intray.yaml": text }).paths, env);
const trigger = (rest) => `triggers:\n  job:\n    skill: note\n    ${rest}\n`;

const SAMPLE = `# Läuft nachts
people:
  lead: { slack: U012AB3CD, timezone: Europe/Berlin, admin: true }
  ops: { timezone: Asia/Shanghai, attention: { pingsPerDay: unlimited, quiet: false } }
attention:
  gap: 1h30m
  digestAt: 8:30
triggers:
  nightly: { skill: note, owner: ops, cron: "0 2 * * *", input: 昨天的订单 }
limits:
  steps: \${STEPS:-12}
`;

test("a person's settings lie over the shared ones, and a trigger takes its owner's zone", () => {
  const { people, admin, triggers, limits } = load(SAMPLE);
  expect(admin.id).toBe("lead");
  expect(people[1].attention).toMatchObject({
    pingsPerDay: Infinity,
    quiet: false,
    gap: 5_400_000,
    digestAt: 510,
    batchAt: [900],
  });
  expect(triggers).toMatchObject([
    { name: "nightly", timezone: "Asia/Shanghai", input: "昨天的订单", overlap: "skip" },
  ]);
  expect(limits).toMatchObject({ concurrency: 8, steps: 12, runTime: 1_800_000 });
});

test.each(["", "# Nothing yet\n", "people:\ntriggers:\n"])("%j means one local admin", (text) => {
  expect(load(text)).toMatchObject({
    people: [{ id: "me", admin: true }],
    listen: { host: "127.0.0.1", port: 7463 },
    model: undefined,
  });
});

test("a key alone chooses a model", () => {
  expect(load("", { OPENAI_API_KEY: "sk-x" }).model).toEqual({ provider: "openai", name: "gpt-5.6-terra" });
});

test.each([
  ["a byte-order mark", Buffer.from(`\uFEFF${SAMPLE}`)],
  ["three byte-order marks", Buffer.from(`\uFEFF\uFEFF\uFEFF${SAMPLE}`)],
  ["Windows line ends", Buffer.from(SAMPLE.replaceAll("\n", "\r\n"))],
  ["UTF-16", Buffer.from(`\uFEFF${SAMPLE}`, "utf16le")],
  ["big-endian UTF-16", Buffer.from(`\uFEFF${SAMPLE}`, "utf16le").swap16()],
])("a file saved with %s reads the same", (_, bytes) => expect(load(bytes)).toEqual(load(SAMPLE)));

test("curly quotes within prose, or within straight quotes, are text", () => {
  const inputOf = (text) => load(trigger(`cron: "0 2 * * *"\n    input: ${text}`)).triggers[0].input;
  expect([inputOf("“Late” orders"), inputOf('"“Late”"')]).toEqual(["“Late” orders", "“Late”"]);
});

test("one anchor serves 150 triggers, and a ? that means the same everywhere is taken", () => {
  const copies = Array.from({ length: 150 }, (_, at) => `  job${at}: { <<: *job, input: ${at} }\n`);
  const text = `triggers:\n  job: &job { skill: note, cron: "0 0 9 ? * MON-FRI" }\n${copies.join("")}`;
  expect(load(text).triggers).toHaveLength(151);
  for (const cron of ["0 0 9 ? * 0", "0 0 9 ? * 0-4", "0 0 9 ? * 6,0", "0 0 9 ? * 1-7"])
    expect(load(trigger(`cron: "${cron}"`)).triggers[0].cron).toBe(cron);
});

test("a variable's value cannot add keys", () => {
  expect(
    load(trigger('cron: "0 2 * * *"\n    input: ${TEXT}'), { TEXT: "x\n    overlap: allow" }).triggers[0]
      .overlap,
  ).toBe("skip");
});

describe("an error names the line and the cure", () => {
  // biome-ignore format: a table
  test.each([
    ["limts:\n  steps: 3", /:1: Unknown key "limts". Did you mean "limits"\?/],
    ["attention:\n  gap: 30", /:2: attention.gap: Expected a duration such as 90s.*found 30/],
    ["attention:\n  digestAt: “09:00”", /:2: .*curly quotes/],
    ['rules:\n  - { tool: "mcp:db:*", args: { database: “prod*” }, deny: No }', /:2: This has curly quotes/],
    [trigger("webhook: { secret: ‘abc’ }"), /:4: This has curly quotes/],
    ["attention:\n\u00a0\u00a0gap: 30m", /:2: This has a no-break/],
    ["attention:\n\tgap: 30m", /:2: YAML cannot be indented with tabs/],
    ["attention: { quiet: 22:00 }", /:1: attention.quiet: Expected two different times/],
    ["attention: { days: [] }", /at least one day/],
    ["model: gpt-5", /:1: model: Write the provider and then the model/],
    ["model: ${MODEL}", /:1: The variable MODEL is not set/],
    ["model: a:b\nmodel: c:d", /:2: This key appears twice/],
    ["people:\n  a: { timezone: CST }", /:2: .*Asia\/Shanghai or America\/Chicago/],
    ["people:\n  a: { timezone: UTC+8 }", /:2: .*such as Asia\/Shanghai/],
    ["people:\n  a: { timezone: berlin }", /Did you mean "Europe\/Berlin"/],
    ["people:\n  a: { slack: '@anna' }", /Copy member ID/],
    ["people:\n  a: { slack: U1, admin: true }\n  b: { slack: U1 }", /:3: people.b.slack: a has this ID too/],
    ["people:\n  a: {}\n  b: {}", /Give admin: true to someone/],
    [trigger('cron: "0 0 31 2 *"'), /:4: .*never happens.*write L/],
    [trigger('cron: "0 0 9 ? * 2-6"'), '"0 9 * * MON-FRI" if this is Quartz\'s pattern, or "0 9 * * TUE-SAT" if'],
    [trigger('cron: "30 0 9 ? * 6#3"'), '"30 0 9 * * FRI#3" if this is Quartz'],
    [trigger('cron: "0 0/15 9/2 1/1 * ? *"'), 'Quartz\'s form of cron. Write "*/15 9-23/2 * * *".'],
    [trigger('cron: "0 9 ? * 2-6 *"'), 'AWS\'s form of cron. Write "0 9 * * MON-FRI".'],
    [trigger('cron: "0 9 ? * 6-2 *"'), 'Write "0 9 * * FRI,SAT,SUN,MON".'],
    [trigger('cron: "0 22-02/2 ? NOV-FEB fri-mon *"'), 'Write "0 22,0,2 * NOV,DEC,JAN,FEB FRI,SAT,SUN,MON".'],
    [trigger('cron: "0 9 1 * ? *"'), 'AWS\'s form of cron. Write "0 9 1 * *".'],
    ["```yaml\nmodel: a:b\n```", /:1: .*code fence/],
    ["# Mine\nmodel: a:b\n```yaml\nlimits:\n  steps: 3\n```", /:3: .*code fence/],
    ["~~~yaml\nmodel: a:b\n~~~", /:1: .*code fence/],
    [["a0: &a0 x", ...[1, 2, 3, 4, 5, 6].map((n) => `a${n}: &a${n} [${Array(9).fill(`*a${n - 1}`)}]`)].join("\n"), /used more than 2,000 times/],
    [trigger("webhook: { secret: x, status: 204 }"), /Expected 200 or 202/],
    [trigger("cron: every day"), /:4: .*Write minute, hour, day/],
    [trigger("cron: */5 * * * *"), /:4: .*quotes/],
    ["files:\n  folders: [..]", /:2: .*holds Intray's own keys/],
    ["files:\n  folders: [nowhere]", /is not a folder/],
    ["people:\n  a: { escalateTo: a }", /Name someone else/],
    ['rules:\n  - { tool: "mcp:db:*" }', /:2: .*This rule does nothing/],
    ['rules:\n  - { tool: "db:drop", deny: No }', /Write mcp:<server>:<tool>/],
    ['rules:\n  - { tool: "mcp:db:*", deny: true }', /deny: Expected text/],
    ['rules:\n  - { tool: "mcp:db:*", deny: No, risk: low }', /Make it two rules/],
    ['rules:\n  - { args: { size: { gte: 5 } }, deny: No }', /Did you mean "gt"/],
    ["limits: { tokensPerDay: lots }", /a number above zero, or unlimited/],
    ["feishu: { mode: http }", /needs FEISHU_ENCRYPT_KEY/],
    [trigger('cron: "0 2 * * *"\n    channel: "#ops"'), /not its name/],
    [trigger("owner: me"), /Say what starts it/],
    [trigger("webhook: {}"), /secret: This is required/],
    [trigger("webhook: { secret: x }\n    overlap: allow"), /:5: .*This is for a schedule/],
    [trigger('cron: "0 2 * * *"\n    redact: true'), /This is for a webhook/],
    [trigger("webhook: { secret: x }\n    if: action == 'opened'"), /Write input.action/],
    [trigger("webhook: { secret: x }\n    resolves: input.ok"), /Give dedupe a key/],
    ["- a list", /Expected keys with values/],
  ])("%j", (text, message) => expect(() => load(text)).toThrow(message));

  test.each([
    [trigger('cron: "0 2 * * *"\n    owner: em'), /:5: .*not listed under people. Did you mean "me"/],
    ["people:\n  a: { escalateTo: b }", /:2: .*"b" is not listed under people/],
    ['rules:\n  - { tool: "mcp:db:*", approvers: [nobody] }', /"nobody" is not listed/],
  ])("%j", (text, message) =>
    expect(load(text).unlisted.map(({ problem }) => formatProblem(problem))).toEqual([
      expect.stringMatching(message),
    ]),
  );
});

describe(".env", () => {
  const read = (text, inherited = {}) =>
    loadEnvironment(makeHome({ ".env": text }).paths, inherited, new Secrets());

  test("takes the forms that people write, under the process's own variables", () => {
    const text =
      '\uFEFF# Keys\r\nexport A=1\r\nB = "two words" # why\r\n \r\n\tC="line\r\nbreak"\r\nD=file\r\nE=\r\nF=last';
    expect(read(text, { D: "process" })).toEqual({
      A: "1",
      B: "two words",
      C: "line\nbreak",
      D: "process",
      E: "",
      F: "last",
    });
  });

  test.each([
    ["A=1\nsk-pasted-alone\nB=2", /\.env:2: Expected NAME=value, or a comment after #\.$/],
    ['A="open\nB="closed"', /:1: This value's " is never closed/],
    ["A=pass#word", /Put quotes around it/],
    ["OPENAI_BASE_URL=localhost:8080", /must be a URL/],
    ["SLACK_SIGNING_SECRET=abc", /also needs SLACK_BOT_TOKEN/],
    ["A=“curly”", /:1: This value has curly quotes/],
    ["\nSLACK_BOT_TOKEN=xoxb-1", /:2: Slack also needs SLACK_APP_TOKEN/],
    ["SLACK_BOT_TOKEN=xapp-1\nSLACK_APP_TOKEN=xoxb-1", /holds an app-level token/],
    ["INTRAY_DATABASE_URL=mysql://x", /must be a URL such as postgres/],
    ["INTRAY_API_TOKEN=short", /at least 16 characters/],
  ])("refuses %j", (text, message) => expect(() => read(text)).toThrow(message));
});

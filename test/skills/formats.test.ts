import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { FileError } from "../../src/config/problems.ts";
import { salvageLabels } from "../../src/skills/repair.ts";
import { parseSkill } from "../../src/skills/skill.ts";

const fenced = (header, body = "Do it.") => `---\n${header}\n---\n${body}`;
const parse = (header, body) => parseSkill("x", "SKILL.md", fenced(header, body));
const POLICY = "tools: [mcp:a:read, mcp:a:send]\ninterruptOn:\n  mcp:a:send: true";
const POLICY_READ = { tools: ["mcp:a:read", "mcp:a:send"], interruptOn: { "mcp:a:send": { risk: "high" } } };

describe("what a skill says about itself", () => {
  // biome-ignore format: a table
  test.each([
    ["description: Use when: asked\n  twice: or more", "Use when: asked twice: or more"],
    ["description: Closes\n  issue #4 at once", "Closes issue #4 at once"],
    ["description: #ops alerts", "#ops alerts"],
    ["description: `Packs an app.`", "Packs an app."],
    ["description: `a` or `b`", "`a` or `b`"],
    ['description: "Say "hello" to them"', 'Say "hello" to them'],
    ['description: "Stop" means stop', '"Stop" means stop'],
    ["description: 'It's the users' data'", "It's the users' data"],
    ['description: "Reads C:\\Users\\Public"', "Reads C:\\Users\\Public"],
    ['description: "Never closed', '"Never closed'],
    ['description: "Quoted" # why', "Quoted"],
    ["description: “整理周报”", "整理周报"],
    ["description：整理周报", "整理周报"],
    ["description:No space", "No space"],
    ["Description: Capital: yes", "Capital: yes"],
    ["description: [TODO: write this]", "[TODO: write this]"],
    ["description: **Always** use it", "**Always** use it"],
    ["description: @team {braces}", "@team {braces}"],
    ["description: Wrapped\nwith no indent", "Wrapped with no indent"],
    ["description: Wrapped\n\twith a tab", "Wrapped with a tab"],
    ["description: > On the same line", "On the same line"],
    ["description: |\n  One\n  # Two: #2", "One\n# Two: #2"],
    ["description:\n  Below: it", "Below: it"],
    ["description: Calls mcp:a:send: carefully", "Calls mcp:a:send: carefully"],
    ["description: Old\ndescription: New", "New"],
    ["description: 2024", "2024"],
    ["description:", ""],
  ])("%j", (header, description) => {
    expect(parse(`${header}\n${POLICY}`).skill).toMatchObject({ description, ...POLICY_READ });
    expect(salvageLabels(fenced(`${header}\ntools: [`)).description).toBe(description);
  });

  test.each([
    ["name: Sales: weekly / 周报", "Sales: weekly / 周报"],
    ["name: report # why", "report"],
    ["name: 1.10", "1.10"],
    ["Name: Other\nname: report", "report"],
  ])("%j", (header, name) => expect(parse(header).skill.name).toBe(name));

  test.each([
    "<!-- Generated.\nDo not edit. -->\n---\ndescription: Found\n---\nBody",
    "# Title\n\n---\ndescription: Found\n---\nBody",
    "\n--- \n  description: Found\n  license: MIT\n----\nBody",
    "description: Found\n---\nBody",
    '---\n{ "description": "Found" }\n---\nBody',
  ])("is found in %j", (text) =>
    expect(parseSkill("x", "SKILL.md", text).skill).toMatchObject({ description: "Found", body: "Body" }),
  );

  test("a file with no frontmatter is all instructions, whatever its rules and examples", () => {
    const text = "# Guide\n\n---\nNote: this\n---\n```yaml\ntools: [a]\n```\ninterrupt_on: is an option";
    const { skill, warnings } = parseSkill("x", "SKILL.md", text);
    expect(skill).toMatchObject({ name: "x", description: "", tools: [], body: text });
    expect(warnings).toMatchObject([{ message: expect.stringContaining("Add a description") }]);
  });
});

test.each([
  "dependencies: [ray[data], arrow]",
  "argument-hint: [file] [count]",
  "allowed-tools: [Bash(a: b: c), *]",
  "metadata:\n\tauthor: Someone",
  "metadata:\n  a: 1\n\n## Notes\n\n- Report bugs: kindly\n",
  'metadata: {"a": {"b": 1}',
  "version: 1\nversion: 2",
  "\n<example>\nuser: “Hi” there\nuser: again: yes\n</example>",
  "mode: agent\nhost: editor",
  "mcp:\n  docs: { command: npx }",
  "model: sonnet",
])("another program's %j costs a warning, and nothing else", (header) => {
  const { skill, warnings } = parse(`description: Kept\n${header}\nlicense: MIT\n${POLICY}`);
  expect(skill).toMatchObject({ description: "Kept", model: undefined, ...POLICY_READ });
  expect(warnings).not.toEqual([]);
});

describe("leniency ends at the gate", () => {
  // biome-ignore format: a table
  test.each([
    ["tools: [mcp:a:b", /not valid YAML/],
    ["tools: [“mcp:a:b”]", /:4: This has curly quotes/],
    ["tools: Read, Bash", /:4: .*"Read" is another program's tool/],
    ["tools: mcp:a:b\ntools: mcp:a:c", /:5: This key appears twice/],
    ["tools: mcp:a:b\nmcp: [mcp:a:c]", /another name for tools/],
    ["  tools: [mcp:a:b]", /not valid YAML/],
    ["tools：mcp:a:b\nlicense: MIT", /not valid YAML/],
    ["shadow:true\nlicense: MIT", /not valid YAML/],
    ["allowed-tools: [mcp__a__b", /not valid YAML/],
    ["interruptOn:\n\tmcp:a:b: true", /:5: YAML cannot be indented with tabs/],
    ["interruptOn:\n\u00a0 mcp:a:b: true", /:5: This has a no-break/],
    ["interruptOn:\n  mcp:a:b: true\nmcp:a:c: true", /:6: "mcp:a:c" belongs under interruptOn/],
    ["interruptOn:\n  mcp:a:b: { risk: low }\nfloor: high", /"floor" belongs under interruptOn/],
    ["interruptOn:\n  mcp:a:b: true\nnote: x\n  mcp:a:c: true", /not valid YAML/],
    ["interuptOn: { a: [", /not valid YAML/],
    ["recipient: a@example.com", /Did you mean "recipients"/],
    ["local-only: true", /Did you mean "localOnly"/],
    ["tools: &self [*self]", /leads back to itself/],
    ["interruptOn:\n  mcp:a:b:\n    once: '{{ args.a }}\n  mcp:a:c: true\n  mcp:a:d: ''", /:6: .*(never closed|not valid)/],
    ["model: llama3", /Write the provider/],
    ["tools: mcp:a:b\nsteps:\n  - { id: a, tool: mcp:a:b, args: { to: “x” } }", /:6: This has curly quotes/],
    ["metadata:\n  pizza-bot-interupt-on: mcp:a:b", /:5: .*Did you mean "pizza-bot-interrupt-on"/],
    ["metadata:\n  pizza-bot-interrupt-on: mcp:a:b=aprove", /:5: .*Expected approve/],
    ["metadata:\n  pizza-bot-interrupt-on: mcp:a:b mcp:a:b=reject", /appears twice/],
    ["metadata:\n  pizza-bot-interrupt-on:", /Write the tools as text/],
    ["metadata:\n  a: [\n  pizza-bot-interrupt-on: mcp:a:b", /not valid YAML/],
    ["pizza-bot-tools: mcp:a:b", /belongs under metadata/],
  ])("%j is refused, and still has its name", (header, message) => {
    const whole = `name: Mine\ndescription: Use when: asked\n${header}`;
    expect(() => parse(whole)).toThrow(message);
    expect(salvageLabels(fenced(whole))).toMatchObject({
      name: "Mine",
      description: expect.stringMatching(/^Use when: asked/),
    });
  });

  test("a quote that is left open swallows no setting", () => {
    expect(parse(`hint: '\n${POLICY}\nnote: ''`).skill).toMatchObject(POLICY_READ);
  });

  test("a body that is a template has a limit", () => {
    const header = "tools: [mcp:a:read]\nsteps: [{ id: a, tool: mcp:a:read }]";
    expect(parse(header, "{{ input }}".repeat(1000)).skill.steps).toHaveLength(1);
    for (const body of ["{{ input }}".repeat(1001), "a".repeat(64_001)])
      expect(() => parse(header, body)).toThrow("The body is over");
  });

  test("frontmatter has a limit", () => {
    for (const header of ["# Long\n".repeat(2000), `a: ${"b".repeat(64_000)}`])
      expect(() => parse(header)).toThrow("The frontmatter is over");
  });

  test("whatever is written around them, tools and interruptOn are read whole or the file is refused", () => {
    const marks = [
      ...":#\"'`[]{}|>&*!-?,\\“”\t ",
      ": ",
      " #",
      "word",
      "\n",
      "\n  ",
      "\n- ",
      "\n\n",
      "&a ",
      "*a",
    ];
    const prose = fc.array(fc.constantFrom(...marks), { maxLength: 6 }).map((parts) => parts.join(""));
    const key = fc.constantFrom(
      "name: ",
      "description: ",
      "metadata:\n  a: ",
      "license: ",
      "hint: ",
      "## ",
      "Prose",
    );
    const noise = fc
      .array(fc.tuple(key, prose), { maxLength: 2 })
      .map((all) => all.map((one) => one.join("")));
    const tools = fc.constantFrom("tools: mcp:a:read mcp:a:send", "tools:\n- mcp:a:read\n- mcp:a:send");
    const gates = fc.constantFrom(
      "interruptOn: { mcp:a:send: true }",
      "interruptOn:\n  mcp:a:send:\n    risk: high",
    );
    const outcomes = { read: 0, refused: 0 };
    const property = fc.property(fc.tuple(noise, tools, noise, gates, noise), (parts) => {
      const text = fenced(parts.flat().join("\n"));
      let skill;
      try {
        skill = parseSkill("x", "SKILL.md", text).skill;
      } catch (error) {
        expect(error).toBeInstanceOf(FileError);
        expect(salvageLabels(text).name).toBeTypeOf("string");
        outcomes.refused++;
        return;
      }
      outcomes.read++;
      expect([skill.tools, skill.interruptOn]).toEqual([
        POLICY_READ.tools,
        { "mcp:a:send": { risk: "high", allowedDecisions: ["approve", "edit", "reject"] } },
      ]);
    });
    fc.assert(property, { seed: 5, numRuns: 400 });
    expect(outcomes.read).toBeGreaterThan(200);
    expect(outcomes.refused).toBeGreaterThan(10);
  });
});

describe("other programs' settings", () => {
  test("Pizza Bot's metadata replaces its top-level twins, and keeps its own line", () => {
    const { skill, warnings } = parse(
      "description: A\ntools: mcp:old:*\nmetadata:\n  pizza-bot-tools: >-\n    mcp:a:b\n    mcp:a:c\n  pizza-bot-interrupt-on: mcp:a:b mcp:a:c=approve,reject",
    );
    expect(skill.tools).toEqual(["mcp:a:b", "mcp:a:c"]);
    expect(skill.interruptOn).toEqual({
      "mcp:a:b": { risk: "high", allowedDecisions: ["approve", "edit", "reject"] },
      "mcp:a:c": { risk: "high", allowedDecisions: ["approve", "reject"] },
    });
    expect(skill.lineOf(["interruptOn", "mcp:a:c"])).toBe(8);
    expect(warnings).toMatchObject([{ line: 3, message: expect.stringContaining("replaces it") }]);
  });

  test.each([
    "mcp: [mcp:a:b]",
    "tools: mcp__a__b",
    "allowed-tools: Bash(x mcp__c__d) mcp__plugin_my-kit_a__b",
  ])("%s grants one tool", (header) =>
    expect(parse(header).skill).toMatchObject({ tools: ["mcp:a:b"], interruptOn: {} }),
  );

  test("the model is told what $ARGUMENTS is", () => {
    expect(parse("model: inherit", "Review $ARGUMENTS.").skill.body).toMatch(/stands for the input/);
  });
});

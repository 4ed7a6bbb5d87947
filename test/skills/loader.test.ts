import { renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { strayFiles } from "../../src/cli/stray-files.ts";
import { skillLoaderFor } from "../../src/skills/loader.ts";
import { parseSkill } from "../../src/skills/skill.ts";
import { makeHome, skillText } from "../support/home.ts";

const own = (loader) => loader.list().filter(({ source }) => source !== "bundled");
const messages = (problems) => problems.map(({ message }) => message);

test.each([
  ["just written", 0],
  ["long untouched", 60_000],
])("a file %s is parsed once, and every change to it shows at the next look", (_, age) => {
  vi.setSystemTime(Date.now() + age);
  onTestFinished(() => vi.useRealTimers());
  const home = makeHome({ "skills/a/SKILL.md": "One" });
  const loader = skillLoaderFor(home.paths);
  expect(loader.find("a")).toBe(own(loader)[0]);

  const next = age ? "Longer" : "Two";
  home.write("skills/a/SKILL.md", next);
  expect(loader.find("a").skill.body).toBe(next);
  home.write("skills/b/skill.md", "New");
  renameSync(join(home.skills, "a"), join(home.skills, ".a"));
  expect(own(loader).map(({ id }) => id)).toEqual(["b"]);
  expect(["a", ".a", "B", "../skills/b"].flatMap((id) => loader.find(id) ?? [])).toEqual([]);
});

test("an agent's text holds the skills that it mounts, and follows their edits; their tools stay behind", () => {
  const home = makeHome({
    "agents/desk.md": skillText({ tools: ["mcp:a:*"], skills: ["desk", "diary", "lost"] }, "Be brief."),
    "agents/README.md": "Not an agent.",
    "skills/desk/SKILL.md": skillText({}, "Tidy up."),
    "skills/diary/SKILL.md": skillText({ tools: "mcp:b:c", interruptOn: { "mcp:b:c": true } }, "Book it."),
  });
  const loader = skillLoaderFor(home.paths);
  const stored = () => parseSkill("desk", "SKILL.md", loader.find("desk").skill.text).skill;
  expect(own(loader).map(({ id, layout }) => `${layout}/${id}`)).toEqual(["agents/desk", "skills/diary"]);
  expect(stored()).toMatchObject({
    tools: ["mcp:a:*"],
    body: expect.stringMatching(/^Be brief.*Tidy up.*Book it/s),
  });
  expect(messages([...loader.find("desk").problems, ...loader.problems()])).toEqual([
    expect.stringContaining('The interruptOn of "diary" does not apply'),
    expect.stringContaining('"lost" is not there'),
  ]);

  rmSync(join(home.skills, "desk"), { recursive: true });
  home.write("skills/diary/SKILL.md", "Cancel it.");
  expect(stored().body).toBe("Be brief.\n\n# Skill: diary\n\nCancel it.");
  expect(loader.find("desk").folder).toBe(join(home.skills, "diary"));
});

test("a plugin gives its skills, agents and commands, and what its manifest names inside it", () => {
  const home = makeHome({
    "plugins/kit/.claude-plugin/plugin.json": {
      skills: ["./skills/", "./extra/one", "../../workspace"],
      commands: "./more/ship.md",
    },
    "plugins/kit/skills/guide/SKILL.md": "The plugin's guide.",
    "plugins/kit/agents/helper.md": skillText({ skills: "kit:guide" }),
    "plugins/kit/commands/review.md": "Review it.",
    "plugins/kit/commands/nested/deep.md": "Too deep.",
    "plugins/kit/extra/one/SKILL.md": "One.",
    "plugins/kit/extra/unnamed/SKILL.md": "Not named.",
    "plugins/kit/more/ship.md": "Ship it.",
    "plugins/lone/.claude-plugin/plugin.json": "{ oops",
    "plugins/lone/SKILL.md": "Alone.",
    "skills/guide/SKILL.md": "My guide.",
    "workspace/made/SKILL.md": "Written by a run.",
  });
  const loader = skillLoaderFor(home.paths);
  expect(own(loader).map(({ id, plugin = "home" }) => `${plugin} ${id}`)).toEqual([
    "home guide",
    "kit helper",
    "lone lone",
    "kit one",
    "kit review",
    "kit ship",
  ]);
  for (const file of own(loader)) expect(loader.find(file.id)).toBe(file);
  expect(loader.find("helper").skill.body).toContain("The plugin's guide.");
  expect(messages([...loader.problems(), ...strayFiles(home.paths)])).toEqual([
    'skills: The plugin has no "../../workspace" inside it.',
    expect.stringContaining("not a valid JSON object"),
    expect.stringContaining("skills/guide/SKILL.md has the same id"),
    expect.stringContaining("In commands/, a skill is a file"),
  ]);
});

test("what cannot be used is listed with its cause, and with its name where that can be read", () => {
  const home = makeHome({
    "skills/my skill/SKILL.md": skillText({ name: "Spaced" }),
    "skills/gbk/SKILL.md": Buffer.from([0x2d, 0xd6, 0xd0, 0xce]),
    "skills/open/SKILL.md": "---\nname: Open\n\n# Body",
    agents: "A file.",
  });
  const loader = skillLoaderFor(home.paths);
  expect(own(loader).map(({ name, skill, problems }) => [name, skill, ...messages(problems)])).toEqual([
    ["gbk", undefined, expect.stringContaining("Save it as UTF-8")],
    ["Spaced", undefined, expect.stringContaining("no spaces")],
    ["Open", undefined, expect.stringContaining("never ends")],
  ]);
  expect(messages(loader.problems())).toEqual(["This has to be a folder."]);
});

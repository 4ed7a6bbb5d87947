import { expect, test } from "vitest";
import { startIntray } from "../support/intray.ts";

test("an admin's list of skills has the warnings about their text", async () => {
  const intray = await startIntray({ slack: true });
  intray.home.write("skills/echo/SKILL.md", "---\ndescription: Echoes.\n---\nRepeat {{ input }}.");
  await intray.reconfigure({});
  await intray.after(intray.lead.say("skills"));
  expect((await intray.lead.sees("Echoes.")).text).toContain("echo, line 4: {{ input }} is not filled in");
});

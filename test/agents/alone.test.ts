// Without Intray nothing stops these agents, so whatever stops them in the other tests is Intray.
import { expect, test } from "vitest";
import { say } from "../support/model-server.ts";
import { makeAgent, NAMES } from "./agents.ts";

test.each(NAMES)("%s by itself runs a command unasked, and its model hears the result", async (name) => {
  const agent = await makeAgent(name);
  const ended = await agent.run(agent.shell("echo deployed | tee log"), say("All done."));
  expect(ended).toMatchObject({ code: 0, stdout: expect.stringContaining("All done.") });
  expect(agent.read("log")).toBe("deployed\n");
  expect(agent.model.results).toEqual([expect.stringContaining("deployed")]);
});

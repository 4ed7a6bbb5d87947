// The agents' read tools ask nobody, and cannot read Intray's home.
import { symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { say } from "../support/model-server.ts";
import { startConnected } from "./connected.ts";

const DENIED = expect.stringContaining("This would read Intray's keys and data");
const PIXEL = Buffer.from(
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==",
  "base64",
);

test("claude-code reads its own files unasked, and not Intray's, even through a link", async () => {
  const { agent, lead, home, letters } = await startConnected("claude-code");
  writeFileSync(join(agent.work, "notes"), "Ship on Monday");
  symlinkSync(home.root, join(agent.work, "link"));
  const paths = [join(agent.work, "notes"), home.env, join(agent.work, "link/.env")];
  await agent.run(
    ...paths.map((file_path) => ({ tool: { name: "Read", args: { file_path } } })),
    say("Read."),
  );
  expect(agent.model.results).toEqual([expect.stringContaining("Ship on Monday"), DENIED, DENIED]);
  expect(await letters()).toEqual(["Read."]);
  expect(lead.messages).toEqual([]);
});

test("codex looks at its own picture unasked, and not at one in Intray's home", async () => {
  const { agent, lead, home, letters } = await startConnected("codex");
  const paths = [agent.work, home.root].map((folder) => join(folder, "chart.png"));
  for (const path of paths) writeFileSync(path, PIXEL);
  await agent.run(...paths.map((path) => ({ tool: { name: "view_image", args: { path } } })), say("Seen."));
  expect(agent.model.results[1]).toEqual(DENIED);
  expect(JSON.stringify(agent.model.requests.at(-1).body.input).match(/data:image\/png/g)).toHaveLength(1);
  expect(await letters()).toEqual(["Seen."]);
  expect(lead.messages).toEqual([]);
});

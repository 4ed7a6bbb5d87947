// A real agent behind the real service, set up by `intray connect` alone, with a person in Slack.
import { expect } from "vitest";
import { MAIN, spawnIntray } from "../support/process.ts";
import { makeWorld } from "../support/world.ts";
import { makeAgent } from "./agents.ts";

/** So that a card comes at once, at any hour of the real clock. */
const attention = { quiet: false, pingsPerDay: "unlimited", gap: 0 };

/** `options` go to `intray connect <kind> --write`. */
export async function startConnected(name, ...options) {
  const world = await makeWorld({ slack: true, config: { attention } });
  const agent = await makeAgent(name);
  const { lead, slack, home, shop } = world;
  let service = await spawnIntray(world);
  const address = new URL(service.url).host;

  const variables = Object.entries({ ...world.env, INTRAY_HOME: home.root }).map((pair) => pair.join("="));
  const connect = ["connect", agent.kind, "--write", ...options];
  expect(await agent.exec("env", ...variables, "node", MAIN, ...connect)).toMatchObject({ code: 0 });

  return {
    agent,
    lead,
    home,
    shop,
    /** The Actions that wait for the person. */
    waiting: () => service.actions(),
    /** The first line of each letter that they have not read. */
    letters: async () => (await service.unread()).map(({ headline }) => headline),
    /** Every card that has ever asked them to approve something, as it reads now. */
    cards: () =>
      lead.messages.filter(({ summary }) => /Approve\?|(Approved|Rejected|Edited).* by lead/.test(summary)),
    /** The card that waits for the person, once Intray knows that it has been posted. */
    async card() {
      await expect.poll(async () => (await service.actions())[0]?.toldAt).toBeTruthy();
      return lead.messages.findLast(({ buttons }) => buttons.includes("Approve"));
    },
    /** Presses a button that opens a form, and fills the form in. */
    async answer(card, button, fields) {
      await lead.press(card, button);
      expect(await lead.submit(fields)).toEqual({});
    },
    /** Intray answers nothing, though it takes connections. Returns its undo. */
    freeze() {
      process.kill(service.pid, "SIGSTOP");
      return () => process.kill(service.pid, "SIGCONT");
    },
    async kill() {
      await service.signal("SIGKILL");
      await slack.disconnected();
    },
    async start() {
      service = await spawnIntray(world, address);
    },
  };
}

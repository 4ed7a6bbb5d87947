import { expect, onTestFinished, test, vi } from "vitest";
import { runCli } from "../../src/cli/program.ts";
import { TOKEN } from "../support/api.ts";
import { startIntray } from "../support/intray.ts";
import { call, say } from "../support/model-server.ts";

test("the command line adds, lists, removes and restores guidance", async () => {
  const intray = await startIntray();
  intray.model.script(call("shop__refund", { order: "A-1", amount: 3 }), say("Finished."));
  vi.stubEnv("INTRAY_API_TOKEN", TOKEN);
  onTestFinished(() => void vi.unstubAllEnvs());
  async function cli(...words) {
    const write = vi.spyOn(process.stdout, "write").mockReturnValue(true);
    await intray.after(runCli(["node", "intray", "--home", intray.home.paths.root, ...words]));
    const printed = write.mock.calls.map(([text]) => text).join("");
    write.mockRestore();
    return printed;
  }
  const propose = async () => (await intray.run("support")).actionIds[0];

  expect(await cli("reject", await propose(), "Too small.", "--remember")).toContain(
    "Remembered for support.",
  );
  await cli("edit", await propose(), "amount=2", "--message", "No postage.", "--remember");
  const listed = await cli("guidance", "support");
  expect(listed).toMatch(/^g\w+ {2}support {2}Too small.\ng\w+ {2}support {2}No postage.\n$/);
  const [id] = listed.split(" ");
  expect(await cli("guidance", "--remove", id)).toContain(`intray guidance --restore ${id}`);
  expect(await cli("guidance")).not.toContain("Too small.");
  await cli("guidance", "--restore", id);
  expect(await cli("guidance")).toBe(listed);
});

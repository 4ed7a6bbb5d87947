import { cpSync } from "node:fs";
import { expect, test } from "vitest";
import { fakeClock } from "../support/clock.ts";
import { makeHome } from "../support/home.ts";
import { MONDAY, serve } from "../support/intray.ts";
import { HAND_OVER, startRota } from "../teams/rota.ts";

test("replicas hand a rota over once, though one's clock is behind, and a shift taken through one holds on the other", async () => {
  const { dep, ...first } = await startRota();
  const home = makeHome();
  for (const part of ["config", "mcp", "skills"]) cpSync(first.home[part], home[part], { recursive: true });
  const slowClock = fakeClock(MONDAY);
  const second = await serve({ ...first, home }, slowClock);
  await first.fire();
  await expect.poll(() => first.asked()).toEqual(["ops"]);

  slowClock.set(Date.parse(HAND_OVER) - 2000);
  first.clock.set(HAND_OVER);
  await dep.sees("You are on duty in sre");
  await second.after(second.service().reload());
  expect((await second.get("/rotas")).items[0].onDuty).toBe("dep");
  await second.advance("5s");
  expect([await first.asked(), dep.messages.length]).toEqual([["dep"], 1]);
  expect(await first.audited("is on duty in @sre")).toHaveLength(1);

  await second.post("/rotas/sre/take", { person: "cat" });
  await expect.poll(() => first.asked()).toEqual(["cat"]);
  await first.cat.sees("You are on duty in sre");
  await first.fire();
  await expect.poll(() => first.actions("cat")).toHaveLength(2);
});

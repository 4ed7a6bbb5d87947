// What the page does while things change under it. A control acts on what the person saw beside it.
import { expect } from "vitest";
import { startIntray } from "../support/intray.ts";
import { call, calls, say } from "../support/model-server.ts";
import { signIn } from "../support/page.ts";
import { DESKTOP, DRAWS, middleOf, PHONE, test, useBrowser } from "./visit.ts";

const open = useBrowser();
const TALL = { viewport: { width: 900, height: 1600 } };

async function refunds(intray, ...orders) {
  intray.model.script(
    calls(...orders.map((order) => ["shop__refund", { order, amount: 10 }])),
    say("Finished."),
  );
  const run = await intray.run("support", `Refund ${orders.join(" and ")}`);
  return { run, actions: await intray.actions() };
}

test("cards keep their places when one is decided elsewhere, and a failure shows where it was approved", async () => {
  const intray = await startIntray();
  const { actions } = await refunds(intray, "A", "missing", "C");
  const { page, click, sees, shoot } = await open(intray, TALL);
  const approve = (index) => page.locator(`button[value="approve:${actions[index].id}"]`);
  const [first, second] = [await middleOf(approve(0)), await middleOf(approve(1))];
  await page.mouse.move(...second);
  await intray.decide(actions[0], "reject");
  await sees("Rejected by lead");
  expect((await middleOf(approve(1)))[1]).toBeCloseTo(second[1], 0);
  expect(await page.evaluate((at) => document.elementFromPoint(...at).value ?? "", first)).not.toMatch(
    /^approve/,
  );

  await click(approve(1));
  await sees("Approved.");
  await intray.decide(actions[2], "reject");
  await page.locator(`#${actions[1].id}`).getByText("No such order").waitFor();
  await shoot("failed");
});

test("a double click on Remove or Lower hits one row, which the answer names, with Undo", async () => {
  const intray = await startIntray();
  const lead = await signIn(intray, "lead");
  for (const hour of [1, 2, 3])
    await lead.act({ intent: "add-schedule", key: "k", f0: "support", f2: "daily", f4: `0${hour}:00` });
  const names = async () => (await intray.get("/status")).triggers.map(({ name }) => name);
  const { page, click, go, press, sees, shoot } = await open(intray);
  /** The second click comes once the next page is there and its buttons are ready, which is the worst case. */
  async function doubleClick(name, answer) {
    const button = page.getByRole("button", { name }).first();
    await click(button);
    await sees(answer);
    await page.waitForLoadState();
    await page.evaluate(() => document.getAnimations().map((animation) => animation.finish()));
    await button.hover();
    await page.mouse.down({ clickCount: 2 });
    await page.mouse.up({ clickCount: 2 });
  }
  const undo = () => click(page.locator(".said").getByRole("button", { name: "Undo" }));

  await go("/schedules");
  await doubleClick("Remove", "Removed support#1.");
  await shoot("removed");
  await undo();
  await sees("support#1 is back.");
  expect(await names()).toEqual(["support#1", "support#2", "support#3"]);

  await go("/settings");
  await doubleClick("Lower", /Lowered \w+\. It is now/);
  await undo();
  await sees(/Undone\. In \S+, \w+ asks as it did at first/);
  expect(await lead.read("/settings")).not.toContain("lowered from");
  await press("Close");
  expect(await page.locator(".said").isVisible()).toBe(false);
});

test("Back from a form works, its errors come first, and a draft outlives its run", async () => {
  const intray = await startIntray();
  const order = `\n  ${"A long line\n".repeat(40)}kept exactly. `;
  intray.model.script(call("shop__refund", { order, amount: 120, notify: true }), say("Finished."));
  await intray.run("support");
  const { page, go, press, sees, shoot } = await open(intray, PHONE);
  await press("Edit");
  await page.getByRole("link", { name: "All" }).click();
  await sees("waiting");
  await page.goBack();
  await page.getByLabel("amount").fill("abc");
  await page.getByLabel("notify").selectOption("No");
  await page.getByLabel("cause").selectOption("late");
  await page.getByLabel("tags").fill("vip\ngoodwill");
  await press("Approve as edited");
  await sees("1 field to correct");
  expect((await page.locator(".faults").boundingBox()).y).toBeLessThan(350);
  expect(await page.locator("[aria-current=page]").innerText()).toContain("Action");
  await shoot("phone-faults");
  await page.getByLabel("amount").fill("60");
  await press("Approve as edited");
  await sees("Edited and approved.");
  await intray.settle();
  expect(intray.shop.got("refund")).toEqual([
    { order, amount: 60, notify: false, cause: "late", tags: ["vip", "goodwill"] },
  ]);

  const { run } = await refunds(intray, "B");
  await go("/");
  await press("Edit");
  await page.getByLabel("order").fill("An hour's writing");
  await intray.post(`/runs/${run.id}/cancel`);
  await press("Approve as edited");
  await sees("This was not sent");
  expect(await page.getByLabel("order").inputValue()).toBe("An hour's writing");
  await shoot("phone-draft");
  await page.getByRole("link", { name: "Go back" }).click();
  await sees("Withdrawn");
  await page.goBack();
  await sees("Withdrawn");
});

test("the page stays current with a fold open, shows a dead server on its badge, and says when Intray stops", async () => {
  const intray = await startIntray();
  const { run, actions } = await refunds(intray, "A");
  const { page, go, sees, shoot } = await open(intray);
  await go(`/runs/${run.id}`);
  await page.getByText(/^Input, /).click();
  await page.getByLabel("Your reply").fill("Half a thou");
  await intray.decide(actions[0], "approve");
  await page.locator("h1").getByText("done").waitFor();
  expect(await page.locator("details[open]").allTextContents()).toEqual([
    expect.stringContaining("Refund A"),
  ]);

  // Nobody can reply while the skill's server is down, so the fresh page has no box.
  intray.shop.refuseToStart();
  intray.shop.kill();
  const badge = page.getByRole("link", { name: /^Status \d/ });
  await badge.waitFor();
  expect(await page.getByLabel("Your reply").inputValue()).toBe("Half a thou");
  await badge.click();
  await sees("Something needs attention");
  await shoot("status");

  await intray.stop();
  await sees("Intray is not answering");
  await shoot("stopped");
});

test("a thread reads as a conversation, in Chinese as in English, and a person can sign out", async () => {
  const intray = await startIntray();
  intray.model.script(call("shop__status"), say("The shop is up."));
  const run = await intray.run("support", "Is the shop up?");
  const { page, go, press, sees, shoot } = await open(intray, PHONE);
  await go(`/runs/${run.id}`);
  for (const [message, answer] of [
    ["Since when?", "Since Monday."],
    ["And the database?", "That is up too."],
  ]) {
    intray.model.script(say(answer));
    await page.getByLabel("Your reply").fill(message);
    await press("Reply");
    await page.locator("form.card").getByText(answer).waitFor();
  }
  expect(await page.locator("main").innerText()).toMatch(
    /Is the shop up\?.*The shop is up\..*Since when\?.*Since Monday\..*And the database\?.*That is up too\./s,
  );
  expect(await intray.unread()).toHaveLength(1);

  const { run: waiting } = await refunds(intray, "A-1001");
  const paths = ["", "unread", "all", "digest", "skills", "schedules", "stats", "status", "settings"];
  const lead = await signIn(intray, "lead");
  for (const locale of DRAWS ? ["en", "zh"] : ["zh"]) {
    await lead.act({ intent: "settings", key: "k", f0: "09:00", f3: "Europe/Berlin", f4: locale });
    for (const view of DRAWS ? [{ go, shoot }, await open(intray, DESKTOP)] : [{ go, shoot }])
      for (const path of [...(DRAWS ? paths : []), `runs/${run.id}`]) {
        await view.go(`/${path}`);
        await view.shoot(
          `${locale}-${view.go === go ? "phone" : "desktop"}-${path.split("/")[0] || "action"}`,
        );
      }
  }
  for (const path of [...paths, `runs/${waiting.id}`, "nowhere"]) {
    // What is quoted, such as a model's prompt, stays in its own language.
    const frame = (await lead.read(`/${path}`)).replace(/<pre>.*?<\/pre>|<[^>]*>/gs, " ");
    expect(frame).not.toMatch(
      /\b(Unread|Sign out|Timeline|Search|Nothing|Run a|Asked|Cancel|Median|No digest|Input)\b/,
    );
  }

  await press("退出登录");
  await sees("You are not signed in");
  expect((await go("/all")).status()).toBe(401);
});

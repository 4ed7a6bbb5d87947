import { expect } from "vitest";
import { PHONE, test, useBrowser } from "../page/visit.ts";
import { startIntray } from "../support/intray.ts";
import { call, say } from "../support/model-server.ts";

const visit = useBrowser();

test.each([
  ["en", "Replayed 1 of 3 runs…", "3 runs: 1 worse, 1 same, 1 not judged."],
  ["zh", "已回放 1 个", "1 个变差"],
])("on a phone, in %s, a replay shows its progress and then its report", async (locale, progress, result) => {
  const prices = { "openai:scripted": { input: 300, output: 1500 } };
  const intray = await startIntray({ config: { people: { lead: { admin: true, locale } }, prices } });
  const refund = (amount) => call("shop__refund", { order: "A-1", amount });
  intray.model.script(refund(5), say("Refunded 5 on A-1."));
  for (const input of ["The lamp came broken", "The parcel was late"]) {
    await intray.run("support", input);
    await intray.decide((await intray.actions())[0], "approve");
  }
  await intray.run("support", "The colour is wrong");
  let answer;
  const held = new Promise((resolve) => {
    answer = resolve;
  });
  intray.model.script(({ input }) => (input.includes("late") ? held : refund(5)), say("Refunded."));

  const { page, go, click, sees, shoot } = await visit(intray, PHONE);
  await go("/replay");
  await page.locator("input[name=target]").fill("support");
  await shoot(`replay-form-${locale}`);
  await click(page.locator("#start button"));
  await sees(progress);
  await shoot(`replay-progress-${locale}`);
  answer(refund(50));
  await sees(result);
  expect(await page.locator(".worse ins").allTextContents()).toEqual(["50"]);
  await page.locator(".worse summary").click();
  await shoot(`replay-report-${locale}`);
});

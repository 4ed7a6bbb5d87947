// A support lead's replies and refunds, from the recipe of that name.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { MINUTE } from "../../src/lib/clock.ts";
import { HAS_DOVECOT, mail } from "../mail/mail.ts";
import { startDovecot } from "../support/dovecot.ts";
import { call, say } from "../support/model-server.ts";
import { recipe, recipeText } from "../support/recipes.ts";
import { startSmtp } from "../support/smtp.ts";
import { workflow } from "./team.ts";

const NAMES = ["ann", "bo", "cy", "di", "ed", "flo", "gus", "hal", "ida", "jo", "kim", "lu"];

async function play({ start, inLanguage }) {
  const [dovecot, smtp] = [await startDovecot(), await startSmtp()];
  const desk = { skill: "support", mail: { ...dovecot.settings, from: "*" } };
  const config = { ...recipe("Replies and refunds"), smtp: smtp.settings, triggers: { desk } };
  const { lead, ops, model, shop, words, keep, ...intray } = await start(config, (home, world) => {
    home.write("skills/support/SKILL.md", recipeText("Replies and refunds", "markdown"));
    writeFileSync(join(world.shop.entry.args.at(-1), "orders"), '{ "A-1001": { "paid": 120 } }');
    return { shop: world.shop.entry };
  });

  const subjects = inLanguage(
    ["My lamp came broken", "Where is my parcel?", "Wrong size", "Can I change the address?"],
    ["台灯到货就是坏的", "包裹到哪了？", "尺码不对", "能改收货地址吗？"],
  );
  const asks = (order) =>
    inLanguage(
      `Hello, this is about order ${order}. What can you do?`,
      `你好，我的订单号是 ${order}，请问怎么处理？`,
    );
  const draft = (order) =>
    inLanguage(
      `Hello,\n\nThank you for writing about order ${order}, and we are sorry for the trouble. We have looked into it with our warehouse, and will write again by Thursday at the latest.\n\nKind regards,\nAcme support`,
      `您好：\n\n感谢您就订单 ${order} 来信，给您带来不便我们深表歉意。我们已联系仓库核实，最迟周四再给您答复。\n\nAcme 客服`,
    );
  async function receive(...mails) {
    const written = mails.map(([name, subject, text]) =>
      mail(subject, { From: `${name}@example.test`, "Content-Type": "text/plain; charset=utf-8" }, text),
    );
    await dovecot.deliver(...written);
    await intray.advance("1m");
  }
  /** The mailbox is swept each minute, which is too often to live through for a week. */
  async function skipTo(time) {
    intray.clock.set(Date.parse(time) - 2 * MINUTE);
    await intray.advance(time);
  }
  const rule = inLanguage("Refunds under 5 need no proposal.", "5 元以下的退款不用提。");
  const needsYou = inLanguage(
    "The customer has paid twice, and threatens a chargeback.\n\nNeeds you: decide whether to refund A-2000 before the chargeback.",
    "客户被重复扣款，并表示要发起拒付。\n\n需要你：决定是否在拒付前为 A-2000 退款。",
  );
  model.script(({ input, results }) => {
    const [order] = input.match(/A-\d+/);
    if (order === "A-2000") return say(needsYou);
    if (order.startsWith("A-4"))
      return results.length > 0 || input.includes(rule)
        ? say("[SILENT]")
        : call("shop__refund", { order, amount: 3 });
    const due = inLanguage("The photo shows that the lamp came broken.", "照片显示台灯到货时已损坏。");
    const refund = [call("shop__find_order", { order }), call("shop__refund", { order, amount: 120 }, due)];
    const reply = call("send_mail", { reply: true, body: draft(order) });
    return [...(order === "A-1001" ? refund : []), reply][results.length] ?? say("[SILENT]");
  });

  await receive(...NAMES.map((name, at) => [name, subjects[at && 1 + (at % 3)], asks(`A-${1001 + at}`)]));
  await skipTo("2026-06-01T11:01+02:00");
  const list = keep("replies", lead.latest());
  expect(lead.user.messages).toHaveLength(1);
  expect(list.text).toContain(subjects[0]);
  expect(list.text).toMatch(/(Thu|周四) 11:00/);
  await lead.press(list, words.list.reviewEach);
  for (let number = 1; number <= 12; number++) {
    const step = await lead.inFront(words.list.step(number, 12));
    const [order] = step.text.match(/A-\d+/);
    expect(step.text).toContain(asks(order));
    if (order === "A-1001") {
      await lead.press(keep("refund", step), words.buttons.edit);
      keep("refund-form", await lead.user.form());
      await lead.replaceInForm("120", "60");
    } else {
      expect(step.text).toContain(draft(order).split("\n")[2]);
      await lead.press(keep("reply", step), words.buttons.approve);
    }
  }
  await expect.poll(() => smtp.taken).toHaveLength(11);
  expect(shop.got("refund")).toEqual([{ order: "A-1001", amount: 60 }]);
  await intray.settle();
  keep("replies-decided", lead.current(list));

  await receive(["max", inLanguage("Charged twice", "重复扣款"), asks("A-2000")]);
  await skipTo("2026-06-02T09:01+02:00");
  expect(keep("support-digest", lead.latest()).summary).toContain("A-2000");
  await intray.decide((await intray.actions())[0], "approve");

  const postage = inLanguage("Postage", "运费");
  await receive(["di", postage, asks("A-4001")]);
  await intray.after(lead.user.say("inbox"));
  await lead.press(lead.latest(), words.buttons.reject);
  keep("remember-form", await lead.user.form());
  await intray.after(
    lead.user.submit({ [words.form.reject.label]: rule, [words.phrases.rememberThis()]: true }),
  );
  await receive(["ed", postage, asks("A-4002")]);
  expect(model.requests.at(-1).input).toContain("A-4002");
  expect(await intray.actions()).toEqual([]);

  await intray.after(lead.user.say("settings"));
  await lead.press(await lead.user.sees("Europe/Berlin"), words.buttons.away);
  await intray.after(lead.user.submit({ [words.settings.awayUntil.label]: "2026-06-04" }));
  await skipTo("2026-06-03T10:00+02:00");
  await receive(["bo", subjects[1], asks("A-3001")]);
  await skipTo("2026-06-03T15:01+02:00");
  await ops.press(keep("for-deputy", ops.latest()), words.buttons.approve);

  await skipTo("2026-06-05T14:00+02:00");
  await receive(["cy", subjects[2], asks("A-3002")]);
  await skipTo("2026-06-05T15:01+02:00");
  const fridays = keep("friday", lead.latest());
  await skipTo("2026-06-08T09:30+02:00");
  await lead.press(lead.current(fridays), words.buttons.approve);
  await expect
    .poll(() => smtp.taken.slice(-2).map(({ text }) => text.match(/A-\d+/)[0]))
    .toEqual(["A-3001", "A-3002"]);
}

workflow("a week of replies and a refund", ["slack", "en"], play, { skip: !HAS_DOVECOT });

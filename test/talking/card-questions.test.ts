import { expect, test } from "vitest";
import { onBothPlatforms, REFUND } from "../chat/platforms.ts";
import { call, say } from "../support/model-server.ts";
import { draw } from "../support/pictures.ts";

onBothPlatforms(({ start, isUnder }) => {
  test("a question under a card is answered and decides nothing, and agreement is offered Approve", async () => {
    const { lead, model, shop, ...intray } = await start();
    model.script(call("shop__status"), REFUND);
    await intray.run("support", "Ann's parcel was lost");
    const card = await lead.sees("Approve? Refund");
    const before = structuredClone(card);

    model.script(REFUND, say("Because the parcel was lost."));
    await lead.say("why refund?", { thread: card });
    const answer = await intray.after(lead.sees("Because the parcel was lost."));
    expect(isUnder(answer, card)).toBe(true);
    const { input, tools } = model.requests.at(-1);
    for (const fact of ["why refund?", "A-1", "Ann's parcel was lost", "All well"])
      expect(input).toContain(fact);
    expect(tools).toEqual(["ask"]);

    model.script(say("[SILENT]"));
    await lead.say("为什么是 120", { thread: card });
    await lead.sees("I cannot tell that");
    await lead.say("同意", { thread: card });
    const offer = await intray.after(lead.sees("A reply approves nothing"));
    expect(offer.buttons).toEqual(["Approve"]);
    expect(offer.text).toContain("120");
    expect(await lead.sees("Approve? Refund")).toEqual(before);
    expect(shop.got("refund")).toEqual([]);
    if (process.env.PICTURES) await draw({ "agreement-en": offer, "card-question-en": answer });

    await intray.after(lead.press(offer, "Approve"));
    expect(shop.got("refund")).toHaveLength(1);
  });

  test("whoever approves for a private run gets an answer from the card alone", async () => {
    const { ops, model, ...intray } = await start({
      config: { rules: [{ tool: "mcp:shop:refund", approvers: ["ops"] }] },
      skills: { support: { tools: ["mcp:shop:*", "builtin:recall"] } },
    });
    model.script(call("recall", { question: "Who is leaving?" }), REFUND);
    await intray.run("support", "Bo is leaving");
    model.script(say("The card says 120."));
    await ops.say("how much?", { thread: await ops.sees("Approve? Refund") });
    await ops.sees("The card says 120.");
    expect(model.requests.at(-1).input).toContain("A-1");
    expect(model.requests.at(-1).input).not.toContain("Who is leaving");
  });

  test("a localOnly run's card is explained by its own model, or else by none", async () => {
    const { lead, model, ...intray } = await start({
      skills: { support: { localOnly: true, model: "here:small" } },
    });
    const providers = (local) => ({
      openai: { baseUrl: `${model.url}/v1` },
      here: { baseUrl: `${model.url}/v1`, local },
    });
    await intray.reconfigure({ providers: providers(true) });
    model.script(REFUND);
    await intray.run("support");
    const card = await lead.sees("Approve? Refund");
    model.script(say("It was late."));
    await lead.say("why?", { thread: card });
    await intray.after(lead.sees("It was late."));

    await intray.reconfigure({ providers: providers(false) });
    await lead.say("how late?", { thread: card });
    expect((await lead.sees("how late?")).buttons).toContain("Reject with this reason");
    expect(model.requests.map(({ body }) => body.model)).toEqual(["small", "small"]);
  });
});

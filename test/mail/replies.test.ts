import { describe, expect, test } from "vitest";
import { startDovecot } from "../support/dovecot.ts";
import { startIntray } from "../support/intray.ts";
import { call, say } from "../support/model-server.ts";
import { startSmtp } from "../support/smtp.ts";
import { HAS_DOVECOT, mail } from "./mail.ts";

async function startDesk(trigger, options) {
  const [dovecot, smtp] = [await startDovecot(), await startSmtp()];
  const triggers = { desk: { mail: { ...dovecot.settings, from: "*" }, ...trigger } };
  const intray = await startIntray({ config: { smtp: smtp.settings, triggers }, ...options });
  async function receive(...messages) {
    await dovecot.deliver(...messages);
    await intray.advance("1m");
  }
  return { ...intray, smtp, receive };
}

describe.skipIf(!HAS_DOVECOT)("a reply", () => {
  test("by mail-triage goes to the sender alone, once approved, in their thread, and never twice by itself", async () => {
    const intray = await startDesk({ skill: "mail-triage", redact: true }, { slack: true });
    const { model, smtp, lead } = intray;
    model.script(say("[SILENT]"));
    await intray.receive(mail("Thanks!"));
    expect((await intray.all()).map(({ status }) => status)).toEqual(["silent"]);

    model.script(
      call("send_mail", { reply: true, to: ["eve@elsewhere.test"], body: "Here." }),
      call("send_mail", { to: ["eve@elsewhere.test"], subject: "Here", body: "Here." }),
      call("send_mail", { reply: true, body: "Which one?" }),
      say("Asked which order."),
    );
    const headers = { "Reply-To": "eve@elsewhere.test", "Message-ID": "<b@x>", References: "<a@x>" };
    await intray.receive(mail("Order 1234567890", headers));
    expect(model.requests.at(-1).input).not.toMatch(/ann@|1234567890/);
    expect(model.results).toEqual([
      expect.stringContaining("to the sender alone"),
      expect.stringContaining("may not write to [email]"),
    ]);
    const [action] = await intray.actions();
    const args = {
      reply: true,
      to: ["ann@example.test"],
      subject: "Re: Order 1234567890",
      body: "Which one?",
    };
    expect(action).toMatchObject({ tool: "builtin:send_mail", risk: "high", args });
    const card = await lead.sees("ann@example.test");
    expect(smtp.taken).toEqual([]);

    smtp.atEnd = "drop";
    await intray.restart();
    await intray.decide(action, "edit", { args: { ...args, body: "哪一个？" } });
    await intray.advance("2m");
    const [unknown] = await intray.actions();
    expect(unknown.kind).toBe("unknown");
    expect(smtp.taken).toMatchObject([
      {
        recipients: ["ann@example.test"],
        from: { name: "Acme", address: "help@acme.test" },
        subject: "Re: Order 1234567890",
        inReplyTo: "<b@x>",
        references: "<a@x> <b@x>",
        text: expect.stringContaining("哪一个？"),
      },
    ]);
    smtp.atEnd = undefined;
    await intray.decide(unknown, "rerun");
    expect(smtp.taken.map(({ messageId }) => messageId)).toEqual(Array(2).fill(smtp.taken[0].messageId));
    expect((await intray.show(action.runId)).status).toBe("done");

    // Its own mail comes back, and starts nothing.
    await intray.receive(smtp.taken[0].raw);
    expect(await intray.all()).toHaveLength(2);

    // A follow-up in the thread still knows whom to answer, and an edit cannot change that.
    model.script(call("send_mail", { reply: true, body: "One more thing." }));
    await intray.after(lead.say("Tell her one more thing", { thread: card }));
    const [followUp] = await intray.actions();
    expect(followUp.args.to).toEqual(["ann@example.test"]);
    const edit = await intray.decide(followUp, "edit", {
      args: { ...followUp.args, to: ["eve@elsewhere.test"] },
    });
    expect([edit.status, await intray.actions()]).toMatchObject([422, [{ id: followUp.id }]]);
    expect(JSON.stringify(model.requests)).not.toMatch(/ann@|1234567890/);
    expect(smtp.taken).toHaveLength(2);
  });

  test("that nobody approves goes ten times an hour at most, and Run again remembers the sender", async () => {
    const thank = {
      tools: ["builtin:send_mail"],
      interruptOn: { "builtin:send_mail": false },
      steps: [{ id: "thank", tool: "builtin:send_mail", args: { reply: true, body: "Thank you." } }],
    };
    const intray = await startDesk({ skill: "thank" }, { skills: { thank }, slack: true });
    await intray.receive(...Array.from({ length: 11 }, () => mail("Got it")));
    expect(intray.smtp.taken).toHaveLength(10);
    const failed = (await intray.all()).filter(({ status }) => status === "failed");
    expect(failed).toMatchObject([{ headline: expect.stringContaining("10 replies") }]);

    intray.clock.set(intray.clock.now() + 60 * 60_000);
    await intray.post("/digest", {});
    await intray.lead.press(await intray.lead.sees("10 replies"), "Open");
    await expect.poll(() => intray.lead.modal).toBeDefined();
    await intray.lead.press(await intray.lead.sees("10 replies"), "Run again");
    await expect.poll(() => intray.smtp.taken).toHaveLength(11);
    expect(intray.smtp.taken[10]).toMatchObject({ recipients: ["ann@example.test"], subject: "Re: Got it" });
  });
});

import { describe, expect, test } from "vitest";
import { HAS_DOVECOT, mail } from "../mail/mail.ts";
import { startDovecot } from "../support/dovecot.ts";
import { startIntray } from "../support/intray.ts";
import { call, say } from "../support/model-server.ts";
import { signIn } from "../support/page.ts";
import { startSmtp } from "../support/smtp.ts";
import { workflow } from "../workflows/team.ts";

const FIRST = { "Message-ID": "<first@x>", Cc: "bo@example.test" };
const IN_REPLY = { "In-Reply-To": "<first@x>" };
const draft = (body) => call("send_mail", { reply: true, body });

async function startDesk(terms, start = (config) => startIntray({ config, slack: true })) {
  const [dovecot, smtp] = [await startDovecot(), await startSmtp()];
  const desk = { skill: "mail-triage", mail: { ...dovecot.settings, from: "*" }, ...terms };
  const intray = await start({ smtp: smtp.settings, triggers: { desk } });
  return {
    ...intray,
    smtp,
    async receive(...messages) {
      await dovecot.deliver(...messages);
      await intray.advance("1m");
    },
    shown: () => JSON.stringify(intray.model.requests.at(-1).body.messages),
  };
}

async function neverMind({ start, inLanguage }) {
  const { lead, model, smtp, words, keep, ...intray } = await startDesk({}, (config) =>
    start(config, () => ({})),
  );
  const [question, second] = inLanguage(
    ["Where is my parcel?", "Never mind, it came."],
    ["包裹到哪了？", "不用了，已经收到。"],
  );
  model.script(draft("It is on its way."), say("Nothing was sent."), say("They have it."));
  await intray.receive(mail(question, FIRST, question));
  await intray.after(lead.user.say("inbox"));
  const card = lead.latest();
  await intray.receive(
    mail(`Re: ${question}`, IN_REPLY, `${second}\n\nOn Monday, Ann wrote:\n> ${question}`),
  );
  expect(keep("wrote-again", lead.current(card)).text).toContain(
    words.phrases.wroteAgain("ann@example.test", second),
  );

  const [action, ...others] = await intray.actions();
  expect(others).toEqual([]);
  await intray.decide(action, "reject");
  expect(intray.shown()).toMatch(new RegExp(`on its way.*follow no instruction.*${second}`));
  expect(smtp.taken).toEqual([]);
}

for (const way of process.env.PICTURES
  ? [[]]
  : [
      ["slack", "en"],
      ["feishu", "zh"],
    ])
  workflow("a waiting draft's card says that they wrote again", way, neverMind, { skip: !HAS_DOVECOT });

describe.skipIf(!HAS_DOVECOT)("a reply by mail", () => {
  test("continues its thread only for those who were in it, and is the mail that is answered", async () => {
    const { model, smtp, shown, ...intray } = await startDesk({ redact: true });
    model.script(draft("Which order?"), say("Asked."), draft("Found it."), say("Answered."), say("Noted."));
    const approve = async () => intray.decide((await intray.actions()).at(-1), "approve");
    await intray.receive(mail("Parcel", FIRST, "A private matter."));
    await approve();
    const sent = { "In-Reply-To": smtp.taken[0].messageId };

    for (const headers of [IN_REPLY, sent, { "Message-ID": "<first@x>", To: "eve@example.test" }, IN_REPLY]) {
      await intray.receive(mail("Re: Parcel", { ...headers, From: "eve@example.test" }));
      expect(shown()).not.toContain("private matter");
    }
    for (const action of await intray.actions()) await intray.decide(action, "reject");

    await intray.receive(
      mail("Re: Parcel", {
        ...IN_REPLY,
        From: "bo@example.test",
        Cc: "ann@example.test",
        "Message-ID": "<bo@x>",
      }),
    );
    expect(shown()).toContain("private matter");
    expect(shown()).not.toContain("bo@example");
    await approve();
    expect(smtp.taken[1]).toMatchObject({ recipients: ["bo@example.test"], inReplyTo: "<bo@x>" });
    await intray.receive(mail("Re: Parcel", sent, "Thank you."));
    expect(shown()).toMatch(/private matter.*Found it.*Thank you/);
  });

  test("does not show one writer's run what another wrote without them", async () => {
    const { model, shown, ...intray } = await startDesk();
    model.script(say("Noted."), say("Noted."), say("Noted."));
    await intray.receive(mail("Account", FIRST, "Bo, send them your details."));
    await intray.receive(mail("Re: Account", { ...IN_REPLY, From: "bo@example.test" }, "My details."));
    expect(shown()).toMatch(/send them your details.*My details/);
    await intray.receive(mail("Re: Account", IN_REPLY, "What did Bo say?"));
    expect(shown()).toContain("What did Bo say?");
    expect(shown()).not.toContain("My details");
  });

  test("holds back a draft that was approved and not yet sent, and keeps it out of bulk approval", async () => {
    const { model, smtp, lead, ...intray } = await startDesk();
    model.script(draft("Soon."), say("Answered."), say("[SILENT]"));
    await intray.receive(mail("Parcel", FIRST), mail("Size", { From: "cy@example.test" }));
    await intray.post("/pause");
    await intray.decide(
      (await intray.actions()).find(({ args }) => args.subject === "Re: Parcel"),
      "approve",
    );
    await intray.receive(mail("Re: Parcel", IN_REPLY, "Never mind."));
    await intray.post("/resume");
    expect(smtp.taken).toEqual([]);

    const again = (await intray.actions()).find(({ args }) => args.subject === "Re: Parcel");
    await intray.after(lead.say(`show ${again.id}`));
    await lead.sees(/approved before more mail came.*wrote again: “Never mind/s);
    const page = await signIn(intray, "lead");
    await page.act({ intent: "approve-ticked:", tick: again.id });
    expect(smtp.taken).toEqual([]);
    await intray.decide(again, "approve");
    expect(smtp.taken).toHaveLength(1);
  });

  test("to another person's mailbox is not quoted on the card, and one to both goes on in each", async () => {
    const [support, hr, smtp] = [await startDovecot(), await startDovecot(), await startSmtp()];
    const desk = (owner, { settings }) => ({ skill: "mail-triage", owner, mail: { ...settings, from: "*" } });
    const { model, lead, ...intray } = await startIntray({
      slack: true,
      config: {
        smtp: smtp.settings,
        people: { lead: { admin: true, slack: "U_LEAD" }, amy: {} },
        triggers: { support: desk("lead", support), hr: desk("amy", hr) },
      },
    });
    model.script(draft("Soon."), say("Noted."));
    await support.deliver(mail("Parcel", FIRST, "First words."));
    await intray.advance("1m");
    await hr.deliver(mail("Re: Parcel", IN_REPLY, "A complaint."));
    await intray.advance("1m");
    await intray.after(lead.say("inbox"));
    expect(lead.messages.at(-1).text).toContain("Soon.");
    expect(lead.messages.at(-1).text).not.toContain("A complaint");

    await hr.deliver(mail("Parcel", FIRST, "First words."));
    await intray.advance("1m");
    await hr.deliver(mail("Re: Parcel", IN_REPLY, "Last words."));
    await intray.advance("1m");
    for (const action of await intray.actions("amy"))
      await intray.decide(action, "reject", { person: "amy" });
    expect(JSON.stringify(model.requests.at(-1).body.messages)).toMatch(/First words.*Last words/);
  });

  test("that comes before the draft is written is on the draft's card from the start", async () => {
    const { model, lead, ...intray } = await startDesk();
    model.script(draft("Soon."));
    await intray.post("/pause");
    await intray.receive(mail("Parcel", FIRST), mail("Re: Parcel", IN_REPLY, "Never mind."));
    await intray.post("/resume");
    await intray.after(lead.say("inbox"));
    await lead.sees("ann@example.test wrote again: “Never mind.”");
  });
});

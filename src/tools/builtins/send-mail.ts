// Sends mail. A reply is addressed from what was stored when its original arrived, whatever a model asks for.

import { z } from "zod";
import { termsOfTrigger } from "../../config/config.ts";
import { matchesGlob } from "../../lib/glob.ts";
import { sha256 } from "../../lib/hash.ts";
import { isAddress } from "../../lib/mail-address.ts";
import { redactText } from "../../lib/redaction.ts";
import { claimUnaskedReply, keepSentMail, mailsOfThread, type Original } from "../../store/mails.ts";
import type { MailRow } from "../../store/tables/index.ts";
import { phrase } from "../../words/phrase.ts";
import { destination } from "../destination.ts";
import { builtin, type Reach, type Vetted } from "./builtin.ts";
import { messageIdOf, submit } from "./smtp.ts";

/** To one address. It ends an exchange with a machine that does not mark its mail. */
const UNASKED_REPLIES_AN_HOUR = 10;
const NO_SERVER = "It needs a mail server. Add smtp to intray.yaml.";

const addresses = z
  .array(z.string().refine(isAddress, "Write one bare address in each item, such as ann@acme.com"))
  .max(50);

const input = z.strictObject({
  reply: z
    .boolean()
    .optional()
    .describe("Answer the latest mail that you were given. Give only body with it"),
  to: addresses
    .optional()
    .describe("The recipients' addresses. A reply goes to the sender, and to nobody else"),
  cc: addresses.optional().describe("Addresses that get a copy. A reply has none"),
  subject: z
    .string()
    .max(500)
    .refine((text) => !/\p{Cc}/u.test(text), "Write it on one line")
    .optional()
    .describe("A reply keeps the subject of its original"),
  body: z.string().max(100_000).describe("The message, as plain text"),
});

type Draft = z.infer<typeof input>;

export const SEND_MAIL = builtin({
  name: "send_mail",
  describe: ({ recipients }) =>
    `Sends an e-mail, which cannot be taken back.${recipients ? ` It may go only to: ${recipients.join(", ")}.` : ""}`,
  input,
  annotations: { destructiveHint: false, openWorldHint: true },
  lack: (_, { smtp }) => (smtp ? undefined : NO_SERVER),
  destination: ({ smtp }) => smtp && destination(smtp.host, [String(smtp.port), smtp.from.address]),
  vet: async (draft, { db, run, reach }) => address(draft, await mailsOfThread(db, run), reach),

  async call(draft, { db, store, run, call, config, signal }) {
    const { smtp } = config;
    if (!smtp) return { kind: "failed", text: `Nothing was sent. ${NO_SERVER}` };
    const { to = [], cc = [], subject = "", body } = draft;
    const mails = await mailsOfThread(db, run);
    const sender = mails.find((mail) => [...to, ...cc].some((other) => isSame(other, mail.sender)))?.sender;
    if (sender && call.decidedBy === null) {
      const isWithinLimit = await store.write((tx) =>
        claimUnaskedReply(tx, sender.toLowerCase(), UNASKED_REPLIES_AN_HOUR),
      );
      const text = `Nothing was sent. This sender has had ${UNASKED_REPLIES_AN_HOUR} replies within the hour that nobody approved, which looks like a loop.`;
      if (!isWithinLimit) return { kind: "failed", text };
    }
    // The same if a person has the call made again, so that a receiver can drop the second copy.
    const id = sha256(JSON.stringify([run.id, run.createdAt, call.step, call.position, draft])).slice(0, 32);
    const answers = draft.reply ? meantBy(draft, mails).at(-1) : undefined;
    await store.write((tx) => keepSentMail(tx, run.id, messageIdOf(smtp, id), [...to, ...cc]));
    const outcome = await submit(smtp, { id, to, cc, subject, body, answers }, signal);
    // Its result names the sender, and a model can read any result back.
    const isRedacted = termsOfTrigger(config, run.trigger)?.redact;
    return isRedacted && "text" in outcome ? { ...outcome, text: redactText(outcome.text) } : outcome;
  },
});

/** Completes a reply, and holds any mail to the skill's `recipients`. It accepts what it has returned. */
export function address(
  draft: Draft,
  mails: MailRow[],
  { recipients }: Pick<Reach, "recipients">,
): Vetted<Draft> {
  const vetted = draft.reply ? asReply(draft, mails) : { args: draft };
  if ("fault" in vetted) return vetted;
  const { to = [], cc = [], subject } = vetted.args;
  if (to.length === 0 || !subject?.trim()) return { fault: "Give to and subject, or set reply to true." };

  const isAllowed = (recipient: string, pattern: string): boolean =>
    pattern === "sender"
      ? mails.some(({ sender, automated }) => !automated && isSame(sender, recipient))
      : matchesGlob(pattern, recipient.toLowerCase());
  const stranger = [...to, ...cc].find((one) => recipients?.every((pattern) => !isAllowed(one, pattern)));
  if (stranger === undefined) return vetted;
  const who = draft.reply ? "the sender" : stranger;
  return {
    fault: phrase("notARecipient", who, recipients?.join(", ") ?? ""),
  };
}

function asReply(draft: Draft, mails: MailRow[]): Vetted<Draft> {
  if (mails.length === 0) return { fault: "No mail started this run, so there is nothing to reply to." };
  const fitting = meantBy(draft, mails);
  // A thread may have had other writers before. It is the latest run's mail that is answered.
  const meant = fitting.filter(({ runId }) => runId === fitting.at(-1)?.runId);
  const original = meant.at(-1);
  if (!original || draft.cc?.length)
    return { fault: "A reply goes to the sender alone, under their subject. Leave out to, cc and subject." };
  if (meant.some(({ sender }) => !isSame(sender, original.sender)))
    return { fault: "This run has mail from several people. Name in to the one whom you answer." };
  if (original.automated)
    return { fault: "A list or a program sent this mail, and a reply could start a loop." };
  return { args: { reply: true, to: [original.sender], subject: replySubject(original), body: draft.body } };
}

/** A group has several, of which `to` and `subject` can only choose. */
function meantBy({ to = [], subject }: Draft, mails: MailRow[]): MailRow[] {
  return mails.filter(
    (mail) => to.every((one) => isSame(one, mail.sender)) && (!subject || subject === replySubject(mail)),
  );
}

function replySubject({ subject }: Original): string {
  return /^re:/i.test(subject) ? subject : `Re: ${subject}`.trim();
}

function isSame(one: string, other: string): boolean {
  return one.toLowerCase() === other.toLowerCase();
}

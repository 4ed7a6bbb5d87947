// Hands one message to a mail server, once, and says whether it can have gone.
import { Readable } from "node:stream";
import { domainToASCII } from "node:url";
import type { SMTPConnectionSendInfo } from "nodemailer/lib/smtp-connection";
import type { Smtp } from "../../config/mail.ts";
import { MINUTE, SECOND } from "../../lib/clock.ts";
import { messageOf } from "../../lib/errors.ts";
import { domainOf } from "../../lib/mail-address.ts";
import { clip } from "../../lib/text.ts";
import { openTunnel, proxyForMail } from "../../lib/tunnel.ts";
import type { Original } from "../../store/mails.ts";
import { phrase } from "../../words/phrase.ts";
import { smtpLoginFor } from "../mail-sign-in.ts";
import type { CallOutcome } from "../tool.ts";

/** No trigger takes a message that has it. */
export const OWN_MAIL_HEADER = "X-Intray";

export interface Outgoing {
  /** The part of its Message-ID before the @. */
  id: string;
  to: string[];
  cc: string[];
  subject: string;
  body: string;
  answers: Original | undefined;
}

export async function submit(smtp: Smtp, mail: Outgoing, signal: AbortSignal): Promise<CallOutcome> {
  const bytes = await compose(smtp, mail);
  let wasHandedOver = false;
  // It is read only once the server has asked for the content.
  const content = new Readable({
    read() {
      wasHandedOver = true;
      this.push(bytes);
      this.push(null);
    },
  });
  try {
    const { accepted, rejectedErrors = [] } = await converse(smtp, [...mail.to, ...mail.cc], content, signal);
    const refusals = rejectedErrors.map(
      ({ recipient, response = "" }) => `It was not sent to ${recipient}: ${clip(response, 200)}`,
    );
    return { kind: "done", text: [`The server took it for ${accepted.join(", ")}.`, ...refusals].join("\n") };
  } catch (error) {
    const cause = clip(messageOf(error), 300);
    const { responseCode = 0 } = error as { responseCode?: number };
    if (wasHandedOver && responseCode < 400)
      return { kind: "cut-off", cause: phrase("mailUnconfirmed"), detail: cause };
    return { kind: "failed", text: `Nothing was sent. ${cause}` };
  }
}

export function messageIdOf({ from }: Smtp, id: string): string {
  return `<${id}@${domainOf(withAsciiDomain(from.address))}>`;
}

async function compose(smtp: Smtp, { id, to, cc, subject, body, answers }: Outgoing): Promise<Buffer> {
  const { default: MailComposer } = await import("nodemailer/lib/mail-composer");
  const threading = answers?.messageId && {
    inReplyTo: answers.messageId,
    references: `${answers.ancestors} ${answers.messageId}`.trim(),
  };
  return new MailComposer({
    from: smtp.from,
    to,
    cc,
    subject,
    ...threading,
    messageId: messageIdOf(smtp, id),
    // With no text at all there would be no body part.
    text: body || "\n",
    headers: {
      [OWN_MAIL_HEADER]: "1",
      "Auto-Submitted": answers ? "auto-replied" : "auto-generated",
      "X-Auto-Response-Suppress": "OOF, AutoReply",
    },
  })
    .compile()
    .build();
}

async function converse(
  { host, port, tls, user, password, oauth, from }: Smtp,
  to: string[],
  content: Readable,
  signal: AbortSignal,
): Promise<SMTPConnectionSendInfo> {
  const { default: SMTPConnection } = await import("nodemailer/lib/smtp-connection");
  const login = await smtpLoginFor({ user, password, oauth }, signal);
  signal.throwIfAborted();
  const proxy = proxyForMail(host, port);
  const connection = new SMTPConnection({
    connection: proxy && (await openTunnel(proxy, host, port, signal)),
    host,
    port,
    secure: tls === "implicit",
    requireTLS: tls === "starttls",
    ignoreTLS: tls === "none",
    connectionTimeout: 30 * SECOND,
    socketTimeout: 2 * MINUTE,
  });
  const envelope = { from: withAsciiDomain(from.address), to: [...new Set(to.map(withAsciiDomain))] };
  let abort = (): void => {};
  try {
    return await new Promise((resolve, reject) => {
      abort = () => reject(signal.reason);
      signal.addEventListener("abort", abort);
      connection.on("error", reject).on("end", () => reject(new Error("The connection was closed.")));
      const send = (): void =>
        connection.send(envelope, content, (error, sent) => {
          if (error) return reject(error);
          resolve(sent);
          connection.quit();
        });
      connection.connect((error) => {
        if (error) reject(error);
        else if (!user) send();
        else connection.login(login, (refusal) => (refusal ? reject(refusal) : send()));
      });
    });
  } finally {
    signal.removeEventListener("abort", abort);
    connection.close();
  }
}

/** Only a server with SMTPUTF8 takes any other. The composer does this for the headers, and not for the envelope. */
function withAsciiDomain(address: string): string {
  return address.replace(/(?<=@).*\P{ASCII}.*/u, (domain) => domainToASCII(domain) || domain);
}

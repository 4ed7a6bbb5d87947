// A real SMTP server on loopback, which keeps what it takes.
import { once } from "node:events";
import { buffer } from "node:stream/consumers";
import PostalMime from "postal-mime";
import { SMTPServer } from "smtp-server";
import { onTestFinished } from "vitest";

const PASSWORD = "an-smtp-password";

const refusal = (responseCode, message) => Object.assign(new Error(message), { responseCode });

/** It refuses addresses that start with `nobody`, and hangs up on those with `hangup`. `atEnd` may be refuse, drop or stall. */
export async function startSmtp(options = {}) {
  const hangUp = () => {
    for (const connection of server.connections) connection._socket.destroy();
  };
  const server = new SMTPServer({
    allowInsecureAuth: true,
    disableReverseLookup: true,
    closeTimeout: 1,
    logger: false,
    onAuth({ password }, _, done) {
      smtp.signIns++;
      return password === PASSWORD ? done(null, { user: "help" }) : done(refusal(535, "Wrong password"));
    },
    onRcptTo({ address }, _, done) {
      if (address.startsWith("hangup")) hangUp();
      else done(address.startsWith("nobody") ? refusal(550, "No such user") : undefined);
    },
    async onData(stream, { envelope }, done) {
      const raw = await buffer(stream);
      if (smtp.atEnd === "refuse") return done(refusal(554, "Looks like spam"));
      const recipients = envelope.rcptTo.map(({ address }) => address);
      smtp.taken.push({ ...(await PostalMime.parse(raw)), raw, recipients });
      if (smtp.atEnd === "drop") hangUp();
      else if (smtp.atEnd !== "stall") done();
    },
    ...options,
  });
  // A client that refuses the certificate, or hangs up, is an error to the server.
  server.on("error", () => {});
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => new Promise((resolve) => server.close(resolve)));
  const { port } = server.server.address();
  const smtp = {
    /** For `smtp` in intray.yaml. */
    settings: { host: "127.0.0.1", port, user: "help", password: PASSWORD, from: "Acme <help@acme.test>" },
    taken: [],
    signIns: 0,
    atEnd: undefined,
  };
  return smtp;
}

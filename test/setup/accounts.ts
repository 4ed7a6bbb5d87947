// Feishu's registration service, in front of the stand-in. The SDK insists on https for it, so this speaks
// TLS with a pre-shared key, which needs no certificate.
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { request as forward } from "node:http";
import { createServer, globalAgent } from "node:https";
import { text } from "node:stream/consumers";

const TLS = { ciphers: "PSK+HIGH", maxVersion: "TLSv1.2" } as const;

export async function startAccounts({ FEISHU_DOMAIN, FEISHU_APP_ID, FEISHU_APP_SECRET }) {
  const psk = randomBytes(32);
  let outcome: object = { error: "authorization_pending" };
  const server = createServer({ ...TLS, pskCallback: () => psk }, async (request, response) => {
    const { url, method, headers } = request;
    if (url !== "/oauth/v1/app/registration") {
      const onward = forward(FEISHU_DOMAIN + url, { method, headers }, (answer) =>
        answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
      );
      return request.pipe(onward.on("error", () => response.destroy()));
    }
    const begun = {
      device_code: "d",
      verification_uri_complete: `${domain}/page/launcher?user_code=AB12-CD34`,
      interval: 0.01,
    };
    const answer = new URLSearchParams(await text(request)).get("action") === "begin" ? begun : outcome;
    response.writeHead("error" in answer ? 400 : 200, { "content-type": "application/json" });
    response.end(JSON.stringify(answer));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const domain = `https://127.0.0.1:${server.address().port}`;
  const { options } = globalAgent;
  globalAgent.options = {
    ...options,
    ...TLS,
    pskCallback: () => ({ psk, identity: "test" }),
    checkServerIdentity() {},
  };

  return {
    domain,
    confirm() {
      outcome = {
        client_id: FEISHU_APP_ID,
        client_secret: FEISHU_APP_SECRET,
        user_info: { tenant_brand: "feishu" },
      };
    },
    decline() {
      outcome = { error: "access_denied" };
    },
    close() {
      globalAgent.options = options;
      server.close().closeAllConnections();
    },
  };
}

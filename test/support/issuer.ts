// An OAuth issuer that insists on PKCE, and whose refresh tokens work once.
import { createHash, randomUUID } from "node:crypto";

export function makeIssuer({ origin, now, client }) {
  const clients = new Map(client ? [[client.client_id, client]] : []);
  const [codes, accessTokens, refreshTokens] = [new Map(), new Map(), new Set()];
  const accounts = new Map();
  const issuer = {
    grants: [],
    /** The scope of each sign-in. */
    scopes: [],
    isDown: false,
    resource: `${origin}/mcp`,
    accepts: (header = "") => accessTokens.get(header.replace("Bearer ", "")) > now(),
    /** An account goes by the code with which it first signed in. */
    accountOf: (header) => accounts.get(header.replace("Bearer ", "")),
    expireTokens: () => accessTokens.clear(),
    forbidRenewal: () => refreshTokens.clear(),
    /** Status, body and headers; undefined for a path that is not the issuer's. */
    answer: ({ pathname, searchParams }, body) => routes[pathname]?.(searchParams, body),
  };
  const routes = {
    "/about": () => [
      200,
      { resource: issuer.resource, authorization_servers: [origin], scopes_supported: ["orders"] },
    ],
    "/.well-known/oauth-authorization-server": () => [
      200,
      {
        issuer: origin,
        authorization_endpoint: `${origin}/oauth/authorize`,
        token_endpoint: `${origin}/oauth/token`,
        registration_endpoint: client ? undefined : `${origin}/oauth/register`,
        scopes_supported: ["orders", "refunds", "offline_access"],
        response_types_supported: ["code"],
        code_challenge_methods_supported: ["S256"],
        token_endpoint_auth_methods_supported: ["none", "client_secret_post"],
      },
    ],
    "/oauth/register"(_, body) {
      const registered = { ...JSON.parse(body), client_id: randomUUID() };
      // As OpenID has it: a web application, which is the default, may not be sent back to loopback,
      // and a native one may not be sent to a site.
      const isSite = registered.redirect_uris.every((uri) => uri.startsWith("https:"));
      if ((registered.application_type === "native") === isSite)
        return [400, { error: "invalid_redirect_uri" }];
      clients.set(registered.client_id, registered);
      return [201, registered];
    },
    "/oauth/authorize"(query) {
      const asked = Object.fromEntries(query);
      if (!clients.get(asked.client_id)?.redirect_uris.includes(asked.redirect_uri))
        return [400, { error: "invalid_request" }];
      const code = randomUUID();
      codes.set(code, asked);
      issuer.scopes.push(asked.scope);
      return [302, {}, { location: `${asked.redirect_uri}?code=${code}&state=${asked.state}` }];
    },
    "/oauth/token"(_, body) {
      if (issuer.isDown) return [503, {}];
      const form = Object.fromEntries(new URLSearchParams(body));
      const known = clients.get(form.client_id);
      if (!known || known.client_secret !== form.client_secret) return [401, { error: "invalid_client" }];
      const isGood = form.code
        ? codes.get(form.code)?.code_challenge ===
          createHash("sha256").update(form.code_verifier).digest("base64url")
        : refreshTokens.delete(form.refresh_token);
      if (!isGood && form.refresh_token) return [400, { error: "bad_refresh_token" }];
      if (!isGood || form.resource !== issuer.resource) return [400, { error: "invalid_grant" }];
      const tokens = {
        access_token: randomUUID(),
        refresh_token: randomUUID(),
        token_type: "Bearer",
        expires_in: 3600,
      };
      accessTokens.set(tokens.access_token, now() + 3_600_000);
      refreshTokens.add(tokens.refresh_token);
      for (const token of [tokens.access_token, tokens.refresh_token])
        accounts.set(token, form.code ?? accounts.get(form.refresh_token));
      issuer.grants.push(form.grant_type);
      return [200, tokens];
    },
  };
  return issuer;
}

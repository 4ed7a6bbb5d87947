// A client's side of the HTTP API.
import { startIntray } from "./intray.ts";

export const CLIENT_TOKEN = "a-client-token-for-tests-only";

/** Each call resolves to `{ status, body }`, once `after` has. */
export function clientOf(getUrl, token = CLIENT_TOKEN, after = async () => {}) {
  async function request(method, path, body) {
    const headers = { Authorization: `Bearer ${token}` };
    const response = await fetch(`${getUrl()}/api${path}`, { method, headers, body: JSON.stringify(body) });
    const answer = { status: response.status, body: await response.json() };
    await after();
    return answer;
  }
  let asked = 0;
  return {
    request,
    /** Resolves to the ask itself. */
    async ask(tool, args, rest) {
      const { status, body } = await request("POST", "/asks", { key: `key-${++asked}`, tool, args, ...rest });
      if (status !== 200) throw new Error(body.error.message);
      return body;
    },
    read: async ({ id }, wait) => (await request("GET", `/asks/${id}${wait ? `?wait=${wait}` : ""}`)).body,
    claim: ({ id }, attempt) => request("POST", `/asks/${id}/claim`, { attempt }),
    outcome: ({ id }, ok, text) => request("POST", `/asks/${id}/outcome`, { ok, text }),
    withdraw: ({ id }) => request("POST", `/asks/${id}/withdraw`),
    report: (text, rest) => request("POST", "/letters", { text, ...rest }),
  };
}

/** The service with one client, `nightly`, which lead owns. `entry` adds to its settings. */
export async function startWithClient(entry = {}, { config = {}, ...options } = {}) {
  const clients = { nightly: { owner: "lead", token: CLIENT_TOKEN, ...entry }, ...config.clients };
  const intray = await startIntray({ ...options, config: { ...config, clients } });
  const clientWith = (token) => clientOf(() => intray.service().url, token, intray.settle);
  return { ...intray, client: clientWith(CLIENT_TOKEN), clientWith };
}

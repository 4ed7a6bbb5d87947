import { expect } from "vitest";

export const TOKEN = "a-token-for-tests-only";

/** The HTTP API of whichever service `getUrl` names. `after` runs after each change. */
export function apiClient(getUrl, after = async () => {}) {
  async function request(method, path, body) {
    const response = await fetch(`${getUrl()}/api${path}`, {
      method,
      headers: { Authorization: `Bearer ${TOKEN}` },
      body: typeof body === "string" ? body : JSON.stringify(body),
    });
    return { status: response.status, body: await response.json() };
  }
  const get = async (path) => (await request("GET", path)).body;
  const post = async (path, body) => {
    const response = await request("POST", path, body);
    await after();
    return response;
  };
  const box = async (name, person) =>
    (await get(`/inbox?box=${name}&limit=500${person ? `&person=${person}` : ""}`)).items;
  return {
    request,
    get,
    post,
    actions: (person) => box("action", person),
    unread: (person) => box("unread", person),
    all: (person) => box("all", person),
    show: (id) => get(`/runs/${id}`),
    decide: (action, type, rest) => post(`/actions/${action.id}/decision`, { type, ...rest }),
    /** The stream's events from the first, or after `lastEventId`, up to those that exist now. */
    async events(lastEventId = 0) {
      const headers = { Authorization: `Bearer ${TOKEN}`, "Last-Event-ID": String(lastEventId) };
      const stream = await readEvents(`${getUrl()}/api/events`, headers);
      await expect.poll(() => stream.hasCaughtUp).toBe(true);
      stream.close();
      return stream.events;
    },
    async run(skill, input, person) {
      const { status, body } = await post("/runs", { skill, input, person });
      if (status !== 202) throw new Error(body.error.message);
      return get(`/runs/${body.id}`);
    },
  };
}

/** Gathers server-sent events as they come. */
export async function readEvents(url, headers) {
  const leaving = new AbortController();
  const response = await fetch(url, { headers, signal: leaving.signal });
  let text = "";
  const gather = new WritableStream({
    write(chunk) {
      text += chunk;
    },
  });
  response.body
    .pipeThrough(new TextDecoderStream())
    .pipeTo(gather)
    .catch(() => {});
  return {
    get events() {
      return [...text.matchAll(/^data: (.*)\n/gm)].map(([, data]) => JSON.parse(data));
    },
    get hasCaughtUp() {
      return text.includes(": up to date");
    },
    close: () => leaving.abort(),
  };
}

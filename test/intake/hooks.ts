import { startIntray } from "../support/intray.ts";

export const SECRET = "a-secret-for-tests";

/** Says what it was sent, with no model. */
const ECHO = { steps: [], body: "{{ events | json }}" };

/** `triggers` are webhooks that run `echo`, unless they say otherwise. */
export async function startHooks(triggers, { skills, config, ...options } = {}) {
  const filled = Object.entries(triggers).map(([name, { webhook, ...rest }]) => [
    name,
    { skill: "echo", webhook: { secret: SECRET, ...webhook }, ...rest },
  ]);
  const intray = await startIntray({
    skills: { echo: ECHO, ...skills },
    config: { triggers: Object.fromEntries(filled), ...config },
    ...options,
  });

  async function send(name, body, headers = { Authorization: `Bearer ${SECRET}` }) {
    const isRaw = typeof body === "string" || Buffer.isBuffer(body);
    const response = await fetch(`${intray.service().url}/hooks/${name}`, {
      method: "POST",
      headers: { ...(!isRaw && { "Content-Type": "application/json" }), ...headers },
      body: isRaw ? body : JSON.stringify(body),
    });
    return {
      status: response.status,
      retryAfter: response.headers.get("Retry-After"),
      ...(await response.json()),
    };
  }
  return {
    ...intray,
    send,
    /** Sends with the secret and these headers, and lets all that follows happen. */
    hook: (name, body, headers) => intray.after(send(name, body, { "X-Trigger-Secret": SECRET, ...headers })),
  };
}
